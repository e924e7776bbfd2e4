"""What a benchmark and its tasks provide to the pipeline."""

import inspect
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from legal_assets.core.errors import Problem
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Document, Form, Item, Request, Response, Solver, TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.scoring.counts import Array, Protocol, Score, Totals
from legal_assets.scoring.judging.marking import Marking
from legal_assets.tasks.presentation import MarkedAnswer, ReportText, read_report_text
from legal_assets.tasks.scorers import Scorer

if TYPE_CHECKING:
    from legal_assets.core.downloads import Downloadable
    from legal_assets.models.base import Backend
    from legal_assets.tasks.hooks import Exporter, Importer, QuestionMaker

SAMPLE_SPLIT = "sample"
# Outputs made elsewhere, where they belong to no split of the benchmark. No model is asked this split.
IMPORTED_SPLIT = "imported"
# Questions that a home has made from its documents.
GENERATED_SPLIT = "generated"
# The kind of a source that is read only because another file refers to it.
REFERRED = "referred"
# The kind of a source that is the home's copy of imported outputs. No model is asked the items that it gives.
IMPORTED = "imported outputs"

# The asset checks on items that any task can give a verdict on. A benchmark adds its own in `Benchmark.checks`.
COMMON_CHECKS = {
    "no_answer_leaks": "No finished prompt shows its answer before the question.",
    "no_shortcuts": "No model-free way of answering scores further from chance than 5 points or three standard errors.",
    "no_flawed_items": "No item is flagged, as for an answer in its stem, a repeated option or junk text.",
}
BLOCKING_CHECKS = ("no_answer_leaks",)


@dataclass(frozen=True, slots=True)
class Recognition:
    """What a file is, and whose items it feeds."""

    kind: str
    feeds: tuple[TaskSplit, ...] = ()
    # Absolute paths and Hub addresses whose files feed the same items, and are then nothing else.
    refers_to: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Source:
    """A recognised input file."""

    path: Path
    sha256: str
    benchmark: str
    kind: str
    feeds: tuple[TaskSplit, ...] = ()
    # The remembered file, folder or Hub address under which it was found.
    location: str = ""
    revision: str | None = None
    # False for a file that was recognised once and has since gone bad.
    readable: bool = True


@dataclass(slots=True)
class ItemSet:
    """A task's items in evaluation order."""

    items: list[Item] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # JSON values, stored with the items and handed back to `Benchmark.task`.
    settings: dict[str, Any] = field(default_factory=dict)
    # Set where the benchmark has a fixed size. Results on a set of another size are not complete.
    published_size: int | None = None
    # Further items, too many to hold in memory. They are read once, and may add to `problems` and `checks` meanwhile.
    streamed: Iterable[Item] = ()
    # Verdicts that were reached while reading. They take the place of `Task.checks`.
    checks: "list[Check]" = field(default_factory=list)
    # Set where the official scorer is only approximated. It stands beside the official scores.
    official_note: str | None = None
    # True where the prompts may lack something that the questions need. Results are then not complete.
    in_doubt: bool = False
    # Files that scorers look things up in, each named by its content. A function writes its file unless it is there.
    indexes: dict[str, Callable[[Path], list[Problem]]] = field(default_factory=dict)
    # Documents to search, beside those of the items. Each is stored once, and is then in `Item.corpus`.
    corpus: Sequence[Document] = ()


@dataclass(frozen=True, slots=True)
class Check:
    """The verdict of one asset check: it passes if nothing offends."""

    name: str
    offenders: tuple[str, ...] = ()
    summary: str = ""


