"""`hf:ID_OR_FOLDER`: a Transformers model in this process."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from legal_assets.core.home import Home
from legal_assets.core.records import Request, Response
from legal_assets.models.base import Backend, Identity, ModelSpec, parse_settings
from legal_assets.models.hf.encoding import Encoder, answer_prefix
from legal_assets.models.hf.identity import Sources, find_sources
from legal_assets.models.hf.settings import NOT_IN_IDENTITY, Dtype, HuggingFaceSettings

if TYPE_CHECKING:
    from legal_assets.models.hf.engine import Engine

# Raise this when a change to the back end alters answers. A source hash would discard paid-for work at every release.
_ANSWER_VERSION = 1


class HuggingFace(Backend):
    uses_gpu = True

    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        self.settings = parse_settings(HuggingFaceSettings, spec)
        self._engine: Engine | None = None

    @cached_property
    def sources(self) -> Sources:
        return find_sources(self.spec.target, self.settings, self.home)

    @cached_property
    def dtype(self) -> Dtype:
        if self.settings.load_in_8bit:
            return "int8"
        return "float32" if self.settings.dtype == "auto" else self.settings.dtype

    def identity(self) -> Identity:
        settings = self.settings.model_dump(exclude=set(NOT_IN_IDENTITY))
        settings |= {"dtype": self.dtype, "answer_version": _ANSWER_VERSION}
        if self.sources.tokenizer.revision != self.sources.weights.revision:
            settings["tokenizer"] = self.sources.tokenizer.revision
        if self.sources.adapter:
            settings["peft"] = self.sources.adapter.revision
        return Identity("hf", self.sources.weights.revision, settings)

    def cache_key(self, request: Request) -> object:
        return super().cache_key(request), answer_prefix(request)

    @cached_property
    def encoder(self) -> Encoder:
        from legal_assets.models.hf.loading import load_encoder

        return load_encoder(self.sources, self.settings)

    @property
    def engine(self) -> "Engine":
        if self._engine is None:
            from legal_assets.models.hf.engine import Engine
            from legal_assets.models.hf.loading import load_model

            model = load_model(self.sources, self.settings, self.dtype, self.encoder.tokenizer)
            self._engine = Engine(self.spec.name, model, self.encoder, self.settings)
        return self._engine

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        for request in requests:
            self.encoder.check_budget(request)
        return self.engine.answer(requests)

    def close(self) -> None:
        self._engine = None
