"""An answer's quotations and sources against the documents, and where a wrong answer went wrong."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from legal_assets.core.records import Document, Item, Response
from legal_assets.scoring.counts import Array, Totals, share
from legal_assets.scoring.numerals import with_figures
from legal_assets.scoring.quotes import Lookup, Quotation, QuoteStatus, look_up, quotations_in
from legal_assets.scoring.reasoning import without_reasoning
from legal_assets.scoring.sources import Located, likely_holders
from legal_assets.scoring.words import holds, words
from legal_assets.tasks.custom.turns import MESSAGES
from legal_assets.tasks.open import versions
from legal_assets.tasks.open.outcomes import LEAST_RIGHT_GRADE
from legal_assets.tasks.retrieval.task import (
    NO_SOURCES,
    PASSAGES,
    covered,
    located,
    passage_counts,
    source_counts,
    source_metrics,
    source_rows,
)
from legal_assets.tasks.scorers import Grades, Scorer

# The key of a task's settings that says that its documents are all that a system can search.
HAS_CORPUS = "has_corpus"
# What `quotes.document` calls the text that a row gives in a cell.
_CONTEXT = "(context)"
# In words. A longer reference can be rightly put in other words, so only a judge can compare with it.
_LONGEST_VALUE = 8
# Of the corpus, for a quotation in a reply that lists no sources.
_MOST_SEARCHED = 100
_CAUSES = ("retrieval", "reading")


@dataclass(frozen=True)
class SourcedAnswer:
    item: Item
    response: Response
    has_corpus: bool

    @cached_property
    def text(self) -> str:
        return without_reasoning(self.response.output).strip()

    @cached_property
    def sources(self) -> list[Located]:
        return located(self.item, self.response)

    def evidence(self, source: Located) -> str:
        """A system's own text for a source stands only where no document of the task could refute it."""
        if source.document and source.spans:
            return source.document.text[source.spans[0].start : source.spans[0].end]
        return "" if source.document or self.has_corpus else source.own_text or ""

    @cached_property
    def quotes(self) -> list[tuple[Quotation, Lookup]] | None:
        """None where there is nothing to look them up in."""
        named = (each.document or Document(each.name, self.evidence(each)) for each in self.sources)
        documents = [each for each in dict.fromkeys([*self.item.documents, *named]) if each.text]
        if not documents and not self.has_corpus:
            return None
        documents.append(Document(_CONTEXT, self.item.context.get("context", "")))
        turns = (text for role, text in self.item.context.get(MESSAGES, ()) if role != "assistant")
        asked = [Document("", text) for text in (self.item.question, *turns)]
        checked = ((quotation, self._look_up(quotation, documents)) for quotation in quotations_in(self.text))
        # Words that the answer repeats from the question are not put forward as a document's.
        return [
            (quotation, lookup)
            for quotation, lookup in checked
            if lookup.status is QuoteStatus.FOUND or look_up(quotation.text, asked).status is not QuoteStatus.FOUND
        ]

    def _look_up(self, quotation: Quotation, documents: Sequence[Document]) -> Lookup:
        """A reply that lists no sources may have quoted any document of the corpus."""
        is_open = self.has_corpus and self.response.sources is None and not self.item.documents
        others = likely_holders(quotation.text, self.item.corpus.documents)[:_MOST_SEARCHED] if is_open else []
        return look_up(quotation.text, [*documents, *others], is_affirmed=quotation.is_affirmed)

    def cause(self, grade: float | None) -> str:
        if (is_wrong := self._is_wrong(grade)) is None:
            return "not graded"
        if not is_wrong:
            return "not wrong"
        if self.response.sources is None or (self.sources and all(each.problem for each in self.sources)):
            return "unknown"
        has_all = covered(self.item, self.sources).passages_found == len(self.item.context[PASSAGES])
        # A chunk can hold most of a passage, and still end before the words that answer the question.
        lacks_value = self._value and not any(_states(self.evidence(each), self._value) for each in self.sources)
        return "reading" if has_all and not lacks_value else "retrieval"

    def _is_wrong(self, grade: float | None) -> bool | None:
        if grade is not None:
            return grade < LEAST_RIGHT_GRADE
        return not _states(self.text, self._value) if self._value else None

    @cached_property
    def _value(self) -> str | None:
        """The reference, if it is short and taken from a gold passage. Only such a one can decide without a judge."""
        reference, gold = self.item.answer, (passage[0] for passage in self.item.context[PASSAGES])
        passages = (self.item.corpus.named(name)[0].text[start:end] for name, start, end in gold)
        is_short = 0 < len(words(reference)) <= _LONGEST_VALUE and words(reference)[0] not in ("yes", "no")
        return reference if is_short and any(_states(each, reference) for each in passages) else None


