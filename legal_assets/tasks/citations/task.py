"""The task: a document in, its citations out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic_core import from_json

from legal_assets.core.bundled import PROMPTS
from legal_assets.core.errors import ConfigError, InputError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Item, Method, Prompt, Request, Response, Status
from legal_assets.files.yaml_files import read_yaml
from legal_assets.scoring.clusters import SIZE
from legal_assets.scoring.counts import Array, Protocol, Score, Totals
from legal_assets.tasks.base import Task
from legal_assets.tasks.citations import versions
from legal_assets.tasks.citations.alignment import align
from legal_assets.tasks.citations.marks import marked_pieces
from legal_assets.tasks.citations.scoring.counts import VERDICTS, Counts, count_document
from legal_assets.tasks.citations.scoring.metrics import citation_metrics
from legal_assets.tasks.citations.scoring.mistakes import Mistake, find_mistakes, is_invented
from legal_assets.tasks.citations.spans.records import Annotation, Citation, parse_annotation
from legal_assets.tasks.presentation import MarkedAnswer, Piece

TASK = "citations_de"
SEALED_SPLIT = "test"
ERRORS_TABLE = "citation_errors"

_FIELD_COLUMNS = ("book", "number", "court", "file_number")
_CHARACTERS_PER_REPLY_TOKEN = 6
_FEWEST_REPLY_TOKENS, _MOST_REPLY_TOKENS = 48, 4096


class Wording(BaseModel):
    model_config = ConfigDict(extra="forbid")

    instruction: str
    ask: str
    stop: list[str]


@dataclass
class Comparison:
    """What an extractor gave for one document, beside the gold."""

    item: Item
    response: Response

    def __post_init__(self) -> None:
        self.failed = self.response.status is Status.FAILED
        self.gold = parse_annotation(from_json(self.item.answer)).scorable()
        self.invented = 0
        if self.response.detail.get("offsets"):
            self.predicted = parse_annotation(from_json(self.response.output))
        else:
            self.predicted = Annotation(align(self.response.output, self.item.question), [])
            self.invented = sum(map(is_invented, self.predicted.citations))

    @cached_property
    def counts(self) -> dict[Protocol, Counts]:
        extra = {"invented": self.invented, "errored": int(self.failed), "characters": len(self.item.question)}
        given = {name: count for name, count in extra.items() if count} | {SIZE: len(self.gold.citations)}
        return {protocol: counts | given for protocol, counts in count_document(self.gold, self.predicted).items()}

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return find_mistakes(self.gold.citations, self.predicted.citations, failed=self.failed)

    def pieces(self) -> list[Piece]:
        return marked_pieces(self.item.question, self.gold.citations, self.mistakes)

    def listed(self, annotation: Annotation) -> str:
        return "\n".join(f"{each.type}: {self.words(each)}" for each in annotation.citations) or "No citation"

    def words(self, citation: Citation) -> str:
        return (citation.quote or "") if citation.start < 0 else self.item.question[citation.start : citation.end]

    def row(self, mistake: Mistake) -> dict[str, Any]:
        """A mistake as a row of the table `citation_errors`."""
        error, cause, citation, other, official = mistake
        placed = 0 <= citation.start < 2**31 and 0 <= citation.end < 2**31
        row = {
            "error": error,
            "cause": cause,
            "official": official,
            "type": citation.type,
            "span_start": citation.start if placed else None,
            "span_end": citation.end if placed else None,
            "text": self.words(citation),
            "counterpart": other and self.words(other),
        }
        for name in _FIELD_COLUMNS:
            value = citation.fields.get(name)
            row[name] = str(value) if value else None
        return row


class CitationTask(Task):
    earlier_scorer_versions = versions.SCORER.earlier
    name = TASK
    form = Form.SPANS
    baselines = ("refex",)
    sealed_splits = (SEALED_SPLIT,)
    scores_failures = True
    batch_size = 200

    def __init__(self) -> None:
        self._latest: Comparison | None = None

    @cached_property
    def _wording(self) -> Wording:
        try:
            file = read_yaml(PROMPTS / "citations.yaml")
            return file.validate(Wording, file.value)
        except InputError as error:
            raise ConfigError(str(error)) from error

    @property
    def prompt_version(self) -> str:
        return fingerprint(self._wording.model_dump(), versions.PROMPT.value)

    @property
    def scorer_version(self) -> str:
        return versions.SCORER.value

    def requests(self, selected: Sequence[Item], options: RunOptions, everything: Sequence[Item]) -> list[Request]:
        head, tail = f"{self._wording.instruction.strip()}\n", f"\n\n{self._wording.ask.strip()}"
        return [
            Request(
                item_id=item.item_id,
                prompt=Prompt(head, item.question, tail),
                form=self.form,
                method=Method.GENERATE,
                max_tokens=options.max_tokens
                or min(_FEWEST_REPLY_TOKENS + len(item.question) // _CHARACTERS_PER_REPLY_TOKEN, _MOST_REPLY_TOKENS),
                stop=tuple(self._wording.stop),
                question=item.question,
                extra=item.context,
            )
            for item in selected
        ]

    def score(self, item: Item, response: Response, protocol: Protocol) -> Score:
        counts = self._compare(item, response).counts[protocol]
        right, wrong, missed = (counts.get(f"exact_{verdict}", 0) for verdict in VERDICTS)
        return Score(f"{right} right, {wrong} false, {missed} missed", counts)

    def details(self, item: Item, response: Response) -> Iterator[tuple[str, dict[str, Any]]]:
        comparison = self._compare(item, response)
        return ((ERRORS_TABLE, comparison.row(mistake)) for mistake in comparison.mistakes)

    def marked(self, item: Item, response: Response) -> MarkedAnswer:
        found = Comparison(item, response)
        reply = found.listed(found.predicted) if response.detail.get("offsets") else response.output
        return MarkedAnswer(found.pieces(), found.listed(found.gold), reply)

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        return citation_metrics(totals, protocol)

    def _compare(self, item: Item, response: Response) -> Comparison:
        """Both protocols and the details are asked for in a row, and share one parse."""
        if not self._latest or self._latest.item is not item or self._latest.response is not response:
            self._latest = Comparison(item, response)
        return self._latest
