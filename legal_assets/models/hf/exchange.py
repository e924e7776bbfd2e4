"""Requests on their way through a local model: each makes one job or a few in turn, and then its response."""

import math
import time
from collections.abc import Callable, Collection, Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from legal_assets.core.hashing import fingerprint
from legal_assets.core.progress import progress
from legal_assets.core.records import Method, Request, Response, Status
from legal_assets.models.hf.chat import open_marker
from legal_assets.models.hf.encoding import Encoded, Encoder
from legal_assets.models.hf.jobs import OVERFLOW, Draw, Job, Outcome, Scoring, Writing
from legal_assets.models.hf.replies import MARKER_LENGTH, Reply, ReplyReader

# Yields each job's index with its outcome, or with the cause of its failure.
RunJobs = Callable[[Sequence[Job]], Iterator[tuple[int, Outcome | str]]]
_Steps = Generator[Job, Outcome, Response]

_LEAST_PROBABILITY_OF_LABELS = 0.001
_UNLIKELY_LABELS = (
    "the model gives all the labels together a probability below 0.1%, so the likeliest one says little; "
    "try --method generate"
)
_NOT_FINITE = "the model's log-probabilities are not finite; try the dtype bfloat16 or float32"


def responses(name: str, exchanges: Sequence["Exchange"], run: RunJobs, path: str) -> Iterator[tuple[int, Response]]:
    """Run the jobs of all requests together, and then the jobs that follow from those."""
    waiting = list(range(len(exchanges)))
    with progress(name, len(exchanges), "requests") as advance:
        started = time.perf_counter()
        while waiting:
            running, waiting = waiting, []
            for position, outcome in run([exchanges[index].job for index in running]):
                index = running[position]
                response = Response.failure(outcome) if isinstance(outcome, str) else exchanges[index].take(outcome)
                if response is None:
                    waiting.append(index)
                    continue
                advance(1)
                # Requests are computed together, so each gets the time since the one before: the sum is right.
                seconds = time.perf_counter() - started
                yield index, replace(response, seconds=seconds, detail={**response.detail, "path": path})
                started = time.perf_counter()


def doubt_about(request: Request, logprobs: Mapping[str, float]) -> str | None:
    unlikely = request.method is Method.LETTER and sum(map(math.exp, logprobs.values())) < _LEAST_PROBABILITY_OF_LABELS
    return _UNLIKELY_LABELS if unlikely else None


