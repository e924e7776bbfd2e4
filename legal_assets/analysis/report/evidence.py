"""What the checks found about one answer: its passages, quotations, citations, sources and grades."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from legal_assets.analysis.report.marking import Mark, Stretch, Tone, in_its_place, marked
from legal_assets.core.records import Document
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.quotes import Difference, in_words
from legal_assets.scoring.values.clauses import passage_in

MOST_SOURCES = 20
# By name, the query for each table's rows about the items in `chosen`.
QUERIES = {
    name: f"FROM {name} SEMI JOIN chosen USING (task, split, item_id) {rest}"
    for name, rest in {
        "field_results": "WHERE coalesce(expected, given, passage) IS NOT NULL",
        "quotes": "ORDER BY answer_start",
        "cited": "ORDER BY citation",
        "retrieved": f"WHERE rank <= {MOST_SOURCES} OR status NOT IN ('found', 'cannot be checked') ORDER BY rank",
        "claims": "WHERE status = 'not supported' ORDER BY number",
        "grades": "WHERE coalesce(scorer, 'judge') = 'judge' ORDER BY grader, weight DESC, criterion",
    }.items()
}
FALSE_QUOTATION, FALSE_CITATION = "false quotation", "false citation"

_MOST_PASSAGES = 3
_START_OF_DOCUMENT = 300
# A shorter value may stand in the contract by chance.
_SHORTEST_VALUE = 4
_SOURCE_NUMBER = lazy_regex(r"\[(\d{1,3})\]")
_NOT_A_SOURCE = ("unknown document", "outside the text")
_TONES: dict[str, Tone] = {
    **dict.fromkeys(("found", "matched"), "good"),
    **dict.fromkeys(("cannot be checked", "not in your list"), "doubt"),
}
Row = Mapping[str, Any]


class Line(NamedTuple):
    """A badge and a caption, with a text below them."""

    tone: Tone = ""
    badge: str = ""
    caption: str = ""
    text: Sequence[Stretch] = ()


@dataclass(frozen=True)
class Library:
    """An item's own documents, and all those of its task by name."""

    own: Sequence[Document] = ()
    named: Mapping[str, Document] = field(default_factory=dict)

    def get(self, name: str | None) -> Document | None:
        return next((each for each in self.own if each.name == name), self.named.get(name or ""))

    def passage(self, name: str | None, start: int | None, end: int | None) -> list[Stretch]:
        document = self.get(name)
        return in_its_place(document, Mark(start, end, "plain")) if document and start is not None and end else []


@dataclass
class Evidence:
    blocks: dict[str, list[Line]] = field(default_factory=lambda: defaultdict(list))
    # What the list of items can be filtered by.
    tags: set[str] = field(default_factory=set)
    in_reply: list[Mark] = field(default_factory=list)

    def marked_reply(self, reply: str) -> list[Stretch]:
        return marked(reply, self.in_reply) if self.in_reply else []


def plain(text: str | None) -> list[Stretch]:
    return [Stretch(text)] if text else []


def evidence_of(
    reply: str, read: str | None, rows: Mapping[str, Sequence[Row]], library: Library, *, is_sampled: bool
) -> Evidence:
    """`rows` are this answer's, by table. `read` is what was read from the reply."""
    found = Evidence()
    # The table has no column for the sample.
    cells = rows.get("field_results", ())
    if cell := next((row for row in cells if row["given"] == read or not is_sampled), None):
        _add_cell(found, cell, library)
    for row in rows.get("quotes", ()):
        _add_quotation(found, row, library)
    for row in {row["citation"]: row for row in rows.get("cited", ())}.values():
        _add_citation(found, row, reply, is_sampled=is_sampled)
    _add_sources(found, rows.get("retrieved", ()), reply, library)
    for row in rows.get("claims", ()):
        caption = row["reason"] or ""
        found.blocks["Claims that their sources do not support"].append(
            Line("bad", row["status"], caption, plain(row["claim"]))
        )
        found.tags.add("unsupported claim")
    grades = rows.get("grades", ())
    for row in grades:
        _add_grade(found, row, names_judge=len({each["grader"] for each in grades}) > 1)
    return found


def expected_passages(value: str, context: str, documents: Sequence[Document], *, search: bool) -> Iterator[Line]:
    """Where the contract has what the review table expects. Without `search`, only the very same text is looked for."""
    passages = json.loads(context).get("passages", ())
    if not passages and len(value) >= _SHORTEST_VALUE and sum(each.text.count(value) for each in documents) == 1:
        passages = [value]
    for passage in passages[:_MOST_PASSAGES]:
        places = [(each, start, start + len(passage)) for each in documents if (start := each.text.find(passage)) >= 0]
        if not places and search and (found := passage_in(passage, documents)).document:
            places = [(found.document, found.start or 0, found.end or 0)]
        for document, start, end in places[:1]:
            caption = _joined(document.name, document.place_of(start))
            yield Line(caption=caption, text=in_its_place(document, Mark(start, end, "plain")))
        if not places and passage != value:
            yield Line(text=plain(passage))
    if passages[_MOST_PASSAGES:]:
        yield Line(caption=f"And {len(passages) - _MOST_PASSAGES} more.")


