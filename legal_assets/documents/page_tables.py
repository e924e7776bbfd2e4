"""Tables on a page that have empty cells. Read without bars, their values would seem to be in other columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from legal_assets.core.regexes import lazy_regex
from legal_assets.documents.outline import Cell, table_lines
from legal_assets.documents.page_layout import Bands, Box, Phrase, as_text, span

_FEWEST_COLUMNS, _MOST_HEADING_LINES = 3, 4
# Not the number of a clause, a sentence, or the label of a form.
_HEADING = lazy_regex(r"(?!\(|.*[:;,]$|.* \S+ \S+\.$).*(?:[^\W\d_]{2}|\b(?:19|20)\d\d\b)|[A-Z#%]\d?$")

# By their column, the phrases of a row.
_Row = dict[int, list[Box]]


def may_have_table(drawn: Sequence[Box], shapes: Sequence[Box]) -> bool:
    """A quick test on the boxes of the phrases. Without their text, any row may be the headings."""
    return any(_tables(drawn, shapes))


def with_bars(ordered: Sequence[Phrase], shapes: Sequence[Box]) -> str | None:
    """The page's text, with its words in the same order. None if it has no such table."""
    ordered = list(filter(None, ordered))
    parts, done = [], 0
    for start, end, rows in _tables(list(map(span, ordered)), shapes):
        parts += [as_text(ordered[done:start]), *_lines(rows)]
        done = end
    return "\n".join(filter(None, [*parts, as_text(ordered[done:])])) if parts else None


def _lines(rows: Sequence[_Row]) -> Iterator[str]:
    """The first column keeps its line ends, since a line there may be a row of its own."""
    firsts = [as_text([[each] for each in row.get(0, ())]).split("\n") for row in rows]
    cells = [
        [Cell(first[-1], 0), *(Cell(" ".join(each.text for each in row[at]), at) for at in row if at)]
        for first, row in zip(firsts, rows, strict=True)
    ]
    for first, line in zip(firsts, table_lines(cells), strict=True):
        yield from (*first[:-1], line)


def _tables(drawn: Sequence[Box], shapes: Sequence[Box]) -> Iterator[tuple[int, int, list[_Row]]]:
    start, borders = 0, Bands(shapes)
    while start < len(drawn):
        rows = _rows(drawn, start, borders) if _has_neighbour(drawn, start) else []
        count = len({at for row in rows for at in row})
        is_table = count >= _FEWEST_COLUMNS and len(rows) > 1 and _are_headings(rows[0])
        end = start + (sum(len(cell) for row in rows for cell in row.values()) if is_table else 1)
        if is_table and any(0 in row and 1 < len(row) < count for row in rows[1:]):
            yield start, end, rows
        start = end


def _has_neighbour(drawn: Sequence[Box], at: int) -> bool:
    following = drawn[at + 1 : at + 1 + _MOST_HEADING_LINES]
    return any(each.left > drawn[at].right and each.shares_row(drawn[at]) for each in following)


def _are_headings(row: _Row) -> bool:
    texts = [" ".join(each.text for each in cell).strip() for cell in row.values()]
    return not any(texts) or all(map(_HEADING.match, texts))


def _rows(drawn: Sequence[Box], start: int, borders: Bands) -> list[_Row]:
    """The first row sets the columns. The table ends where a phrase is not under exactly one of them."""
    columns: list[Box] = []
    rows: list[_Row] = [{}]
    for index in range(start, len(drawn)):
        phrase = drawn[index]
        cell = _to_borders(phrase, drawn[max(index - 1, 0) : index + 2], borders.near(phrase))
        under = [at for at, column in enumerate(columns) if cell.left < column.right and column.left < cell.right]
        if not columns or (len(rows) == 1 and cell.left >= columns[-1].right and phrase.top < columns[-1].bottom):
            under = [len(columns)]
            columns.append(cell)
        elif len(rows) == 1 and cell.right <= columns[0].left:
            # The first column has no heading.
            under, columns, rows = [0], [cell, *columns], [{at + 1: each for at, each in rows[0].items()}]
        if len(under) != 1 or (index > start and phrase.top > drawn[index - 1].bottom + 6 * phrase.height):
            break
        column = columns[at := under[0]]
        if at < max(rows[-1], default=0):
            if len(columns) < _FEWEST_COLUMNS or phrase.middle < drawn[start].bottom:
                break
            # Each row of a long table without headings would otherwise be followed to the table's end.
            if len(rows) == 1 and not _are_headings(rows[0]):
                break
            rows.append({})
        column.left, column.right = min(column.left, cell.left), max(column.right, cell.right)
        column.bottom = cell.bottom
        rows[-1].setdefault(at, []).append(phrase)
    return rows[:-1] if len(rows[-1]) < 2 else rows


def _to_borders(phrase: Box, neighbours: Sequence[Box], shapes: Sequence[Box]) -> Box:
    """As wide as its cell, where lines or shading show that. A heading and its figures may be aligned differently."""
    middle = phrase.middle
    edges = [edge for each in shapes if each.top < middle < each.bottom for edge in (each.left, each.right)]
    left = max((edge for edge in edges if edge <= phrase.left + 1), default=None)
    right = min((edge for edge in edges if edge >= phrase.right - 1), default=None)
    if left is None or right is None:
        return replace(phrase)
    cell = replace(phrase, left=left + 2, right=right - 2)
    is_shared = any(each is not phrase and each.shares_row(cell) and each.overlaps(cell) for each in neighbours)
    return replace(phrase) if is_shared else cell
