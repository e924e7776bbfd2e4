"""One document's counts under each protocol."""

from collections.abc import Iterable, Sequence
from functools import cache

from legal_assets.scoring.counts import Protocol
from legal_assets.tasks.citations.scoring.fields import (
    FIELDS_OF_TYPE,
    OUTCOMES,
    STRUCTURE,
    field_outcomes,
    structure_outcomes,
    values_given,
)
from legal_assets.tasks.citations.scoring.matching import Pairs, greedy_pairs, maximum_pairs
from legal_assets.tasks.citations.spans.records import TYPES, Annotation, Citation

Counts = dict[str, float]
VERDICTS = ("tp", "fp", "fn")


def count_document(gold: Annotation, predicted: Annotation) -> dict[Protocol, Counts]:
    """`gold` holds scorable types only. Counts of zero are left out."""
    official: Counts = {}
    corrected: Counts = {}
    right, given = _by_span(gold.citations), _by_span(predicted.citations)
    same_span = [(citation, given[span]) for span, citation in right.items() if span in given]
    _add_verdicts(official, "exact", len(same_span), len(right), len(given))
    overlapping = greedy_pairs(gold.citations, predicted.citations)
    _add_verdicts(official, "overlap", len(overlapping), len(gold.citations), len(predicted.citations))

    typed_exact = typed_overlap = 0
    for kind in TYPES:
        its_gold = [each for each in gold.citations if each.type == kind]
        its_predicted = [each for each in predicted.citations if each.type == kind]
        right, given = _by_span(its_gold), _by_span(its_predicted)
        exact = [(citation, given[span]) for span, citation in right.items() if span in given]
        greedy, maximum = greedy_pairs(its_gold, its_predicted), maximum_pairs(its_gold, its_predicted)
        typed_exact, typed_overlap = typed_exact + len(exact), typed_overlap + len(maximum)
        # Officially the gold's type alone decides which fields of two identical spans are compared.
        official_exact = [pair for pair in same_span if pair[0].type == kind]
        official_fields = _field_counts(kind, official_exact, greedy)
        alike = exact == official_exact and maximum == greedy
        official |= official_fields
        corrected |= official_fields if alike else _field_counts(kind, exact, maximum)
        for counts, pairs in ((official, greedy), (corrected, maximum)):
            _add_verdicts(counts, f"{kind}_exact", len(exact), len(right), len(given))
            _add_verdicts(counts, f"{kind}_overlap", len(pairs), len(its_gold), len(its_predicted))
        for field in (*FIELDS_OF_TYPE[kind], *([STRUCTURE] if kind == "law" else [])):
            _add(corrected, field, ("gold",), [values_given(its_gold, field)])
    distinct = (len({each[:3] for each in side.citations}) for side in (gold, predicted))
    _add_verdicts(corrected, "exact", typed_exact, *distinct)
    _add_verdicts(corrected, "overlap", typed_overlap, len(gold.citations), len(predicted.citations))

    # A corrected span includes its type, so also at the ends of a relation.
    for counts, parts in ((official, 2), (corrected, 3)):
        links, guessed = _links(gold, parts), _links(predicted, parts)
        _add_verdicts(counts, "relation", len(links & guessed), len(links), len(guessed))
        _add(counts, "relation", ("gold", "pred"), [len(gold.relations), len(predicted.relations)])
        _add(counts, "total", ("gold", "pred"), [len(gold.citations), len(predicted.citations)])
    return {"official": official, "corrected": corrected}


def _by_span(citations: Sequence[Citation]) -> dict[tuple[int, int], Citation]:
    return {each[:2]: each for each in citations}


def _field_counts(kind: str, exact: Pairs, overlapping: Pairs) -> Counts:
    counts: Counts = {}
    _add(counts, kind, ("pairs",), [len(exact)])
    for field in FIELDS_OF_TYPE[kind]:
        _add(counts, field, OUTCOMES, field_outcomes(exact, field))
        _add(counts, f"{field}_overlap", OUTCOMES, field_outcomes(overlapping, field))
    if kind == "law":
        _add(counts, STRUCTURE, OUTCOMES, structure_outcomes(exact))
    return counts


def _links(annotation: Annotation, parts: int) -> set[tuple[object, object, str]]:
    if not annotation.relations:
        return set()
    places = {each.id: each[:parts] for each in annotation.citations}
    return {
        (places[source], places[target], label)
        for source, target, label in annotation.relations
        if source in places and target in places
    }


def _add_verdicts(counts: Counts, name: str, matched: int, gold: int, predicted: int) -> None:
    _add(counts, name, VERDICTS, (matched, predicted - matched, gold - matched))


def _add(counts: Counts, name: str, parts: tuple[str, ...], values: Iterable[int]) -> None:
    for key, value in zip(_names(name, parts), values, strict=True):
        if value:
            counts[key] = value


@cache
def _names(name: str, parts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{name}_{part}" for part in parts)
