"""What a benchmark may provide besides its tasks: export formats, imports, and questions made from documents."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from legal_assets.core.errors import Problem
from legal_assets.core.home import Home
from legal_assets.core.records import Item, Request, Response, TaskSplit
from legal_assets.models.base import Backend
from legal_assets.store.partitions import Draft, Key, Selection
from legal_assets.store.store import Store
from legal_assets.tasks.base import Source

# Writes the selected items or results to the path, or to its own default, and returns what it wrote.
Exporter = Callable[[Store, Selection, Path | None], Path]


@dataclass(frozen=True, slots=True)
class ImportedOutputs:
    """One model's outputs on one task."""

    # Each item id with its prompt and output.
    replies: Sequence[tuple[str, str, str]]
    # The `path` and `sha256` of the user's own file.
    origin: Mapping[str, str]
    limited: bool
    # The items to score against, where the file has its own. Unset, they are those of the task and split.
    items: Sequence[Item] | None = None


@dataclass
class Copied:
    task_splits: list[TaskSplit] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


class Importer(ABC):
    """Copies outputs into `home.imported`, where the benchmark recognises them as sources of the kind IMPORTED."""

    @abstractmethod
    def takes(self, path: Path) -> bool:
        """Whether the file or folder is in this benchmark's format."""

    @abstractmethod
    def copy(self, home: Home, path: Path, model: str) -> Copied:
        """Each file replaces the model's earlier one for that task. A bad file replaces nothing."""

    @abstractmethod
    def model_of(self, copy: Path) -> str: ...

    @abstractmethod
    def fingerprint(self, home: Home, key: Key) -> str | None:
        """Of this result's copy alone, so that importing another changes nothing. None if it has no copy."""

    @abstractmethod
    def read(self, home: Home, key: Key) -> ImportedOutputs: ...


# The asset, and its table.
GENERATED_QUESTIONS = "generated_questions"
# Whether a file lies in the data that a call names.
IsGiven = Callable[[str | Path], bool]


@dataclass(frozen=True)
class Recipe:
    """Which questions to make."""

    seed: int
    limit: int
    # Empty means all.
    tasks: Sequence[str] = ()
    cases: Sequence[str] = ()
    backend: Backend | None = None
    write_distractors: bool = False
    max_tokens: int | None = None
    is_given: IsGiven = field(default=lambda path: True)


Ask = Callable[[Backend, Sequence[Request]], list[Response]]


class QuestionMaker(ABC):
    """The work behind the asset `generated_questions`, and behind `dialogues` for a maker that parses files first."""

    # The kinds of source that it parses. Its questions are made again when one of them changes.
    kinds: tuple[str, ...] = ()
    # The tasks whose questions only a model can write.
    written_by_model: tuple[str, ...] = ()

    @abstractmethod
    def generate(self, store: Store, recipe: Recipe, ask: Ask) -> Draft:
        """Write files into the home, and return their `summary` with the problems that it met."""

    def tasks(self, store: Store, is_given: IsGiven) -> list[str]:
        """Those that it can make from the given files."""
        return []

    def summary(self, store: Store) -> Draft | None:
        """Of all that it has made in this home."""
        return None

    def link(self, sources: Sequence[Source]) -> list[Source]:
        """The home's sources, with those that its questions are read from feeding them too."""
        return list(sources)

    def drop_orphans(self, store: Store) -> bool:
        """Remove what was made from files that are gone, and say whether there was any."""
        return False

    def can_read(self, path: Path) -> bool:
        return True

    def fingerprint(self, store: Store) -> str:
        """Of everything that `parse` reads."""
        return ""

    def parse(self, store: Store) -> Draft:
        return Draft("dialogues", Key(), self.fingerprint(store), {})

    def cases(self, store: Store) -> dict[str, str]:
        """The id of each parsed case, with the path of its file."""
        return {}