class Task(ABC):
    name: str
    form: Form
    # Models that run beside every other model, unless turned off.
    baselines: tuple[str, ...] = ()
    # Splits that run only when the user names them.
    sealed_splits: tuple[str, ...] = ()
    # True where a failed request counts against the model instead of being left out.
    scores_failures = False
    # Set, the items are asked in order and so many at a time, in bounded memory. `select` is then not used.
    batch_size: int | None = None
    # True where the benchmark's rules fix the length of prompts and replies, so that cutting them is no fault.
    has_official_limits = False
    # Earlier values of `scorer_version`. Their results stay in place where today's scorer gives the same scores.
    earlier_scorer_versions: tuple[str, ...] = ()
    # True where `run --judge` grades the answers against `marking`, and that grade becomes the score.
    takes_judge = False
    # True where a result without a judge is not complete.
    needs_judge = False
    # Further measures of each answer, beside `score`.
    scorers: Sequence[Scorer] = ()

    @property
    def uses_judge(self) -> bool:
        return self.takes_judge or any(scorer.asks_judge for scorer in self.scorers)

    @property
    @abstractmethod
    def prompt_version(self) -> str:
        """Changes whenever `requests`, `solve` or `marking` could give another result."""

    @property
    @abstractmethod
    def scorer_version(self) -> str:
        """Changes whenever `score`, `details` or `metrics` could give another result."""

    @property
    def columns(self) -> Mapping[str, str]:
        """For a dry run: how each column of the user's table is read, where the task had to work that out."""
        return {}

    def select(self, items: Sequence[Item], options: RunOptions) -> list[Item]:
        """The items to ask, in their order. A limit takes the first item of each cluster, then the second."""
        askable = [item for item in items if not item.excluded]
        turns: defaultdict[str, Iterator[int]] = defaultdict(count)
        places = sorted(range(len(askable)), key=lambda place: next(turns[askable[place].cluster_id]))
        return [askable[place] for place in sorted(places[: options.limit])]

    @abstractmethod
    def requests(self, selected: Sequence[Item], options: RunOptions, everything: Sequence[Item]) -> list[Request]:
        """One request for each selected item and mode. `everything` serves for examples and the majority answer."""

    def solve(self, item: Item, request: Request, model: "Backend") -> Solver[Response]:
        """From one of `requests`, in the run's wording and with its sampling, to the response that is scored."""
        (reply,) = yield [request]
        return reply

    @abstractmethod
    def score(self, item: Item, response: Response, protocol: Protocol) -> Score | None:
        """The item's counts, or None if the protocol leaves it out."""

    @abstractmethod
    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        """Every metric by name, with the headline `score` from 0 to 100."""

    def details(self, item: Item, response: Response) -> Iterator[tuple[str, dict[str, Any]]]:
        """Rows for further tables of sql/tables, each with its table's name."""
        return iter(())

    def marking(self, item: Item) -> Marking:
        """What a judge grades an answer against."""
        return Marking(item.question, item.answer)

    def marked(self, item: Item, response: Response) -> MarkedAnswer | None:
        """For a task of the form SPANS: the item's text with the answer marked in it, for the report."""
        return None

    def checks(self, items: Sequence[Item]) -> list[Check]:
        return []


class Benchmark(ABC):
    name: str
    # Leaderboard levels and their tasks. A level is the mean of its tasks, and the total the mean of the levels,
    # unless a level is named `total`.
    levels: Mapping[str, tuple[str, ...]]
    # Further tasks on the same files, each a leaderboard of its own. They run only where `--task` names them.
    optional_tasks: tuple[str, ...] = ()
    # Benchmarks are asked to recognise a file in rising order of this.
    precedence = 0
    # True where `recognise` looks at other files too or gives `refers_to`, so that it must be asked every time.
    reads_neighbours = False
    # False where `read` uses only the files that feed the wanted task, so that an edit leaves other tasks alone.
    tasks_share_files = True
    # Its name in the report, where that is not `name`.
    title: str | None = None
    # Asset checks of its own, each with a description.
    checks: Mapping[str, str] = MappingProxyType({})

    @property
    def task_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(task for tasks in self.levels.values() for task in tasks))

    @property
    @abstractmethod
    def reader_version(self) -> str:
        """Changes whenever `recognise` or `read` could give another result."""

    @abstractmethod
    def recognise(self, candidate: Candidate) -> Recognition | None:
        """None if the file is not this benchmark's. Raises InputError if it is, but cannot be used."""

    @abstractmethod
    def read(self, wanted: TaskSplit, sources: Sequence[Source]) -> ItemSet:
        """The items from the sources that feed `wanted`. All of the benchmark's sources are given, oldest first."""

    @abstractmethod
    def task(self, name: str, settings: Mapping[str, Any]) -> Task: ...

    def default_location(self, task: str) -> str | None:
        """Where to read a task that is asked for but found in no remembered location."""
        return None

    def published_scores(self) -> list[dict[str, Any]]:
        """Other people's leaderboard rows, with `model`, `split`, `protocol`, `level` and `score`."""
        return []

    def published_size(self, task: str) -> int | None:
        """The task's full number of items, against which the report counts imported outputs."""
        return None

    def report_text(self) -> ReportText:
        """What the report says about this benchmark: by default, `report.yaml` beside its module."""
        return read_report_text(Path(inspect.getfile(type(self))).with_name("report.yaml"))

    def downloads(self) -> "Mapping[str, Downloadable]":
        """What `legal-assets fetch` can download, by name."""
        return {}

    def exporters(self) -> "Mapping[str, Exporter]":
        """Its own formats for `legal-assets export`, by name."""
        return {}

    def importer(self) -> "Importer | None":
        """How `legal-assets import` reads outputs that were made elsewhere."""
        return None

    def question_maker(self) -> "QuestionMaker | None":
        """How `legal-assets generate` makes questions from documents."""
        return None


class UsersTasks(Benchmark):
    """A kind of task that users' own files name and describe. Each such task is a leaderboard of its own."""

    levels: Mapping[str, tuple[str, ...]] = MappingProxyType({})
    reads_neighbours = True
    tasks_share_files = False
