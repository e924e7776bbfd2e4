"""What the ledger records about how a partition was made. Each stage adds one record to those of its input."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypedDict, TypeVar

# In the identity of outputs that were made elsewhere.
IMPORTED_BACKEND, PREDICTIONS_BACKEND = "imported", "predictions"


class InputFile(TypedDict):
    path: str
    sha256: str
    revision: str | None


@dataclass(frozen=True)
class Survey:
    """Of the source files."""

    # A hash of the versions of the readers that recognised them.
    readers: str = ""
    sample: bool = False


@dataclass(frozen=True)
class Dataset:
    benchmark: str = ""
    leaderboard: str = ""
    task_settings: Mapping[str, Any] = field(default_factory=dict)
    askable: int = 0
    input_files: Sequence[InputFile] = ()
    # The fields of each `Check` that was reached while reading.
    checks: Sequence[Mapping[str, Any]] = ()
    has_corpus: bool = False
    documents_version: str | None = None


@dataclass(frozen=True)
class Asking:
    dataset_version: str = ""
    # None for imported outputs.
    prompt_version: str | None = None
    # The fields of the model's `Identity` and of the run's `RunOptions`.
    identity: Mapping[str, Any] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)
    # Options from the model's entry in models.yaml, and the names of those that changed no request.
    entry_options: Mapping[str, Any] = field(default_factory=dict)
    unused_options: Sequence[str] = ()
    base_model: str | None = None
    variant: str | None = None
    # `Backend.destination`.
    sent_to: str | None = None
    paid: bool = False
    versioned: bool = True
    most_replies: int | None = None
    limited: bool = False
    tally: Counter[str] = field(default_factory=Counter)
    first_error: str | None = None
    # About a reply that is scored but evidently faulty, such as offsets in the wrong unit.
    doubt: str | None = None
    # The ids of the items whose options could not be rotated.
    unrotated: Sequence[str] = ()
    # Why the outputs give a wrong score, where a migration has found that.
    outdated: str | None = None

    @property
    def is_from_a_file(self) -> bool:
        return self.identity.get("backend") == PREDICTIONS_BACKEND

    @property
    def shortfall(self) -> str | None:
        """How many answers the result lacks. It names no item or document."""
        what = "answers in its file are missing or unusable" if self.is_from_a_file else "requests failed"
        return f"{self.tally['failed']:,} of {self.tally['requests']:,} {what}" if self.tally["failed"] else None

    @property
    def failure(self) -> str | None:
        return self.shortfall and f"{self.shortfall}: {self.first_error}"


@dataclass(frozen=True)
class Grading:
    judges: Sequence[str]
    # Of the judges and their scorers, and of the outputs that they graded.
    version: str
    outputs: str
    answers: int
    ungraded: int
    first_cause: str | None
    tallies: Mapping[str, Mapping[str, float]]
    # By judge, its `Backend.destination`.
    sent_to: Mapping[str, str | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Scoring:
    scorer_version: str | None = None
    outputs_run_id: str = ""
    # The `version` of a later scorer that gave the same scores, and the time `at` which it did.
    confirmed_scorer: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Health:
    # Of the replies that were cut off, refused and so on.
    counts: Mapping[str, int]
    shares: Mapping[str, float]
    message: str | None
    # False where the score says too little about the model to count as complete.
    sound: bool
    # True where the run must not exit as if all went well.
    fails: bool
    # True where it would be sound but for a missing judge, which checks such as that of quotations do not need.
    lacks_only_a_judge: bool = False


_Record = TypeVar("_Record", Survey, Dataset, Asking, Scoring)


@dataclass(frozen=True)
class Facts:
    survey: Survey = field(default_factory=Survey)
    dataset: Dataset = field(default_factory=Dataset)
    asking: Asking = field(default_factory=Asking)
    grading: Grading | None = None
    scoring: Scoring = field(default_factory=Scoring)
    health: Health | None = None

    def as_json(self) -> dict[str, Any]:
        found = {name: vars(each) for name, each in (("grading", self.grading), ("health", self.health)) if each}
        for record in (self.survey, self.dataset, self.asking, self.scoring):
            found |= {} if record == type(record)() else vars(record)
        return found

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Facts":
        stored = {**stored, "tally": Counter(stored.get("tally"))}

        def record(kind: type[_Record]) -> _Record:
            return kind(**{each.name: stored[each.name] for each in fields(kind) if each.name in stored})

        grading = Grading(**stored["grading"]) if stored.get("grading") else None
        health = Health(**stored["health"]) if stored.get("health") else None
        return cls(record(Survey), record(Dataset), record(Asking), grading, record(Scoring), health)
