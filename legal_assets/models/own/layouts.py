"""The interfaces through which a benchmark reads what a user's system gives."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self

from legal_assets.core.errors import Problem
from legal_assets.core.records import Form, Request, Response, TaskSplit
from legal_assets.models.additions import additions

# For each task, its ids and whether each is asked.
ItemIds = Mapping[TaskSplit, Mapping[str, bool]]


class Layout(ABC):
    """A file of predictions in one layout."""

    forms = frozenset(Form)
    reads_prompts = False

    @classmethod
    @abstractmethod
    def read(cls, path: Path) -> Self | None:
        """None if the file has another layout."""

    @abstractmethod
    def cache_key(self, request: Request) -> object: ...

    @abstractmethod
    def respond(self, request: Request) -> Response: ...

    def lacks(self, item_id: str) -> bool:
        return False

    def check(self, requests: Sequence[Request]) -> None:  # noqa: B027 - most layouts take any request
        """Raise ConfigError for requests that the file can never answer."""

    def review(self, item_ids: Callable[[], ItemIds]) -> list[Problem]:
        """What does not fit between the file and a run's items."""
        return []

    def close(self) -> None:  # noqa: B027 - most layouts hold nothing
        """Give back temporary files."""


class ResultReader(ABC):
    """For a task whose answers are no text. A function is given `Request.question` there, and no prompt."""

    @abstractmethod
    def cache_key(self, request: Request) -> object: ...

    @abstractmethod
    def from_call(self, request: Request, call: Callable[[], Any]) -> Response:
        """Whatever the call raises fails this one request."""

    @abstractmethod
    def from_cell(self, request: Request, cell: Any) -> Response | None:
        """`cell` is None where the table has no row. Returns None for a text that is read like a model's reply."""


@cache
def result_reader(form: Form) -> ResultReader | None:
    name = next((each.readers[form] for each in additions() if form in each.readers), None)
    return pkgutil.resolve_name(name)() if name else None