def _states(text: str, value: str) -> bool:
    """`thirty (30) days`, `thirty days` and `30 days` are one value."""
    return holds(text, value) or holds(*(with_figures(" ".join(each.casefold().split())) for each in (text, value)))


class SourceChecks(Scorer):
    name = "sources"
    version = versions.SOURCES.value

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._has_corpus = bool(settings.get(HAS_CORPUS))
        self._last: SourcedAnswer | None = None

    def answer(self, item: Item, response: Response) -> SourcedAnswer:
        """An answer is looked at once for each protocol, and once more for its rows."""
        if not (self._last and self._last.item is item and self._last.response is response):
            self._last = SourcedAnswer(item, response, self._has_corpus)
        return self._last

    def counts(self, item: Item, response: Response, grades: Grades) -> Mapping[str, float]:
        answer, counts = self.answer(item, response), dict[str, float]()
        if answer.quotes is not None:
            statuses = [lookup.status for _, lookup in answer.quotes]
            counts |= {
                "quotes_count": len(statuses),
                "quotes_altered_count": statuses.count(QuoteStatus.ALTERED),
                "quotes_not_found_count": statuses.count(QuoteStatus.NOT_FOUND),
                "quotes_checked_in": 1,
                "misquoting": any(status is not QuoteStatus.FOUND for status in statuses),
            }
            counts |= {"quotes_found": statuses.count(QuoteStatus.FOUND)} if statuses else {}
        if response.sources is not None and item.corpus.documents:
            counts |= source_counts(answer.sources)
            if PASSAGES in item.context:
                counts |= passage_counts(item, answer.sources)
                if (cause := answer.cause(grades.overall)) in (*_CAUSES, "not wrong"):
                    counts |= {"with_cause": 1, f"wrong_in_{cause}": 1} if cause in _CAUSES else {"with_cause": 1}
        return {name: float(count) for name, count in counts.items()}

    def metrics(self, totals: Totals) -> Mapping[str, Array]:
        """Where nothing was checked there is no metric, so that a gate cannot pass on it."""
        found = source_metrics(totals)
        if "quotes_checked_in" in totals:
            found |= {name: totals[name] for name in ("quotes_count", "quotes_altered_count", "quotes_not_found_count")}
            found |= share("answers_misquoting", totals["misquoting"], totals["quotes_checked_in"])
        if "quotes_found" in totals:
            found |= share("quotes_found", totals["quotes_found"], totals["quotes_count"])
        for cause in _CAUSES if "with_cause" in totals else ():
            found |= share(f"wrong_in_{cause}", totals[f"wrong_in_{cause}"], totals["with_cause"])
        return found

    def details(self, item: Item, response: Response, grades: Grades) -> Iterator[tuple[str, dict[str, Any]]]:
        answer = self.answer(item, response)
        yield from source_rows(item, answer.sources)
        offset = max(response.output.rfind(answer.text), 0)
        for quotation, lookup in answer.quotes or ():
            row: dict[str, Any] = {"quote": quotation.text, "status": lookup.status.value, "place": lookup.place}
            in_answer = {"answer_start": offset + quotation.start, "answer_end": offset + quotation.end}
            yield "quotes", row | in_answer | _in_document(item, lookup)
        if PASSAGES in item.context:
            found = None if response.sources is None else covered(item, answer.sources).passages_found
            row = {"cause": answer.cause(grades.overall), "grade": grades.overall}
            yield "causes", row | {"passages": len(item.context[PASSAGES]), "passages_found": found}
        if response.sources is None and (PASSAGES in item.context or (self._has_corpus and not item.documents)):
            yield "retrieved", {"problem": NO_SOURCES}


def _in_document(item: Item, lookup: Lookup) -> dict[str, Any]:
    if lookup.document is None:
        return {}
    is_stored = lookup.document in item.corpus.named(lookup.document.name)
    return {
        "document": lookup.document.name,
        "original": lookup.document.text[lookup.start : lookup.end],
        "differences": [each._asdict() for each in lookup.differences],
        **({"document_start": lookup.start, "document_end": lookup.end} if is_stored else {}),
    }
