"""What the readers share: a text built together with its places, and the layout of a table."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from legal_assets.core.records import Document
from legal_assets.core.regexes import lazy_regex

# Reads a file that lies within another, from its name and bytes.
ReadPart = Callable[[str, bytes], Document]

# What stands in a cell that is merged with the one to its left, or above it.
MERGED_LEFT, MERGED_UP = "←", "↑"

_TYPED_NUMBER = lazy_regex(
    r"\s*(?:(?P<dotted>\d{1,2}(?:\.\d{1,2})+)\.?\s[\s|]*(?=[A-ZÄÖÜ(\"“])|(?P<plain>\d{1,2})\.\s[\s|]*(?=[A-ZÄÖÜ])"
    r"|(?P<named>(?i:article|section|clause|schedule|exhibit|annex|§)\s+(?:\d+(?:\.\d+)*|[IVXL]+|[A-Z]))"
    r"(?=\.?\s*$|[.:]?\s+(?:[-–—]\s+)?[A-ZÄÖÜ])|(?P<chinese>第[零一二三四五六七八九十百\d]+条))"
)
_TYPED_LETTER = lazy_regex(r"\s*\((?P<letter>[a-z])\)\s")
# Where a text has lost its line ends, a clause starts after a wide gap or the end of a sentence.
_MAY_START_CLAUSE = lazy_regex(
    r"""(?<=\S\s\s)(?=\s*\([a-z]\)\s)
    | (?: (?<=\S\s\s) | (?<=[a-z)"”][.:;]\s) | (?<=[\d\]]\s) | (?<=\d\.\s) | (?<=[A-Z]{3}\s) )
      (?= \s* (?: \d{1,2}\.(?:\d{1,2}\.?)*\s+[A-Z"“] | (?:ARTICLE|SECTION|EXHIBIT|SCHEDULE)\s | Section\ \d+\.\d ) )""",
    re.VERBOSE,
)
_IN_CAPITALS = lazy_regex(r"[A-ZÄÖÜ]{4}")
_ENDS_IN_PAGE_NUMBER = lazy_regex(r"(?:\t|\.{4}|…|\. \. )\s*\d{1,3}\s*$")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


class UnreadableError(Exception):
    """Its message completes a sentence that starts with the file's name."""


class Outline:
    """Collects passages. Each starts a new place, or goes on in the last one."""

    def __init__(self, unit: str = "paragraph") -> None:
        self.ocr = False
        self._unit = unit
        self._parts: list[str] = []
        self._places: list[tuple[int, str]] = []
        self._length = self._count = self._last_number = 0
        self._in_clause = False
        # The last clause with a typed number, and the typed letter that is due next in it.
        self._typed, self._next_letter = "", "a"

    def add(self, text: str, place: str | None = None) -> None:
        if place and text.strip() and (not self._places or self._places[-1][1] != place):
            self._places.append((self._length, place))
        self._parts.append(text)
        self._length += len(text)

    def add_paragraph(
        self, text: str, clause: str | None = None, *, is_heading: bool = False, further: Sequence[tuple[str, str]] = ()
    ) -> None:
        """One without a number belongs to the clause before it. Outside of clauses, the paragraphs are counted.

        `further` are the clauses that start within the text, each by its first words.
        """
        self._count += self._unit == "line" or bool(text.strip())
        if text.strip() and (clause or is_heading):
            self._typed, self._in_clause = "", bool(clause)
        is_typed = not clause and not _ENDS_IN_PAGE_NUMBER.search(text[-20:])  # Not an entry in a table of contents.
        parts = _MAY_START_CLAUSE.split(text) if is_typed else [text]
        for index, part in enumerate(parts):
            clause = self._typed_clause(part, is_within_line=index > 0) if is_typed else clause
            self._in_clause |= bool(clause)
            place = clause if self._in_clause else f"{self._unit} {self._count}"
            for words, its_clause in further:
                if (start := part.find(words, 1)) > 0:
                    self.add(part[:start], place)
                    part, place = part[start:], its_clause
            self.add(part + "\n" * (index == len(parts) - 1), place)

    def add_document(self, document: Document, label: str) -> None:
        """A document within this one, whose places are named after `label`."""
        self._places += [(self._length + start, f"{label}, {place}") for start, place in document.places]
        self.ocr |= document.ocr
        self.add(document.text)

    def document(self) -> Document:
        whole = "".join(self._parts)
        lead = len(whole) - len(whole.lstrip())
        places = tuple((max(start - lead, 0), place) for start, place in self._places)
        return Document("", whole.strip(), places, self.ocr)

    def _typed_clause(self, text: str, *, is_within_line: bool) -> str | None:
        if not (found := _TYPED_NUMBER.match(text)):
            lettered = _TYPED_LETTER.match(text)
            return self._lettered(lettered["letter"]) if lettered else None
        # In a text with fixed line ends, a number at the start of a line may be the end of a cross-reference.
        if self._parts and re.search(
            r"(?i)\b(?:sections?|clauses?|in|of|to)\s*$|(?<!;) (?:and|or)\s*$", self._parts[-1][-20:]
        ):
            return None
        if named := found["named"] or found["chinese"]:
            clause = " ".join(named.split())
        else:
            top = int((found["dotted"] or found["plain"]).partition(".")[0])
            step = top - self._last_number
            is_title = bool(_IN_CAPITALS.match(text, found.end()))
            is_in_turn = step in (1, 2) or (step > 0 and is_title)
            is_in_turn |= bool(found["dotted"]) and (step == 0 or not is_within_line)
            if not is_in_turn:
                # It belongs to a list within a clause. With a title, the clause has ended and the next is not known.
                if is_title and self._typed.startswith("clause"):
                    self._typed, self._in_clause = "", False
                return None
            self._last_number, clause = top, f"clause {found['dotted'] or found['plain']}"
        self._typed, self._next_letter = clause, "a"
        return clause

    def _lettered(self, letter: str) -> str | None:
        """A letter out of turn, and (i), may belong to another level. Only the clause above is then sure."""
        if not self._typed or (letter in "ivx" and letter != self._next_letter):
            return None
        if letter != self._next_letter or letter == "i":
            self._next_letter = ""
            return self._typed
        self._next_letter = chr(ord(letter) + 1)
        return f"{self._typed}({letter})"


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    # The first column of the table's grid that it covers, and how many it covers.
    column: int
    span: int = 1


def table_lines(rows: Sequence[Sequence[Cell]], *, nested: bool = False) -> list[str]:
    """A line for each row, in which each value has as many bars before it as the heading of its column."""
    columns = sorted({cell.column for row in rows for cell in row})
    place = {column: index for index, column in enumerate(columns)}
    lines = []
    for row in rows:
        texts = [""] * len(columns)
        for cell in row:
            text = " ".join(cell.text.split()).replace("|", "\\|")
            index = place[cell.column]
            texts[index] = text
            while text and (index := index + 1) < len(columns) and columns[index] < cell.column + cell.span:
                texts[index] = MERGED_LEFT
        if len(row) == 1 and row[0].column == columns[0]:
            texts = texts[:1]
        if not any(texts):
            lines.append("")
        else:
            lines.append(f"({'; '.join(texts)})" if nested and len(texts) > 1 else " | ".join(texts))
    return lines


def raised(text: str) -> str:
    """A superscript number stays one, so that 10⁶ does not become 106."""
    return text.translate(_RAISED) if re.fullmatch(r"\s*[-+−]?\d+\s*", text) else text
