"""A loaded model: requests become jobs, a runner does them, and their outcomes become responses."""

import math
import time
from collections.abc import Iterator, Sequence
from typing import Any

from legal_assets.core.progress import progress
from legal_assets.core.records import Method, Request, Response, Status
from legal_assets.models.hf.encoding import Encoded, Encoder
from legal_assets.models.hf.jobs import Job, Limits, Outcome, Writing
from legal_assets.models.hf.plain import PlainRunner
from legal_assets.models.hf.replies import THOUGHT_OPENS, ReplyReader


class Engine:
    def __init__(self, name: str, model: Any, encoder: Encoder, limits: Limits) -> None:
        self.name = name
        self.model = model
        self.encoder = encoder
        self.limits = limits
        self._end_tokens = frozenset(model.generation_config.eos_token_id or ())

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        prompts = [self.encoder.encode(request) for request in requests]
        jobs = [self._job(request, prompt) for request, prompt in zip(requests, prompts, strict=True)]
        with progress(self.name, len(jobs), "requests") as advance:
            started = time.perf_counter()
            for index, outcome in PlainRunner(self.model).run(jobs, self.limits):
                advance(1)
                # Requests are computed together, so each gets the time since the one before: the sum is right.
                yield index, self._response(requests[index], prompts[index], outcome, time.perf_counter() - started)
                started = time.perf_counter()

    def _job(self, request: Request, prompt: Encoded) -> Job:
        if request.method is Method.GENERATE:
            return Writing(prompt.tokens, request.max_tokens, self._reader(request, prompt).ends)
        return self.encoder.scoring(request, prompt)

    def _reader(self, request: Request, prompt: Encoded) -> ReplyReader:
        opening = THOUGHT_OPENS if prompt.text.rstrip().endswith(THOUGHT_OPENS) else ""
        return ReplyReader(self.encoder.tokenizer, self._end_tokens, request.stop, opening)

    def _response(self, request: Request, prompt: Encoded, outcome: Outcome, seconds: float) -> Response:
        detail: dict[str, Any]
        if request.method is Method.GENERATE:
            output, reason = self._reader(request, prompt).read(outcome.written)
            detail = {"finish_reason": reason}
        elif not all(map(math.isfinite, outcome.logprobs)):
            return Response.failure("the model's log-probabilities are not finite; try the dtype bfloat16 or float32")
        else:
            scores = dict(zip(request.labels, outcome.logprobs, strict=True))
            detail = {"logprobs": scores}
            if request.method is Method.OPTION_TEXT:
                # By characters, not tokens, so that the rule is the same for every tokenizer.
                lengths = dict(zip(request.labels, map(len, request.options), strict=True))
                scores = {label: total / lengths[label] for label, total in scores.items() if lengths[label]}
                detail["logprobs_per_character"] = scores
            output = max(scores, key=scores.__getitem__, default="")
        return Response(
            output=output,
            status=Status.OK if output else Status.UNANSWERED,
            truncated=prompt.truncated,
            prompt_tokens=len(prompt.tokens),
            output_tokens=len(outcome.written) or 1,
            computed_tokens=outcome.computed_tokens,
            seconds=seconds,
            detail=detail,
        )
