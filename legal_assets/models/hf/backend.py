"""`hf:ID_OR_FOLDER`: a Transformers model in this process."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from typing import TYPE_CHECKING

from legal_assets.core.home import Home
from legal_assets.core.records import Request, Response
from legal_assets.models.base import Identity, ModelSpec, parse_settings
from legal_assets.models.devices import Device
from legal_assets.models.hf.local import LocalBackend
from legal_assets.models.hf.placement import fitting_dtype, memory_wanted, usable_devices
from legal_assets.models.hf.settings import NOT_IN_IDENTITY, OPTIONAL_IN_IDENTITY, Dtype, HuggingFaceSettings

if TYPE_CHECKING:
    from legal_assets.models.hf.engine import Engine

# Raise this when a change to the back end alters answers. A source hash would discard paid-for work at every release.
_ANSWER_VERSION = 1


class HuggingFace(LocalBackend):
    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        self.settings = self.loading = parse_settings(HuggingFaceSettings, spec)
        self._engine: Engine | None = None
        self._held = ExitStack()

    @property
    def devices(self) -> tuple[Device, ...]:
        return usable_devices(self.gpus.devices, self.settings.device)

    @property
    def dtype(self) -> Dtype:
        return fitting_dtype(self.settings, self.devices)

    def identity(self) -> Identity:
        settings = self.settings.model_dump(exclude=set(NOT_IN_IDENTITY | OPTIONAL_IN_IDENTITY))
        settings |= {"dtype": self.dtype, "answer_version": _ANSWER_VERSION} | self.style_in_identity
        if self.dtype == "int8":
            settings["quantizer"] = "bitsandbytes" if self.devices else "rotated"
        if self.sources.tokenizer.revision != self.sources.weights.revision:
            settings["tokenizer"] = self.sources.tokenizer.revision
        if self.sources.adapter:
            settings["peft"] = self.sources.adapter.revision
            if self.dtype == "int8" or self.sources.is_quantized:
                settings["peft_merged"] = False
        return Identity("hf", self.sources.weights.revision, settings)

    @property
    def engine(self) -> "Engine":
        if self._engine is None:
            from legal_assets.models.hf.engine import Engine
            from legal_assets.models.hf.loading import load_model

            # If loading fails, the lease ends here.
            with ExitStack() as held:
                lease = held.enter_context(self._lease())
                model = load_model(self.sources, self.settings, self.encoder.tokenizer, self.dtype, lease)
                self._engine = Engine(self.spec.name, model, self.encoder, self.settings)
                self._held = held.pop_all()
        return self._engine

    def _lease(self) -> AbstractContextManager[tuple[Device, ...]]:
        from legal_assets.models.hf.loading import weight_size

        if not self.devices:
            return nullcontext(())
        memory = memory_wanted(weight_size(self.sources, self.settings, self.dtype))
        return self.gpus.lease(self.spec.name, memory_bytes=memory, count=self.settings.gpus, among=self.devices)

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        self.check(requests)
        return self.engine.answer(requests)

    def close(self) -> None:
        if self._engine is not None:
            from legal_assets.models.hf.memory import give_back_memory

            self._engine = None
            # Before the lease ends, or the next run would find the device full.
            give_back_memory()
        self._held.close()
