"""What the answer column of a choice table means: letters, indexes from 0 or from 1, or the options' text."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from legal_assets.scoring.words import as_read
from legal_assets.tasks.custom.definition import AnswerFormat

_LETTER = re.compile(r"(?:(?:option|choice|answer):? )?[(\[]?([a-z]{1,2})(?:[.):\]、]+ ?(.*))?")
_INDEX = re.compile(r"(\d{1,4})(?:[.,]0+)?")


@dataclass(frozen=True, slots=True)
class Given:
    answer: str
    options: tuple[str, ...]
    letters: tuple[str, ...]


class AmbiguousAnswerError(Exception):
    def __init__(self, row: int, meanings: Mapping[AnswerFormat, int]) -> None:
        self.row, self.meanings = row, meanings


def _by_letter(given: Given) -> int | None:
    found = _LETTER.fullmatch(as_read(given.answer))
    if not found or found[1].upper() not in given.letters:
        return None
    index = given.letters.index(found[1].upper())
    return index if not found[2] or found[2] == as_read(given.options[index]) else None


def _by_index(first: int) -> Callable[[Given], int | None]:
    def read(given: Given) -> int | None:
        found = _INDEX.fullmatch(as_read(given.answer))
        return int(found[1]) - first if found and 0 <= int(found[1]) - first < len(given.options) else None

    return read


def _by_text(given: Given) -> int | None:
    if given.answer in given.options:
        return given.options.index(given.answer)
    options = [as_read(option) for option in given.options]
    return options.index(answer) if (answer := as_read(given.answer)) in options else None


_READERS: Mapping[AnswerFormat, Callable[[Given], int | None]] = {
    "letter": _by_letter,
    "index0": _by_index(0),
    "index1": _by_index(1),
    "text": _by_text,
}


def right_indexes(rows: Sequence[Given], answer_format: AnswerFormat | None) -> list[int | None]:
    """Each row's right option, or None where its answer names none.

    With no format set, the whole column decides. A format is ruled out by another that explains all of its rows and
    more. Those that are left may share the rows between them, but must never disagree on one.
    """
    if answer_format:
        return list(map(_READERS[answer_format], rows))
    readings = {name: list(map(read, rows)) for name, read in _READERS.items()}
    explained = {
        name: {row for row, index in enumerate(reading) if index is not None} for name, reading in readings.items()
    }
    live = [name for name in readings if not any(explained[name] < other for other in explained.values())]
    # A stray number among letters is more likely a slip than an index.
    if 2 * len(explained["index0"] | explained["index1"]) < len(rows):
        live = [name for name in live if not name.startswith("index")]
    indexes = []
    for row in range(len(rows)):
        meanings = {name: index for name in live if (index := readings[name][row]) is not None}
        if len(set(meanings.values())) > 1:
            raise AmbiguousAnswerError(row, meanings)
        indexes.append(next(iter(meanings.values()), None))
    return indexes
