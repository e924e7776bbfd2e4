"""What a user can say about a task."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from legal_assets.core.errors import InputError
from legal_assets.files.encodings import likely_encodings
from legal_assets.files.tables import HeaderTest, Table, find_columns, read_table
from legal_assets.files.yaml_files import YamlFile
from legal_assets.tasks.custom.names import whole_dataset

Kind = Literal["choice", "multi", "label", "text", "open", "fields", "retrieval"]
AnswerFormat = Literal["letter", "index0", "index1", "text"]
Metric = Literal["accuracy", "balanced_accuracy", "macro_f1", "rouge", "exact_match", "partial_credit", "option_f1"]

# The output budget of open questions, and of free text with long references.
LONG_ANSWER_TOKENS = 4096
# The first of each kind is its default.
METRICS: Mapping[Kind, tuple[Metric, ...]] = {
    "choice": ("accuracy",),
    "multi": ("accuracy", "partial_credit", "option_f1"),
    "label": ("accuracy", "balanced_accuracy", "macro_f1"),
    "text": ("rouge", "exact_match"),
}


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Columns(_Strict):
    question: str | None = None
    # One column that holds all the options, or one column for each.
    options: str | list[str] | None = None
    answer: str | None = None
    context: str | list[str] | None = None
    id: str | None = None
    cluster: str | None = None
    # For the kind `open`, which tasks/open reads.
    reference: str | None = None
    rubric: str | None = None
    attachments: str | None = None
    # For the kind `fields`, which tasks/fields reads: the column that names each contract's file.
    document: str | None = None
    # For the kinds `open` and `retrieval`: the passages that should be found.
    passages: str | None = None
    # Columns that the model is not to see.
    ignore: str | list[str] | None = None


def listed(given: str | list[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else given or []


class Settings(_Strict):
    """The keys of a task file. Whatever is left out is taken from the table."""

    name: str | None = None
    # For the file's readers only.
    description: str | None = None
    data: str | list[str] | dict[str, str | list[str]] | None = None
    split: str | None = None
    subset: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    kind: Kind | None = None
    columns: Columns = Columns()
    answer_format: AnswerFormat | None = None
    option_separator: str | None = Field(default=None, min_length=1)
    # What becomes of a row that has no answer.
    unanswered: Literal["error", "skip"] = "error"
    labels: list[str | bool] | None = Field(default=None, min_length=2)
    instruction: str | None = None
    prompt: str | None = None
    examples: str | list[dict[str, Any]] | None = None
    fewshot: int | None = Field(default=None, ge=0)
    metric: Metric | None = None
    max_tokens: int | None = Field(default=None, ge=1)
    # For the kind `open`: the folder of the attachments, and the file that lists the known authorities.
    documents: str | None = None
    authorities: str | None = None
    # For the kinds `open` and `retrieval`: the folder or corpus.jsonl that a system searches.
    corpus: str | None = None
    # For the kind `fields`: by column, its type, or its `type` and `description`. tasks/fields checks them.
    fields: dict[str, Any] | list[str] | None = Field(default=None, min_length=1)
    date_order: Literal["day_first", "month_first"] | None = None

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except (LookupError, ValueError):
            raise ValueError("is not the name of an encoding, such as cp1250 or gb18030") from None
        return name


@dataclass(frozen=True)
class Definition:
    name: str
    # The task file or the LegalBench prompt; for a table that needs neither, the table.
    path: Path
    # By split: absolute paths and Hub addresses.
    data: Mapping[str, tuple[str, ...]]
    settings: Settings = field(default_factory=Settings)
    # A file of worked examples.
    examples: Path | None = None
    task_file: YamlFile | None = None
    is_legalbench: bool = False

    def error(self, cause: str, *place: str) -> InputError:
        """A fault in the setting at that place."""
        return self.task_file.error(cause, *place) if self.task_file else InputError(self.path, cause)

    def advice(self, setting: str) -> str:
        where = self.task_file.path.name if self.task_file else f"{self.path.stem}.yaml beside it"
        if not self.task_file and (whole := whole_dataset(self.path)):
            where = f"a task file with `data: {_as_yaml(whole)}`, and give that file to --data"
        return f"write {setting} in {where}"

    def column_advice(self, **roles: str | list[str]) -> str:
        """Advice that can be copied as it stands. It repeats the columns that the task file already sets."""
        given = self.settings.columns.model_dump(exclude_none=True) | roles
        return self.advice(f"`columns: {{{', '.join(f'{role}: {_as_yaml(name)}' for role, name in given.items())}}}`")

    def table(self, path: Path, is_header: HeaderTest, *, any_sheet: bool = False) -> Table:
        with self._advising_encoding():
            return read_table(path, is_header, None if any_sheet else self.settings.sheet, self.settings.encoding)

    def header(self, path: Path, is_header: HeaderTest) -> list[str]:
        with self._advising_encoding():
            return find_columns(path, is_header, self.settings.sheet, self.settings.encoding)

    @contextmanager
    def _advising_encoding(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if not (likely := likely_encodings(error)):
                raise
            advice = self.advice(" or ".join(f"`encoding: {name}`" for name in likely))
            raise InputError(error.problem.path, f"{error.problem.cause}, or {advice}") from error


def _as_yaml(name: str | list[str]) -> str:
    if isinstance(name, list):
        return f"[{', '.join(map(_as_yaml, name))}]"
    is_plain = re.fullmatch(r"[^\W\d][\w -]*", name) and name.lower() not in ("true", "false", "null")
    return name if is_plain else json.dumps(name, ensure_ascii=False)


class Asking(_Strict):
    """All that is needed to ask and score a task's items. It is stored with them."""

    kind: Kind
    metric: Metric
    instruction: str | None = None
    # With its placeholders in their resolved spelling; None for the built-in wording.
    template: str | None = None
    labels: tuple[str, ...] = ()
    # The fields of an Item, for each worked example.
    examples: tuple[dict[str, Any], ...] = ()
    max_tokens: int | None = None
    # True where the official protocol wants the bare label and nothing else, as LegalBench does.
    exact: bool = False
