"""Padded batches through the model's own attention: slower than the tree, and right for every architecture."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from transformers import LogitsProcessorList, StoppingCriteria, StoppingCriteriaList
from transformers.modeling_outputs import BaseModelOutput

from legal_assets.models.hf.jobs import Job, Limits, Outcome, Scoring, Writing
from legal_assets.models.hf.sampling import next_tokens

# Rows that are generated together pay for one pass at each step, so their batches may hold more tokens.
_WRITING_TOKENS_FACTOR = 16


class PlainRunner:
    path = "plain"

    def __init__(self, model: Any) -> None:
        self._model = model
        self._pad: int = model.generation_config.pad_token_id

    def run(self, jobs: Sequence[Job], limits: Limits) -> Iterator[tuple[int, Outcome]]:
        scorings = {index: job for index, job in enumerate(jobs) if isinstance(job, Scoring)}
        # The samples of a choice question are equal jobs, and only the first is computed.
        equals: dict[str, list[int]] = {}
        for index, job in scorings.items():
            equals.setdefault(repr(job), []).append(index)
        repeats = {first: others for first, *others in equals.values()}
        writings = {index: job for index, job in enumerate(jobs) if isinstance(job, Writing)}
        score = self._score_seq2seq if self._model.config.is_encoder_decoder else self._score_causal
        for batch in _batches({index: scorings[index].length for index in repeats}, limits.rows, limits.tokens):
            for index, outcome in zip(batch, score([scorings[index] for index in batch], limits), strict=True):
                yield index, outcome
                yield from ((repeat, Outcome(logprobs=outcome.logprobs)) for repeat in repeats[index])
        # One budget a batch: the padded prompt and the longest reply together must fit the window.
        for budget in {job.max_tokens for job in writings.values()}:
            lengths = {index: job.length for index, job in writings.items() if job.max_tokens == budget}
            for batch in _batches(lengths, limits.rows, limits.tokens * _WRITING_TOKENS_FACTOR):
                yield from zip(batch, self._write([writings[index] for index in batch]), strict=True)

    @torch.inference_mode()
    def _score_causal(self, jobs: list[Scoring], limits: Limits) -> list[Outcome]:
        outcomes = [Outcome(logprobs=[0.0] * len(job.continuations)) for job in jobs]
        rows = [(at, stem) for at, job in enumerate(jobs) for stem in job.stems]
        lengths = {number: len(jobs[at].prompt) + len(stem) for number, (at, stem) in enumerate(rows)}
        for numbers in _batches(lengths, limits.rows, limits.tokens):
            batch = [rows[number] for number in numbers]
            tokens, mask = self._padded([[*jobs[at].prompt, *stem] for at, stem in batch])
            wanted = [
                (row, len(jobs[at].prompt) - 1 + step)
                for row, (at, stem) in enumerate(batch)
                for step in range(len(stem) + 1)
            ]
            logprobs = self._logprobs_at(wanted, input_ids=tokens, attention_mask=mask)
            for (at, stem), steps in zip(batch, logprobs.split([len(stem) + 1 for _, stem in batch]), strict=True):
                outcomes[at].computed_tokens += len(jobs[at].prompt) + len(stem)
                for number, continuation in enumerate(jobs[at].continuations):
                    if tuple(continuation[:-1]) == stem:
                        outcomes[at].logprobs[number] = _sum_of(steps, continuation)
        return outcomes

    def _logprobs_at(self, wanted: list[tuple[int, int]], **inputs: torch.Tensor) -> torch.Tensor:
        """Hidden states are picked before the output layer: logits for every position would take gigabytes."""
        rows, positions = map(list, zip(*wanted, strict=True))
        shape = inputs["input_ids"].shape

        def pick(_: object, arguments: tuple[torch.Tensor, ...]) -> tuple[torch.Tensor] | None:
            return (arguments[0][rows, positions][None],) if arguments[0].shape[:2] == shape else None

        head = self._model.get_output_embeddings() or torch.nn.Identity()
        with head.register_forward_pre_hook(pick):
            logits = self._model(**inputs, use_cache=False).logits
        # Remote code may reach its output layer in a way that the hook does not see.
        picked = logits[0] if logits.shape[:2] == (1, len(wanted)) else logits[rows, positions]
        return torch.log_softmax(picked.float(), dim=-1)

    @torch.inference_mode()
    def _score_seq2seq(self, jobs: list[Scoring], limits: Limits) -> list[Outcome]:
        tokens, mask = self._padded([job.prompt for job in jobs])
        encoded = self._model.get_encoder()(input_ids=tokens, attention_mask=mask).last_hidden_state
        config = self._model.generation_config
        start = [token for token in (config.decoder_start_token_id, config.forced_bos_token_id) if token is not None]
        outcomes = []
        for job, states in zip(jobs, encoded, strict=True):
            stems = job.stems
            replies, _ = self._padded([[*start, *job.lead, *stem] for stem in stems])
            memory = BaseModelOutput(states[None, : len(job.prompt)].expand(len(stems), -1, -1))
            logits = self._model(encoder_outputs=memory, decoder_input_ids=replies, use_cache=False).logits
            steps = torch.log_softmax(logits[:, len(start) + len(job.lead) - 1 :].float(), dim=-1)
            logprobs = [_sum_of(steps[stems.index(tuple(each[:-1]))], each) for each in job.continuations]
            outcomes.append(Outcome(len(job.prompt), logprobs))
        return outcomes

    @torch.inference_mode()
    def _write(self, jobs: list[Writing]) -> list[Outcome]:
        seq2seq = self._model.config.is_encoder_decoder
        tokens, mask = self._padded([job.prompt for job in jobs], left=not seq2seq)
        watcher = _Watcher(jobs)
        self._model.generate(
            input_ids=tokens,
            attention_mask=mask,
            max_new_tokens=jobs[0].max_tokens,
            logits_processor=LogitsProcessorList([watcher.choose]),
            stopping_criteria=StoppingCriteriaList([watcher]),
        )
        return [Outcome(len(job.prompt), written=written) for job, written in zip(jobs, watcher.written, strict=True)]

    def _padded(self, rows: list[list[int]], left: bool = False) -> tuple[torch.Tensor, torch.Tensor]:
        def pad(filled: list[list[int]], value: int) -> torch.Tensor:
            tensors = [torch.tensor(row) for row in filled]
            padded = torch.nn.utils.rnn.pad_sequence(tensors, True, value, "left" if left else "right")
            return padded.to(self._model.device)

        return pad(rows, self._pad), pad([[1] * len(row) for row in rows], 0)


class _Watcher(StoppingCriteria):  # type: ignore[misc]
    """Chooses and collects each row's tokens until its job is complete."""

    def __init__(self, jobs: list[Writing]) -> None:
        self._jobs = jobs
        self._complete = [False] * len(jobs)
        self.written: list[list[int]] = [[] for _ in jobs]
        self._chosen: list[int] = []

    def choose(self, _: torch.Tensor, logits: torch.Tensor) -> torch.Tensor:
        """Logits whose largest is the chosen token's."""
        steps = [(job.draw, len(written)) for job, written in zip(self._jobs, self.written, strict=True)]
        self._chosen = next_tokens(logits, steps)
        forced = torch.zeros_like(logits)
        forced[range(len(steps)), self._chosen] = 1
        return forced

    def __call__(self, input_ids: torch.Tensor, scores: Any, **_: Any) -> Any:
        for row, token in enumerate(self._chosen):
            if not self._complete[row]:
                self.written[row].append(token)
                self._complete[row] = self._jobs[row].is_complete(self.written[row])
        return torch.tensor(self._complete, device=input_ids.device)


def _sum_of(steps: torch.Tensor, tokens: list[int]) -> float:
    return float(steps[list(range(len(tokens))), tokens].sum())


def _batches(lengths: dict[int, int], rows: int, tokens: int) -> Iterator[list[int]]:
    """Longest first, so that rows of like length share a batch and a lack of memory shows at once."""
    order = sorted(lengths, key=lambda index: -lengths[index])
    while order:
        size = max(1, min(rows, tokens // lengths[order[0]]))
        yield order[:size]
        order = order[size:]
