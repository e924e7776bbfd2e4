"""The misses and false alarms of one document, each with its likely cause."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from legal_assets.tasks.citations.spans.records import Citation

Side = Literal["miss", "false_alarm"]


class Mistake(NamedTuple):
    error: Side
    # boundary, wrong_type, not_found, spurious, invented or extractor_failed
    cause: str
    citation: Citation
    # The citation of the other side that overlaps it, if one does.
    counterpart: Citation | None = None
    # False where only the type is wrong, which the official exact score does not look at.
    official: bool = True


def is_invented(citation: Citation) -> bool:
    return citation.fields.get("invented") is True


def find_mistakes(gold: Sequence[Citation], predicted: Sequence[Citation], *, failed: bool = False) -> list[Mistake]:
    """One for each distinct span that the other side lacks or gives another type: first the misses."""
    return [
        *_unmatched("miss", gold, predicted, "extractor_failed" if failed else "not_found"),
        *_unmatched("false_alarm", predicted, gold, "spurious"),
    ]


def _unmatched(error: Side, ours: Sequence[Citation], theirs: Sequence[Citation], alone: str) -> Iterator[Mistake]:
    their_spans, their_types = {each[:2]: each for each in theirs}, {each[:3] for each in theirs}
    for (start, end), citation in {each[:2]: each for each in ours}.items():
        if citation[:3] in their_types:
            continue
        if twin := their_spans.get((start, end)):
            yield Mistake(error, "wrong_type", citation, twin, official=False)
        elif near := [
            each for (its_start, its_end), each in their_spans.items() if its_start < end and start < its_end
        ]:
            alike = next((each for each in near if each.type == citation.type), None)
            yield Mistake(error, "boundary" if alike else "wrong_type", citation, alike or near[0])
        else:
            yield Mistake(error, "invented" if is_invented(citation) else alone, citation)