def _tone(status: str) -> Tone:
    return _TONES.get(status, "bad")


def _joined(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))


def _changes(row: Row) -> str | None:
    return in_words(Difference(**each) for each in row["differences"] or ())


def _add_cell(found: Evidence, cell: Row, library: Library) -> None:
    if not (status := cell["passage_status"]):
        return
    if status != "found" and cell["outcome"] in ("right", "wrong", "invented"):
        found.tags.add(FALSE_QUOTATION)
    tone, lines = _tone(status), found.blocks["The passage given"]
    shown = library.passage(cell["passage_file"], cell["passage_start"], cell["passage_end"])
    caption = _joined(cell["passage_file"], cell["passage_place"], cell["passage_changes"])
    if cell["passage"] != cell["given"] and (status != "found" or not shown or "\n\n" in cell["passage"]):
        lines.append(Line(caption="As the system gave it", text=plain(cell["passage"])))
    lines.append(Line(tone, status, caption or "The contract has no such passage.", shown))


def _add_quotation(found: Evidence, row: Row, library: Library) -> None:
    status, tone = row["status"], _tone(row["status"])
    caption = _joined(row["document"], row["place"], _changes(row))
    found.in_reply.append(Mark(row["answer_start"], row["answer_end"], tone, f"Quotation: {_joined(status, caption)}"))
    shown = library.passage(row["document"], row["document_start"], row["document_end"])
    text = shown or plain(row["original"] or row["quote"])
    found.blocks["Quotations, as the documents have them"].append(
        Line(tone, status, caption or "No document has this:", text)
    )
    found.tags |= {FALSE_QUOTATION} if tone == "bad" else set()


def _add_citation(found: Evidence, row: Row, reply: str, *, is_sampled: bool) -> None:
    tone, pattern = _tone(row["status"]), r"\s+".join(map(re.escape, row["citation"].split()))
    marks = [Mark(*each.span(), tone, f"Citation: {row['status']}") for each in re.finditer(rf"{pattern}(?!\d)", reply)]
    # The table has no column for the sample, so a citation may be another sample's.
    if marks or not is_sampled:
        found.in_reply += marks
        listed = f". Your list has: {row['listed_as']}" if row["listed_as"] and tone != "good" else ""
        found.blocks["Authorities cited"].append(Line(tone, row["status"], row["citation"] + listed))
        if tone == "bad" or row["status"] == "not in your list":
            found.tags.add(FALSE_CITATION if tone == "bad" else "citation not in your list")


def _add_sources(found: Evidence, rows: Sequence[Row], reply: str, library: Library) -> None:
    by_rank = {row["rank"]: row for row in rows}
    for rank, row in by_rank.items():
        status, tone = row["status"], _tone(row["status"])
        relevance = None if row["relevance"] is None else f"relevance {row['relevance']}"
        caption = f"[{rank}] " + _joined(row["document"], row["place"], relevance, _changes(row), row["problem"])
        found.blocks["Sources"].append(Line(tone, status, caption, _source_text(row, library)))
        if tone == "bad":
            found.tags.add(FALSE_CITATION if status in _NOT_A_SOURCE else FALSE_QUOTATION)
    if MOST_SOURCES in by_rank:
        found.blocks["Sources"].append(
            Line(caption=f"Of any sources after the first {MOST_SOURCES}, only false ones are listed.")
        )
    for match in _SOURCE_NUMBER.finditer(reply) if rows else ():
        if cited := by_rank.get(int(match[1])):
            title = f"Source: {_joined(cited['document'], cited['place'], cited['status'])}"
            found.in_reply.append(Mark(*match.span(), _tone(cited["status"]), title))


def _source_text(row: Row, library: Library) -> list[Stretch]:
    document, start, end = library.get(row["document"]), row["source_start"], row["source_end"]
    if document and row["text"] is None and (start is None or (start, end) == (0, len(document.text))):
        return plain(document.text[:_START_OF_DOCUMENT] + " …" * (len(document.text) > _START_OF_DOCUMENT))
    return library.passage(row["document"], start, end) or plain(row["text"])


def _add_grade(found: Evidence, row: Row, *, names_judge: bool) -> None:
    grade, weight, reason = row["grade"], row["weight"], plain(row["reason"])
    caption = _joined(row["criterion"], f"by {row['grader']}" if names_judge else None)
    if row["criterion"] is None:
        found.blocks["The judge's reason"].append(Line(caption=caption, text=reason))
        return
    tone: Tone
    if grade is None:
        tone, badge = "doubt", "not graded"
    elif weight < 0:
        tone, badge = ("bad", f"fault: {grade * weight:g}") if grade else ("good", f"fault avoided (worth {weight:g})")
    else:
        tone, badge = "good" if grade >= 1 else "doubt" if grade else "bad", f"{grade * weight:g} of {weight:g} points"
    found.blocks["The judge's points"].append(Line(tone, badge, caption, reason))
