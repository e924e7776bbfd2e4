"""`hf:ID_OR_FOLDER`: a Transformers model in this process."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from legal_assets.core.home import Home
from legal_assets.core.records import Form, Request, Response
from legal_assets.models.base import Backend, Identity, ModelSpec, Settings, parse_settings
from legal_assets.models.hf.identity import Checkpoint, find_checkpoint

if TYPE_CHECKING:
    from legal_assets.models.hf.engine import Engine

# Raise this when a change to the back end alters answers. A source hash would discard paid-for work at every release.
_ANSWER_VERSION = 1


class HuggingFaceSettings(Settings):
    revision: str | None = None
    dtype: Literal["float32", "bfloat16", "float16"] = "float32"
    max_length: int | None = Field(None, ge=16)
    chat_template: bool = True
    trust_remote_code: bool = False


class HuggingFace(Backend):
    forms = frozenset({Form.CHOICE})
    uses_gpu = True

    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        self.settings = parse_settings(HuggingFaceSettings, spec)
        self._engine: Engine | None = None

    @cached_property
    def checkpoint(self) -> Checkpoint:
        return find_checkpoint(self.spec.target, self.settings.revision, self.home)

    def identity(self) -> Identity:
        settings = self.settings.model_dump(exclude={"revision"}) | {"answer_version": _ANSWER_VERSION}
        return Identity("hf", self.checkpoint.revision, settings)

    @property
    def engine(self) -> "Engine":
        if self._engine is None:
            from legal_assets.models.hf.engine import Engine

            self._engine = Engine(self.spec.name, self.checkpoint, self.settings)
        return self._engine

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        return self.engine.score_letters(requests)

    def close(self) -> None:
        self._engine = None
