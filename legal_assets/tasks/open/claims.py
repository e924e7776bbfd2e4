"""The scorer whose judge checks each claim of an answer against the sources that it cites."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, NamedTuple

from legal_assets.core.records import Document, Item, Response, Solver
from legal_assets.core.regexes import lazy_regex
from legal_assets.documents import with_documents
from legal_assets.scoring.counts import Array, Totals, share
from legal_assets.scoring.judging.marking import Criterion, Marking
from legal_assets.scoring.quotes import quotations_in
from legal_assets.scoring.sources import UNCHECKED, UNKNOWN_DOCUMENT
from legal_assets.scoring.words import words
from legal_assets.tasks.judge import Judge
from legal_assets.tasks.open import versions
from legal_assets.tasks.open.sources import SourceChecks, SourcedAnswer
from legal_assets.tasks.scorers import Grade, Grades, Scorer

_IS_SUPPORTED = Criterion(
    "The material supports everything that the answer states. The answer is one sentence of a longer reply, so it "
    "need not settle the question. What is true, but is not in the material, is not supported."
)
_NUMBERS = r"\d{1,3}(?:\s*[-–,;]\s*\d{1,3})*"
_MARKER = lazy_regex(rf"(?i)[\[【]\^?(?:(?:source|doc(?:ument)?)s? ?)?({_NUMBERS})[\]】]|\(sources? ({_NUMBERS})\)")
_SENTENCE_END = lazy_regex(rf"""(?:[.!?]["”’)*]*(?: ?(?:{_MARKER.pattern[4:]}))*\s+(?=["“*]*[^\Wa-z\d])|。|\n)""")
_ABBREVIATION = lazy_regex(r"(?:\b[A-Za-z]|\b(?:Inc|Corp|Co|Ltd|No|Art|Sec|Mr|Ms|Mrs|Dr|vs|cf|para|cl)|^\W*\d+)\Z")
_LIST_OF_SOURCES = lazy_regex(r"(?i)\W*(?:sources?|references)\W*(?::|$)|\s*(?:[-*] )?\[\^?\d+\]|\s*#")
_SHORTEST_CLAIM = 4
_SUPPORTED, _UNSUPPORTED, _UNCITED, _UNCHECKED = "supported", "not supported", "cites nothing", "not checked"


class Claim(NamedTuple):
    text: str
    # The ranks of the sources that it cites, from 1.
    cites: tuple[int, ...]


def claims_in(answer: str, source_names: Sequence[str]) -> list[Claim]:
    """A sentence without a citation takes the next one in its paragraph. An answer without any cites every source."""
    claims: list[Claim] = []
    for paragraph in re.split(r"\n\s*\n|\n(?=\s*(?:[-*•#\[]|\d+[.)] ))", answer):
        following: tuple[int, ...] = ()
        backwards = []
        for sentence in reversed(list(_sentences(paragraph))):
            if not _LIST_OF_SOURCES.match(sentence):
                following = _cited(sentence, source_names) or following
                backwards.append(Claim(sentence, following))
        claims += reversed(backwards)
    if not any(claim.cites for claim in claims):
        claims = [Claim(claim.text, tuple(range(1, len(source_names) + 1))) for claim in claims]
    stated = [claim for claim in claims if not claim.text.endswith(("?", ":"))]
    return [claim for claim in stated if len(words(claim.text)) >= _SHORTEST_CLAIM] or stated


def _sentences(paragraph: str) -> Iterator[str]:
    start, quoted = 0, quotations_in(paragraph)
    for end in _SENTENCE_END.finditer(paragraph):
        is_quoted = any(each.start <= end.start() < each.end - 1 for each in quoted)
        is_wrapped = end.group() == "\n" and paragraph[end.end() : end.end() + 1].islower()
        is_abbreviation = end.group().rstrip() == "." and _ABBREVIATION.search(paragraph[start : end.start()])
        if not (is_quoted or is_wrapped or is_abbreviation):
            yield from filter(None, [paragraph[start : end.end()].strip()])
            start = end.end()
    yield from filter(None, [paragraph[start:].strip()])


def _cited(sentence: str, source_names: Sequence[str]) -> tuple[int, ...]:
    ranks: list[int] = []
    for marker in _MARKER.finditer(sentence):
        for first, last in re.findall(r"(\d+)(?:\s*[-–]\s*(\d+))?", marker[1] or marker[2]):
            ranks += range(int(first), int(last or first) + 1)
    # A short id, such as 30, would be found in any sentence.
    named = (
        rank for rank, name in enumerate(source_names, 1) if len(name) > 5 and name.casefold() in sentence.casefold()
    )
    return tuple(dict.fromkeys(ranks or named))


class Claims(Scorer):
    name = "claims"
    version = versions.CLAIMS.value

    def __init__(self, checks: SourceChecks) -> None:
        self._answer = checks.answer

    def grade(self, item: Item, response: Response) -> Solver[Sequence[Grade]]:
        """A claim without a readable verdict is counted as not checked, and its answer keeps its score."""
        answer, grades = self._answer(item, response), []
        for number, claim in enumerate(_claims(answer), 1):
            if cited := _cited_texts(answer, claim):
                marking = Marking(item.question, "", (_IS_SUPPORTED,), with_documents(cited))
                (verdict,) = yield from Judge(lambda _, marking=marking: marking).grade(item, Response(claim.text))  # type: ignore[misc]
                if verdict.value is not None:
                    grades.append(replace(verdict, criterion=_label(number, claim), weight=None))
        return grades

    def counts(self, item: Item, response: Response, grades: Grades) -> Mapping[str, float]:
        if not (statuses := [row["status"] for _, row in self.details(item, response, grades)]):
            return {}
        supported, unsupported = statuses.count(_SUPPORTED), statuses.count(_UNSUPPORTED)
        return {
            "claims_unsupported_count": unsupported,
            "claims_unchecked_count": len(statuses) - supported - unsupported,
            **({"claims_supported": supported} if supported or unsupported else {}),
        }

    def metrics(self, totals: Totals) -> Mapping[str, Array]:
        found = (
            {"claims_unchecked_count": totals["claims_unchecked_count"]} if "claims_unchecked_count" in totals else {}
        )
        if "claims_supported" in totals:
            supported, unsupported = totals["claims_supported"], totals["claims_unsupported_count"]
            found |= share("claims_supported", supported, supported + unsupported)
            found |= {"claims_unsupported_count": unsupported}
        return found

    def details(self, item: Item, response: Response, grades: Grades) -> Iterator[tuple[str, dict[str, Any]]]:
        answer = self._answer(item, response)
        for number, claim in enumerate(_claims(answer), 1):
            status, reason = _verdict(
                answer, claim, [each for each in grades.own if each.criterion == _label(number, claim)]
            )
            yield (
                "claims",
                {"number": number, "claim": claim.text, "cites": claim.cites, "status": status, "reason": reason},
            )


def _claims(answer: SourcedAnswer) -> list[Claim]:
    return claims_in(answer.text, [each.name for each in answer.sources]) if answer.sources else []


def _label(number: int, claim: Claim) -> str:
    return f"Claim {number}: {claim.text}"


def _cited_texts(answer: SourcedAnswer, claim: Claim) -> list[Document]:
    cited = (source for rank, source in enumerate(answer.sources, 1) if rank in claim.cites)
    return [Document(each.name, text) for each in cited if (text := answer.evidence(each))]


def _verdict(answer: SourcedAnswer, claim: Claim, grades: Sequence[Grade]) -> tuple[str, str | None]:
    if grades:
        status = _SUPPORTED if fmean(each.value or 0 for each in grades) > 0.5 else _UNSUPPORTED
        return status, next(each.reason for each in grades if bool(each.value) == (status == _SUPPORTED))
    if not claim.cites:
        return _UNCITED, None
    if _cited_texts(answer, claim):
        return _UNCHECKED, "The judge gave no readable verdict, or the sources are longer than its context."
    statuses = {each.status for rank, each in enumerate(answer.sources, 1) if rank in claim.cites}
    if not answer.has_corpus and statuses & {UNCHECKED, UNKNOWN_DOCUMENT}:
        return _UNCHECKED, "The task does not have the text of its source."
    return _UNSUPPORTED, "The source that it cites does not exist."
