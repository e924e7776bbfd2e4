"""A document's text, with its right, missed and false citations marked."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from legal_assets.tasks.citations.scoring.mistakes import Mistake
from legal_assets.tasks.citations.spans.records import Citation
from legal_assets.tasks.presentation import Piece


def marked_pieces(text: str, gold: Sequence[Citation], mistakes: Sequence[Mistake]) -> list[Piece]:
    """Spans may cross each other, which elements cannot, so the text is cut at every end."""
    wrong = {each.citation[:2] for each in mistakes if each.error == "miss"}
    spans = [(each, "right", f"right: {each.type}") for each in gold if each[:2] not in wrong]
    for error, cause, citation, *_ in mistakes:
        mark = cause if cause == "wrong_type" else error
        spans.append((citation, mark, f"{error}: {citation.type}, {cause}".replace("_", " ")))
    starts, ends = defaultdict(set), defaultdict(set)
    for index, (citation, *_) in enumerate(spans):
        if 0 <= citation.start < min(citation.end, len(text)):
            starts[citation.start].add(index)
            ends[min(citation.end, len(text))].add(index)
    pieces, covering = [], set[int]()
    for start, end in pairwise(sorted({0, len(text), *starts, *ends})):
        covering = (covering | starts[start]) - ends[start]
        marks, titles = (sorted({str(spans[index][part]) for index in covering}) for part in (1, 2))
        pieces.append(Piece(start, text[start:end], " ".join(marks), "; ".join(titles)))
    return pieces
