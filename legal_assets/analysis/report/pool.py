"""The texts of the report's items, stored so that they take little room."""

import json
from typing import NamedTuple

LONGEST_TEXT = 20_000


class Size(NamedTuple):
    lines: int
    texts: int
    bytes: int


class TextPool:
    """Stores each line once and each text once. Prompts repeat across models, and their lines across items.

    A long text first loses its middle, and a document all of its text. `restore` gives them back where there is room.
    """

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.texts: list[str] = []
        self.bytes = 0
        self._line_numbers: dict[str, int] = {}
        self._text_numbers: dict[tuple[str, int], int] = {}
        self._restored: set[int] = set()

    def add(self, text: str | None, longest: int = LONGEST_TEXT) -> int | None:
        if text is None:
            return None
        if (text, longest) not in self._text_numbers:
            self._text_numbers[text, longest] = len(self.texts)
            self.texts.append(self._as_lines(_without_middle(text, longest)))
        return self._text_numbers[text, longest]

    def add_document(self, text: str) -> int | None:
        return self.add(text, 0)

    @property
    def size(self) -> Size:
        return Size(len(self.lines), len(self.texts), self.bytes)

    def go_back(self, size: Size) -> None:
        for values, numbers, count in (
            (self.lines, self._line_numbers, size.lines),
            (self.texts, self._text_numbers, size.texts),
        ):
            while len(values) > count:
                values.pop()
                numbers.popitem()
        self.bytes = size.bytes

    def restore(self, most_bytes: int) -> None:
        """The shortest texts first. The documents come back all together or not at all."""
        for number, text in sorted(self.shortened(documents=False).items(), key=lambda each: len(each[1])):
            if not self._restore({number: text}, most_bytes):
                break
        self._restore(self.shortened(documents=True), most_bytes)

    def shortened(self, *, documents: bool) -> dict[int, str]:
        return {
            number: text
            for (text, longest), number in self._text_numbers.items()
            if len(text) > longest and (longest == 0) == documents and number not in self._restored
        }

    def _restore(self, texts: dict[int, str], most_bytes: int) -> bool:
        before, whole = self.size, {}
        for number, text in texts.items():
            whole[number] = self._as_lines(text)
            if self.bytes > most_bytes:
                self.go_back(before)
                return False
        for number, lines in whole.items():
            self.texts[number] = lines
        self._restored |= whole.keys()
        return True

    def _as_lines(self, text: str) -> str:
        return self._counted([self._line(line) for line in text.split("\n")])

    def _line(self, line: str) -> int:
        if line not in self._line_numbers:
            self._line_numbers[line] = len(self.lines)
            self.lines.append(self._counted(line))
        return self._line_numbers[line]

    def _counted(self, value: object) -> str:
        text = encoded(value)
        self.bytes += len(text.encode()) + 1
        return text


_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def encoded(value: object) -> str:
    # Without a `<`, no reply can end the script element that holds it.
    return _ENCODER.encode(value).replace("<", "\\u003c")


def _without_middle(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    half = longest // 2
    return (
        f"{text[:half]}\n[… {len(text) - 2 * half:,} characters left out of this report …]\n{text[len(text) - half :]}"
    )