class Exchange:
    def __init__(self, encoder: Encoder, request: Request, end_tokens: Collection[int]) -> None:
        self._encoder, self._request = encoder, request
        self._prompt = encoder.encode(request)
        self._writes = request.method is Method.GENERATE
        opened = open_marker(self._prompt.text) is not None
        self._reader = ReplyReader(encoder.decode, end_tokens, request.stop if self._writes else (), opened)
        self._computed = 0
        self._steps = self._write() if self._writes else self._choose()
        self.job = next(self._steps)
        self._prompt_tokens = self.job.prompt_tokens

    def take(self, outcome: Outcome) -> Response | None:
        """The response, or None if `job` is now another job that must be run first."""
        if OVERFLOW in outcome.written or not all(map(math.isfinite, outcome.logprobs)):
            return Response.failure(_NOT_FINITE)
        self._computed += outcome.computed_tokens
        try:
            self.job = self._steps.send(outcome)
        except StopIteration as done:
            response: Response = done.value
            return replace(
                response,
                status=Status.OK if response.output else Status.UNANSWERED,
                truncated=self._prompt.truncated,
                prompt_tokens=self._prompt_tokens,
                computed_tokens=self._computed,
            )
        return None

    def _write(self) -> _Steps:
        """Only a reply that is seen to reason gets more than its budget, so others claim no memory for that."""
        reader, budget = self._reader, self._request.max_tokens
        first = (yield self._writing([], budget, reader.ends)).written
        reply, written = reader.read(first), first
        reasons = reply.reasoning or reply.in_reasoning or self._encoder.style.reasoning_tokens
        if reasons and not reply.ended and (room := self._room_to_reason(len(first))):

            def ends(more: list[int]) -> bool:
                return reader.ends(first + more) or reader.closed_reasoning(first + more, ago=budget)

            written = first + (yield self._writing(first, room, ends)).written
        return self._written(reader.read(written), len(written))

    def _choose(self) -> _Steps:
        encoder, request, prompt = self._encoder, self._request, self._prompt
        reasoning, written = "", list[int]()
        if encoder.style.thinking and encoder.is_chat(request):
            room = self._room_to_reason(encoder.answer_room(request) + MARKER_LENGTH)
            written = (yield self._writing([], max(room, 1), self._ends_reasoning)).written
            reply = self._reader.read(written)
            if reply.in_reasoning:
                return self._written(reply, len(written))
            reasoning = reply.reasoning
            prompt = encoder.followed_by(
                prompt, encoder.decode(written) if self._reader.closed_reasoning(written) else ""
            )
        logprobs = yield from self._logprobs(prompt)
        if doubt_about(request, logprobs) and not written and (skipped := encoder.past_reasoning(request, prompt)):
            # Some models open a block of reasoning whatever their template says. They answer after an empty one.
            logprobs = max(logprobs, (yield from self._logprobs(skipped)), key=lambda each: max(each.values()))
        output, detail = self._chosen(logprobs)
        doubt = doubt_about(request, logprobs)
        return Response(output, output_tokens=len(written) + 1, error=doubt, detail=detail, reasoning=reasoning)

    def _logprobs(self, prompt: Encoded) -> Generator[Scoring, Outcome, dict[str, float]]:
        outcome = yield self._encoder.scoring(self._request, prompt)
        return dict(zip(self._request.labels, outcome.logprobs, strict=True))

    def _ends_reasoning(self, written: list[int]) -> bool:
        never_began = len(written) == MARKER_LENGTH and not self._reader.read(written).in_reasoning
        return never_began or self._reader.ends(written) or self._reader.closed_reasoning(written)

    def _room_to_reason(self, taken: int) -> int:
        encoder = self._encoder
        in_window = 0 if encoder.seq2seq else encoder.window - len(self._prompt.tokens) - taken
        return max(0, min(encoder.style.room_to_reason, in_window))

    def _writing(self, written: list[int], budget: int, ends: Callable[[list[int]], bool]) -> Writing:
        tokens = self._prompt.tokens + written
        return Writing(tokens, budget, ends, self._draw(tokens))

    def _draw(self, *context: object) -> Draw | None:
        """The context is part of the seed, or items that share a seed would all lean to the same letter."""
        if not self._request.temperature:
            return None
        # 60 bits, since vLLM takes a signed 64-bit seed.
        return Draw(self._request.temperature, int(fingerprint(self._request.seed, *context)[:15], 16))

    def _written(self, reply: Reply, tokens: int) -> Response:
        cause = None
        if reply.in_reasoning and not reply.ended:
            setting = "reasoning_tokens" if tokens >= self._encoder.style.room_to_reason else "max_length"
            cause = f"the model was still reasoning at its limit; raise its {setting}, or set its thinking to false"
        return Response(
            reply.answer,
            output_tokens=tokens,
            error=cause,
            detail={"finish_reason": "stop" if reply.ended else "length"},
            reasoning=reply.reasoning,
            cut_off=not reply.ended,
        )

    def _chosen(self, scores: dict[str, float]) -> tuple[str, dict[str, Any]]:
        detail = {"logprobs": scores}
        if self._request.method is Method.OPTION_TEXT:
            # By characters, not tokens, so that the rule is the same for every tokenizer.
            lengths = dict(zip(scores, map(len, self._request.options), strict=True))
            scores = {label: total / lengths[label] for label, total in scores.items() if lengths[label]}
            detail["logprobs_per_character"] = scores
        if draw := self._draw(self._prompt.tokens, self._request.labels):
            noise = draw.noise(0, len(scores)) * draw.temperature
            scores = {label: score + added for (label, score), added in zip(scores.items(), noise, strict=True)}
        return max(scores, key=scores.__getitem__, default=""), detail
