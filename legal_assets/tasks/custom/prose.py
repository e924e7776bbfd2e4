"""Whether a column holds running text, as opposed to names, numbers or categories."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from legal_assets.core.regexes import lazy_regex
from legal_assets.files.tables import Table

# A word of a script with spaces, or about as much of one without.
_WORD = lazy_regex(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\s\u3040-\u30ff\u3400-\u9fff]+")
_LONG_WORDS, _SENTENCE_WORDS = 12, 4


def holds_prose(table: Table, column: str, besides: Collection[str] = ()) -> bool:
    """Whether a fair share of its filled cells are long or are sentences, and repeat nothing in those other columns."""
    rows = [row for row in table.rows if row.cells[column]]
    prose = sum(
        is_prose(text := " ".join(_texts([row.cells[column]])))
        and not any(text in str(row.cells[other]) for other in besides)
        for row in rows
    )
    return 4 * prose > len(rows)


def _texts(cells: Iterable[Any]) -> Iterator[str]:
    for cell in cells:
        yield from [cell] if isinstance(cell, str) else _texts(cell.values() if isinstance(cell, dict) else cell)


def is_prose(text: str) -> bool:
    return len(_WORD.findall(text[:1000])) >= (_SENTENCE_WORDS if text.endswith(tuple(".?!。？！")) else _LONG_WORDS)
