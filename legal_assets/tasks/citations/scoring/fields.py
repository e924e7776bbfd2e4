"""Whether paired citations agree on book, number, court, file number and structure."""

from collections.abc import Mapping, Sequence
from typing import Any

from legal_assets.core.regexes import lazy_regex
from legal_assets.tasks.citations.scoring.matching import Pairs
from legal_assets.tasks.citations.spans.records import Citation

FIELDS_OF_TYPE = {"law": ("book", "number"), "case": ("court", "file_number")}
STRUCTURE = "structure"
OUTCOMES = ("correct", "incorrect", "gold_only", "pred_only")

_BENCH = lazy_regex(r"\s+\d+\.\s*(?:(?:zivil|straf|familien|revisions|kartell)?senat|kammer)$")


def field_outcomes(pairs: Pairs, field: str) -> list[int]:
    """How many of the pairs have each of the `OUTCOMES`."""
    tallies = [0, 0, 0, 0]
    for gold, predicted in pairs:
        right, given = gold.fields.get(field), predicted.fields.get(field)
        if right == given:
            tallies[0] += bool(right and str(right).strip())
            continue
        right, given = _normalized(right, field), _normalized(given, field)
        if right or given:
            tallies[0 if right == given else 2 if not given else 1 if right else 3] += 1
    return tallies


def structure_outcomes(pairs: Pairs) -> list[int]:
    """The same for each key of the structure, such as `absatz`."""
    tallies = [0, 0, 0, 0]
    for gold, predicted in pairs:
        right, given = _structure(gold), _structure(predicted)
        for key, value in right.items():
            if given.get(key) is None:
                tallies[2] += 1
            else:
                tallies[str(value).strip().lower() != str(given[key]).strip().lower()] += 1
        if given:
            tallies[3] += len(given.keys() - right.keys())
    return tallies


def values_given(citations: Sequence[Citation], field: str) -> int:
    if field == STRUCTURE:
        return sum(len(_structure(each)) for each in citations)
    return sum(1 for each in citations if (value := each.fields.get(field)) and str(value).strip())


def _normalized(value: object, field: str) -> str:
    text = str(value).strip().lower() if value else ""
    return _BENCH.sub("", text) if field == "court" else text


def _structure(citation: Citation) -> Mapping[str, Any]:
    structure = citation.fields.get(STRUCTURE)
    return structure if isinstance(structure, dict) else {}
