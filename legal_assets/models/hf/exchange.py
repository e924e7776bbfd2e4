"""One request on its way through a local model: first its job, then its response."""

import math
from collections.abc import Collection
from typing import Any

from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Method, Request, Response, Status
from legal_assets.models.hf.encoding import Encoder
from legal_assets.models.hf.jobs import OVERFLOW, Draw, Job, Outcome, Writing
from legal_assets.models.hf.replies import THOUGHT_OPENS, ReplyReader


class Exchange:
    def __init__(self, encoder: Encoder, request: Request, end_tokens: Collection[int]) -> None:
        self._request = request
        prompt = encoder.encode(request)
        self._truncated = prompt.truncated
        opening = THOUGHT_OPENS if prompt.text.rstrip().endswith(THOUGHT_OPENS) else ""
        self._reader = ReplyReader(encoder.tokenizer, end_tokens, request.stop, opening)
        self._draw = _draw_for(request, prompt.tokens)
        self.job: Job = (
            Writing(prompt.tokens, request.max_tokens, self._reader.ends, self._draw)
            if request.method is Method.GENERATE
            else encoder.scoring(request, prompt)
        )

    def response(self, outcome: Outcome, seconds: float) -> Response:
        detail: dict[str, Any]
        if OVERFLOW in outcome.written or not all(map(math.isfinite, outcome.logprobs)):
            return Response.failure("the model's log-probabilities are not finite; try the dtype bfloat16 or float32")
        if isinstance(self.job, Writing):
            output, reason = self._reader.read(outcome.written)
            detail = {"finish_reason": reason}
        else:
            output, detail = self._chosen(outcome.logprobs)
        return Response(
            output=output,
            status=Status.OK if output else Status.UNANSWERED,
            truncated=self._truncated,
            prompt_tokens=self.job.prompt_tokens,
            output_tokens=len(outcome.written) or 1,
            computed_tokens=outcome.computed_tokens,
            seconds=seconds,
            detail=detail,
            cut_off=detail.get("finish_reason") == "length",
        )

    def _chosen(self, logprobs: list[float]) -> tuple[str, dict[str, Any]]:
        scores = dict(zip(self._request.labels, logprobs, strict=True))
        detail = {"logprobs": scores}
        if self._request.method is Method.OPTION_TEXT:
            # By characters, not tokens, so that the rule is the same for every tokenizer.
            lengths = dict(zip(scores, map(len, self._request.options), strict=True))
            scores = {label: total / lengths[label] for label, total in scores.items() if lengths[label]}
            detail["logprobs_per_character"] = scores
        if draw := self._draw:
            noise = draw.noise(0, len(scores)) * draw.temperature
            scores = {label: score + added for (label, score), added in zip(scores.items(), noise, strict=True)}
        return max(scores, key=scores.__getitem__, default=""), detail


def _draw_for(request: Request, prompt: list[int]) -> Draw | None:
    """The prompt is part of the seed, or items that share a seed would all lean to the same letter."""
    if not request.temperature:
        return None
    # 60 bits, since vLLM takes a signed 64-bit seed.
    return Draw(request.temperature, int(fingerprint(request.seed, prompt)[:15], 16))
