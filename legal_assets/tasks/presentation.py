"""What a benchmark gives the report: its own explanations, and answers marked in a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from legal_assets.files.yaml_files import read_yaml

# How the marks of a `Piece` look, on every page that shows them.
MARKS_STYLE = Path(__file__).with_name("marks.css")


class ReportText(BaseModel):
    model_config = ConfigDict(extra="forbid")

    # How the benchmark is scored, and the heading of that where the benchmark has no title.
    title: str = ""
    method: str = ""
    # What the score is, in one sentence for the memo.
    score: str = ""
    # For each of its checks, what is wrong when the check fails.
    faults: dict[str, str] = {}
    # Metrics from 0 to 1 that get a section of their own, each with its heading, and the text above them.
    metrics: dict[str, str] = {}
    about_metrics: str = ""
    # Metrics that `run` prints too.
    printed: list[str] = []
    # By heading, a query for text to show with an answer. Its columns are model, task, split, item_id and note.
    answer_notes: dict[str, str] = {}
    # By heading, a query whose rows the report shows as a table.
    tables: dict[str, str] = {}


def read_report_text(path: Path) -> ReportText:
    if not path.is_file():
        return ReportText()
    file = read_yaml(path)
    return file.validate(ReportText, file.value)


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of text within which no span starts or ends."""

    start: int
    text: str
    # Any of right, miss, false_alarm and wrong_type, joined by spaces.
    marks: str
    title: str


@dataclass(frozen=True, slots=True)
class MarkedAnswer:
    pieces: Sequence[Piece]
    # The right answer and the reply, as a person would list them.
    answer: str
    reply: str
