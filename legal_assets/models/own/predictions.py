"""`predictions:FILE`: answers that were made elsewhere."""

import pkgutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from legal_assets.core import versions
from legal_assets.core.errors import ConfigError, Problem
from legal_assets.core.hashing import file_sha256, fingerprint
from legal_assets.core.home import Home
from legal_assets.core.records import Form, Request, Response
from legal_assets.models.additions import additions
from legal_assets.models.base import Backend, Identity, ModelSpec, Settings, parse_settings
from legal_assets.models.own.layouts import ItemIds, Layout
from legal_assets.models.own.prediction_table import PredictionTable
from legal_assets.store.facts import PREDICTIONS_BACKEND


class PredictionsSettings(Settings):
    # What a relative path starts from.
    folder: Path = Path()
    # The column of a table that holds the answers, where it has another name.
    column: str | None = None


class Predictions(Backend):
    """A table of ids and answers serves any task. A benchmark may add a layout of its own."""

    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        self.settings = parse_settings(PredictionsSettings, spec)
        self.path = self.settings.folder / Path(spec.target).expanduser()

    @cached_property
    def layout(self) -> Layout:
        if not self.path.is_file():
            raise ConfigError(f"There is no predictions file {self.path}.")
        if self.settings.column:
            return PredictionTable(self.path, self.settings.column)
        added = (pkgutil.resolve_name(name) for each in additions() for name in each.layouts)
        found = PredictionTable.read(self.path) or next(filter(None, (each.read(self.path) for each in added)), None)
        # Where no layout fits, the table's reader names the columns that the file lacks.
        return found or PredictionTable(self.path)

    @property
    def forms(self) -> frozenset[Form]:  # type: ignore[override]
        return self.layout.forms

    @property
    def reads_prompts(self) -> bool:  # type: ignore[override]
        return self.layout.reads_prompts

    @cached_property
    def _identity(self) -> Identity:
        _ = self.layout  # A file that cannot be used is refused before any work is done.
        revision = fingerprint(file_sha256(self.path), versions.EXTRACTORS.value)
        settings = {"column": self.settings.column} if self.settings.column else {}
        return Identity(PREDICTIONS_BACKEND, revision, settings)

    def identity(self) -> Identity:
        return self._identity

    def files(self) -> Iterable[Path]:
        return [self.path]

    def cache_key(self, request: Request) -> object:
        return self.layout.cache_key(request)

    def check(self, requests: Sequence[Request]) -> None:
        if any(request.rotation for request in requests):
            raise ConfigError(f"{self.spec.name} holds answers to one order of the options, so leave --rotations out.")
        self.layout.check(requests)

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        self.check(requests)
        return enumerate(map(self.layout.respond, requests))

    def review(self, item_ids: Callable[[], ItemIds]) -> list[Problem]:
        return self.layout.review(item_ids)

    def close(self) -> None:
        if "layout" in vars(self):
            self.layout.close()
