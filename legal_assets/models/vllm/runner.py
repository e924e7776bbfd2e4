"""Jobs on vLLM's engine, stepped here so that each outcome is handed on as soon as it is known."""

import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from typing import Any

from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.models.hf.jobs import Job, Outcome, Scoring, Writing

_ENVIRONMENT = {
    "VLLM_NO_USAGE_STATS": "1",
    "VLLM_LOGGING_LEVEL": "WARNING",
    "VLLM_LOGGING_STREAM": "ext://sys.stderr",
    # All workers are on this machine.
    "VLLM_HOST_IP": "127.0.0.1",
    # Dagster has threads running, and a fork would copy their locks.
    "VLLM_WORKER_MULTIPROC_METHOD": "spawn",
}
# Enough to fill vLLM's batches, without a second copy of every prompt in its queue.
_MOST_IN_FLIGHT = 2048
# vLLM's limit on `logprob_token_ids`.
_MOST_SCORED_TOKENS = 128


@contextmanager
def started_runner(model: str, arguments: Mapping[str, Any], end_token: int | None) -> Iterator["VllmRunner"]:
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    try:
        with _stdout_to_stderr():
            from vllm import LLM

            engine = LLM(**arguments).llm_engine
    except Exception as error:  # Its checks and its workers raise errors with no common base.
        raise ConfigError(f"vLLM cannot start {model}: {error}") from error
    try:
        shipped = engine.model_config.try_get_generation_config().get("eos_token_id")
        ends = {*(shipped if isinstance(shipped, list) else [shipped]), end_token}
        yield VllmRunner(engine, frozenset(token for token in ends if token is not None))
    finally:
        # The workers must be gone before the lease ends.
        engine.engine_core.shutdown()


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """Workers started in here inherit this, so that nothing they print ends up in `--json` output."""
    original = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        os.dup2(original, 1)
        os.close(original)


@dataclass
class _Part:
    """One request to the engine: a Writing, or the tokens that can follow `branch` in a Scoring."""

    job: int
    branch: tuple[int, ...] = ()
    next_tokens: Sequence[int] = ()


def _branches(job: Scoring) -> Iterator[tuple[tuple[int, ...], list[int]]]:
    """Each start of a continuation, with the tokens that follow it.

    Asking for log-probabilities of prompt tokens would take fewer requests, but vLLM then skips its prefix cache.
    """
    following: dict[tuple[int, ...], set[int]] = {}
    for continuation in job.continuations:
        for position, token in enumerate(continuation):
            following.setdefault(tuple(continuation[:position]), set()).add(token)
    for branch, tokens in sorted(following.items()):
        ordered = sorted(tokens)
        for start in range(0, len(ordered), _MOST_SCORED_TOKENS):
            yield branch, ordered[start : start + _MOST_SCORED_TOKENS]


class VllmRunner:
    def __init__(self, engine: Any, end_tokens: frozenset[int]) -> None:
        self._engine = engine
        self.end_tokens = end_tokens
        self._request_ids = map(str, itertools.count())

    def run(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Outcome | str]]:
        """Yield each job's index with its outcome, or with the cause of its failure, in any order."""
        # In sorted order a prompt follows those that it shares most with, while their prefix is still cached.
        waiting = iter(sorted(range(len(jobs)), key=lambda index: jobs[index].prompt))
        in_flight: dict[str, _Part] = {}
        parts_left: dict[int, int] = {}
        outcomes: dict[int, Outcome] = {}
        try:
            while True:
                while len(in_flight) < _MOST_IN_FLIGHT and (index := next(waiting, None)) is not None:
                    outcomes[index], parts = _planned(index, jobs[index])
                    parts_left[index] = len(parts)
                    in_flight |= {self._submit(jobs[index], part): part for part in parts}
                if not in_flight:
                    return
                for output in self._step():
                    part = in_flight.get(output.request_id)
                    if part is None or not self._is_done(jobs[part.job], output, outcomes.get(part.job)):
                        continue
                    del in_flight[output.request_id]
                    if output.outputs[0].finish_reason in ("abort", "error"):
                        outcomes.pop(part.job, None)
                    elif part.job in outcomes:
                        _record(jobs[part.job], part, output, outcomes[part.job])
                    parts_left[part.job] -= 1
                    if not parts_left[part.job]:
                        yield part.job, outcomes.pop(part.job, "vLLM ended the request without an answer")
        finally:
            if in_flight:
                with suppress(Exception):  # The engine may be what failed.
                    self._engine.abort_request(list(in_flight))

    def _submit(self, job: Job, part: _Part) -> str:
        from vllm import SamplingParams
        from vllm.inputs import tokens_input

        asked: dict[str, Any] = {"temperature": 0.0, "detokenize": False}
        if isinstance(job, Writing):
            asked |= {"max_tokens": job.max_tokens, "stop_token_ids": sorted(self.end_tokens)}
            asked |= asdict(job.draw) if job.draw else {}
        else:
            asked |= {"max_tokens": 1, "logprob_token_ids": list(part.next_tokens)}
        request_id = next(self._request_ids)
        parameters = SamplingParams(**asked)
        self._engine.add_request(request_id, tokens_input([*job.prompt, *part.branch]), parameters)
        return request_id

    def _step(self) -> Any:
        try:
            return self._engine.step()
        except Exception as error:
            raise LegalAssetsError(f"vLLM stopped: {error} The answers so far are kept.") from error

    def _is_done(self, job: Job, output: Any, outcome: Outcome | None) -> bool:
        """Takes in a Writing's new tokens. vLLM is given no stop strings, as it would obey one in a reasoning block."""
        if isinstance(job, Writing) and outcome is not None:
            for token in output.outputs[0].token_ids[len(outcome.written) :]:
                outcome.written.append(token)
                if job.is_complete(outcome.written):
                    if not output.finished:
                        self._engine.abort_request([output.request_id])
                    return True
        return bool(output.finished)


def _planned(index: int, job: Job) -> tuple[Outcome, list[_Part]]:
    if isinstance(job, Writing):
        return Outcome(), [_Part(index)]
    return Outcome(logprobs=[0.0] * len(job.continuations)), [_Part(index, *each) for each in _branches(job)]


def _record(job: Job, part: _Part, output: Any, outcome: Outcome) -> None:
    depth = len(part.branch)
    outcome.computed_tokens += len(job.prompt) + depth - (output.num_cached_tokens or 0)
    if isinstance(job, Scoring):
        logprobs = output.outputs[0].logprobs[0]
        for position, tokens in enumerate(job.continuations):
            if len(tokens) > depth and tuple(tokens[:depth]) == part.branch and tokens[depth] in part.next_tokens:
                outcome.logprobs[position] += logprobs[tokens[depth]].logprob
