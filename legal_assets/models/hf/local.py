"""What the `hf:` and `vllm:` back ends share: all that comes before and after the model's own computation."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from legal_assets.core.records import Method, Request, Response, Status
from legal_assets.models.base import Backend
from legal_assets.models.hf.chat import TEMPLATE_DATE
from legal_assets.models.hf.encoding import Encoder
from legal_assets.models.hf.exchange import doubt_about
from legal_assets.models.hf.identity import Sources, adds_tokens, find_sources, template_text
from legal_assets.models.hf.settings import HuggingFaceSettings
from legal_assets.scoring.reasoning import MARKER_TOKENS, ends_in_reasoning, split_reasoning


class LocalBackend(Backend):
    uses_gpu = True
    takes = frozenset({"system", "messages", "sampling"})
    # The settings by which the tokenizer and the configuration are found and loaded.
    loading: HuggingFaceSettings

    @cached_property
    def sources(self) -> Sources:
        return find_sources(self.spec.target, self.loading, self.home)

    @cached_property
    def encoder(self) -> Encoder:
        from legal_assets.models.hf.loading import load_encoder

        return load_encoder(self.sources, self.loading)

    @cached_property
    def _template(self) -> str:
        return template_text(self.sources.tokenizer) if self.loading.chat_template else ""

    @cached_property
    def _may_reason(self) -> bool:
        return any(marker in self._template for marker in MARKER_TOKENS)

    @cached_property
    def style_in_identity(self) -> dict[str, Any]:
        """Each key stands only where it can change an answer, so that the stored responses of other models stay."""
        style = self.loading.model_dump(include={"thinking", "reasoning_tokens"}, exclude_none=True)
        if not self.loading.add_special_tokens and adds_tokens(self.sources):
            style["add_special_tokens"] = False
        if "strftime_now" in self._template:
            style["template_date"] = TEMPLATE_DATE.isoformat()
        return style

    def check(self, requests: Sequence[Request]) -> None:
        for request in requests:
            self.encoder.check_budget(request)

    def fits(self, request: Request) -> bool:
        return self.encoder.fits(request)

    def tokenize(self, requests: Sequence[Request]) -> list[list[int]]:
        return [self.encoder.encode(request).tokens for request in requests]

    def output_budget(self, request: Request) -> int:
        style = self.loading
        expected = style.reasoning_tokens or self._may_reason
        reasons = style.thinking or (request.method is Method.GENERATE and expected)
        return super().output_budget(request) + (style.room_to_reason if reasons else 0)

    def reread(self, request: Request, cached: Response) -> Response | None:
        if "path" in cached.detail:
            return cached
        # Responses with no path were stored with their reasoning inside, and were given no room for it.
        if request.method is not Method.GENERATE:
            doubt = doubt_about(request, cached.detail["logprobs"])
            return None if doubt and self._may_reason else replace(cached, error=doubt)
        reasoning, answer = split_reasoning(cached.output)
        cut_off = cached.detail.get("finish_reason") == "length"
        if cut_off and (reasoning or ends_in_reasoning(cached.output)):
            return None
        status = Status.OK if answer else Status.UNANSWERED
        return replace(cached, output=answer, status=status, reasoning=reasoning, cut_off=cut_off)
