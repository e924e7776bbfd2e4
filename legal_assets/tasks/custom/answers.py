"""What the answer column of a choice table means: letters, indexes from 0 or from 1, or the options' text."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from legal_assets.core.records import Item
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.letters import option_letters
from legal_assets.scoring.words import as_read
from legal_assets.tasks.custom.definition import AnswerFormat
from legal_assets.tasks.custom.options import RowError, parsed_list

_LETTER = lazy_regex(r"(?:(?:option|choice|answer):? |(?:选项|答案):? ?)?[(\[]?([a-z]{1,2})(?:[.):\]、]+ ?(.*))?")
_INDEX = lazy_regex(r"(\d{1,4})(?:[.,]0+)?")
_LEAD = lazy_regex(r"^(?:(?:options?|choices?|answers?)\b|选项|(?:正确)?答案)[:是为]?", re.IGNORECASE)
_BETWEEN = lazy_regex(r"(?:[\s,;|、&+()\[\]{}。]|\.(?!\d)|\b(?:and|und|et)\b|和|与|选项)+")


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


def written_answer(indexes: Sequence[int], option_count: int) -> str:
    """`B`, or `ABD` for several. Past `Z`, where `AB` is one option, commas part the letters."""
    letters = option_letters(option_count)
    return ("," if len(letters[-1]) > 1 else "").join(letters[index] for index in sorted(set(indexes)))


def right_letters(item: Item) -> list[str]:
    return item.answer.split(",") if len(option_letters(len(item.options))[-1]) > 1 else list(item.answer)


def right_texts(item: Item) -> list[str]:
    if not item.options:
        return [item.answer]
    return [item.options[option_letters(len(item.options)).index(letter)] for letter in right_letters(item)]


def right_options(rows: Sequence[Given], answer_format: AnswerFormat | None) -> list[tuple[int, ...]]:
    """Each row's right options. None for a row in which some part of the answer names no option."""
    parts = [(row, part) for row, given in enumerate(rows) for part in _parts(given, answer_format)]
    try:
        indexes = _right_indexes([part for _, part in parts], answer_format)
    except AmbiguousAnswerError as error:
        raise AmbiguousAnswerError(parts[error.row][0], error.meanings) from None
    found: list[list[int | None]] = [[] for _ in rows]
    for (row, _), index in zip(parts, indexes, strict=True):
        found[row].append(index)
    return [() if None in each else tuple(sorted({i for i in each if i is not None})) for each in found]


def _parts(given: Given, answer_format: AnswerFormat | None) -> list[Given]:
    """The answer itself if it names one option, else its pieces: those of `A, C`, `AC`, `[0, 2]` or `Dogs; Cats`."""
    readers = [_READERS[answer_format]] if answer_format else _READERS.values()
    for texts in _ways_to_part(given.answer):
        parts = [replace(given, answer=text) for text in texts]
        if parts and all(any(read(part) is not None for read in readers) for part in parts):
            return parts
    return [given]


def _ways_to_part(answer: str) -> Iterator[list[str]]:
    yield [answer]
    with suppress(RowError):
        if isinstance(entries := parsed_list(answer), list):
            # Published keys hold stray punctuation as entries of their own.
            answer = "\n".join(str(each) for each in entries if any(map(str.isalnum, str(each))))
    for separator in "\n|;；,，、":
        yield [part.strip() for part in answer.split(separator) if part.strip()]
    yield marks_of(answer)


def marks_of(answer: str) -> list[str]:
    """The letters or numbers of `选项AC` or `1 and 3`. A word such as `bad` is no run of letters."""
    marks = []
    for piece in filter(None, _BETWEEN.split(_LEAD.sub("", unicodedata.normalize("NFKC", answer)))):
        is_run = piece.isascii() and piece.isalpha() and len(set(piece)) == len(piece)
        marks += list(piece) if is_run and (piece.isupper() or piece == "".join(sorted(piece.lower()))) else [piece]
    return marks


def _right_indexes(rows: Sequence[Given], answer_format: AnswerFormat | None) -> list[int | None]:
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
