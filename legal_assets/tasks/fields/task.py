"""Asking for each cell of a review table, and counting the outcomes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from legal_assets.core.options import RunOptions
from legal_assets.core.records import Document, Form, Item, Method, Prompt, Request, Response, Solver
from legal_assets.documents import with_documents
from legal_assets.models.base import Backend
from legal_assets.models.own.replies import CELL
from legal_assets.scoring.counts import HEADLINE, OUT_OF, Array, Protocol, Score, Totals, ratio, share
from legal_assets.scoring.quotes import QuoteStatus, in_words
from legal_assets.scoring.values import ValueType
from legal_assets.tasks.base import Task
from legal_assets.tasks.fields import versions
from legal_assets.tasks.fields.altered.scorer import ALTERED, FollowsDocument
from legal_assets.tasks.fields.cells import Field, field_of
from legal_assets.tasks.fields.outcomes import Finding, Outcome, outcome_of, read_finding
from legal_assets.tasks.fields.windows import read_in_windows

_MAX_TOKENS = 500
_HEAD = "Below is a contract, or a part of one. After it comes one field of a review table to fill in.\n\nContract:\n"
_FORMATS = {
    ValueType.DATE: 'the date as YYYY-MM-DD, or "perpetual"',
    ValueType.MONEY: "the amount with its currency",
    ValueType.NUMBER: "the number or percentage",
    ValueType.DURATION: 'the length of time as a number and its unit, or "perpetual"',
    ValueType.NAMES: "the full names, with semicolons between them",
    ValueType.LIST: "the entries, with semicolons between them",
    ValueType.YES_NO: '"yes" or "no"',
    ValueType.TEXT: "the value in as few words as possible",
    ValueType.CLAUSE: "the whole clause, copied word for word",
}


def _schema(*keys: str) -> dict[str, Any]:
    properties = {key: {"type": ["string", "null"]} for key in keys}
    return {"type": "object", "properties": properties, "required": list(keys), "additionalProperties": False}


_CLAUSE_SCHEMA, _VALUE_SCHEMA = _schema("answer"), _schema("answer", "passage")


class FieldsTask(Task):
    form = Form.FIELDS
    baselines = ("baseline:nothing",)
    earlier_scorer_versions = versions.SCORER.earlier

    def __init__(self, name: str, settings: Mapping[str, Any]) -> None:
        self.name = name
        self._settings = settings
        self._last: tuple[Item, Response, Finding, Outcome] | None = None
        self.scorers = [FollowsDocument(self.judged)] if settings.get(ALTERED) else []

    @property
    def prompt_version(self) -> str:
        return versions.PROMPT.value

    @property
    def scorer_version(self) -> str:
        return versions.SCORER.value

    @property
    def columns(self) -> Mapping[str, str]:
        return dict(self._settings.get("columns", ()))

    def select(self, items: Sequence[Item], options: RunOptions) -> list[Item]:
        """A limit takes the first cells, so that every field is tried and each contract is read once."""
        return [item for item in items if not item.excluded][: options.limit]

    def requests(self, selected: Sequence[Item], options: RunOptions, everything: Sequence[Item]) -> list[Request]:
        budget = options.max_tokens or self._settings.get("max_tokens", _MAX_TOKENS)
        head = "\n\n".join(filter(None, (self._settings.get("instruction", "").strip(), _HEAD)))
        requests = []
        for item in selected:
            field = field_of(item)
            requests.append(
                Request(
                    item.item_id,
                    # The question comes last, so that all fields of a contract share a prefix.
                    Prompt(head, _contract_text(item.documents), _question(field)),
                    self.form,
                    Method.GENERATE,
                    max_tokens=budget,
                    question=item.question,
                    schema=_CLAUSE_SCHEMA if field.type is ValueType.CLAUSE else _VALUE_SCHEMA,
                    # Where a vendor's sheet has the answer.
                    extra={CELL: {**item.metadata, "date_order": field.date_order}},
                )
            )
        return requests

    def solve(self, item: Item, request: Request, model: Backend) -> Solver[Response]:
        return read_in_windows(item, request, model)

    def judged(self, item: Item, response: Response) -> tuple[Finding, Outcome]:
        """A reply is looked at once for each protocol and once for its row, so the last result is kept."""
        if not (self._last and self._last[0] is item and self._last[1] is response):
            finding = read_finding(item, response)
            self._last = item, response, finding, outcome_of(item, response, finding)
        return self._last[2:]

    def score(self, item: Item, response: Response, protocol: Protocol) -> Score:
        finding, outcome = self.judged(item, response)
        is_correct = outcome in (Outcome.RIGHT, Outcome.RIGHTLY_ABSENT)
        counts = {outcome.name.lower(): 1.0, "correct": float(is_correct), "unreadable": float(not finding.is_readable)}
        if finding.lookup and finding.has_value:
            counts |= {"passages": 1.0, "passages_found": float(finding.lookup.status is QuoteStatus.FOUND)}
        return Score(finding.text if finding.has_value else "(not in the contract)", counts, 100.0 * is_correct)

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        right, wrong, missed, invented, absent = (totals[outcome.name.lower()] for outcome in Outcome)
        expected, given = right + wrong + missed, right + wrong + invented
        found = {HEADLINE: 100 * ratio(2 * right, expected + given), HEADLINE + OUT_OF: (expected + given) / 2}
        for name, part in {"recall": right, "wrong_rate": wrong, "missed_rate": missed}.items():
            found |= share(name, part, expected)
        # A share of nothing is left out, where 0 would look like a result.
        for name, part, whole in (
            ("precision", right, given),
            ("invented_rate", invented, invented + absent),
            ("passage_found_rate", totals["passages_found"], totals["passages"]),
        ):
            found |= share(name, part, whole) if whole.any() else {}
        return found

    def details(self, item: Item, response: Response) -> Iterator[tuple[str, dict[str, Any]]]:
        finding, outcome = self.judged(item, response)
        row = {
            **{name: item.metadata[name] for name in ("document", "field", "type")},
            "expected": item.answer or None,
            "given": finding.text or None,
            "outcome": outcome.value,
            "expected_passage": "\n\n".join(item.context.get("passages", ())) or None,
            "passage": "\n\n".join(finding.passages) or None,
        }
        if found := finding.lookup:
            row |= {
                "passage_status": found.status.value,
                "passage_changes": in_words(found.differences),
                "passage_file": found.document and found.document.name,
                "passage_place": found.place,
                "passage_start": found.start,
                "passage_end": found.end,
            }
        yield "field_results", row


# Cached so that the fields of a contract share its text in memory.
@lru_cache(maxsize=1024)
def _contract_text(documents: tuple[Document, ...]) -> str:
    """A single file's name is left out, as it often gives the parties and the date away."""
    return documents[0].text if len(documents) == 1 else with_documents(documents)


@lru_cache(maxsize=1024)
def _question(field: Field) -> str:
    meaning = f"\nMeaning: {field.description}" if field.description else ""
    if field.type is ValueType.CLAUSE:
        keys, absent = 'the key "answer"', '{"answer": null}'
        passage = ""
    else:
        keys, absent = 'the keys "answer" and "passage"', '{"answer": null, "passage": null}'
        if field.is_never_absent:
            absent = 'with the answer that follows from its silence, and with null as "passage"'
        passage = ' "passage" is the sentence that shows it, copied word for word.'
    # The field comes last, so that fields of one type share the instruction too.
    return (
        f"\nEnd of the contract.\n\nFill in the field below. Reply with only a JSON object with {keys}. "
        f'"answer" is {_FORMATS[field.type]}.{passage} If the text above does not have it, reply {absent}.'
        f"\n\nField: {field.name}{meaning}"
    )
