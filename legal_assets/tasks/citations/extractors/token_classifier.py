"""`ner:ID_OR_FOLDER`: a Transformers model that tags tokens."""

from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any

from legal_assets.core import versions
from legal_assets.core.home import Home
from legal_assets.core.records import Request
from legal_assets.models.base import Identity, ModelSpec, parse_settings
from legal_assets.models.hf.identity import Checkpoint, find_checkpoint
from legal_assets.tasks.citations.extractors.base import Extractor
from legal_assets.tasks.citations.extractors.tagger_settings import TokenClassifierSettings

if TYPE_CHECKING:
    from legal_assets.tasks.citations.extractors.tagger import Tagger


class TokenClassifier(Extractor):
    uses_gpu = True

    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        self.settings = parse_settings(TokenClassifierSettings, spec)
        self._held = ExitStack()

    @cached_property
    def checkpoint(self) -> Checkpoint:
        return find_checkpoint(self.spec.target, self.settings.revision, self.home)

    def identity(self) -> Identity:
        settings = self.settings.model_dump(exclude={"revision", "batch_size"})
        return Identity("ner", self.checkpoint.revision, settings | {"code": versions.TAGGER.value})

    @cached_property
    def tagger(self) -> "Tagger":
        from legal_assets.tasks.citations.extractors.tagger import Tagger

        devices = self._held.enter_context(self.gpus.lease(self.spec.name))
        return Tagger(self.checkpoint, self.settings, devices[0].torch_name if devices else "cpu")

    def load(self) -> None:
        self.tagger.citations("§ 1 BGB")

    def extract(self, request: Request) -> Any:
        return {"citations": self.tagger.citations(request.question)}

    def close(self) -> None:
        self.__dict__.pop("tagger", None)
        self._held.close()
