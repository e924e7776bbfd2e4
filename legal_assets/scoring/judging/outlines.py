"""A rubric's lines as a tree, by their indentation, their list markers and their headings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from legal_assets.core.regexes import lazy_regex

_MARKER = lazy_regex(
    r"(?P<hashes>#{1,6})\s+|(?P<bullet>[-*–◦▪○]\s+|•\s*)|(?P<dotted>\d{1,2}(?:\.\d{1,2})+)\.?\s+(?=[A-ZÄÖÜ][a-zäöü])"
    r"|(?P<opening>\()?(?P<ordinal>\d{1,2}|[ivx]{2,4}|[IVX]{2,4}|[A-Za-z])(?P<closing>[.)]\s+|、)"
)
# These divide a rubric, and add nothing to the criteria under them.
_SECTION = lazy_regex(
    r"(?:(?P<merits>(?:affirmative|positive) (?:points|criteria)|rubric|criteria)"
    r"|(?P<faults>negative (?:points|criteria)|penalties|deductions|abzüge|punktabzüge|扣分项)"
    r"|structure|style|substance)\s*[:：]?(?:\s*(?:n/?a|none|not applicable)\.?)?",
    re.IGNORECASE,
)
# "Question 1 (3 points)" asks for nothing, so it is a heading even with no colon.
_NUMBERED_PART = lazy_regex(
    r"(?i:question|part|task|issue|aufgabe|frage|teil) (?:\d{1,2}[a-z]?|[A-Z]|[IVX]+)\s*(?:[(\[]\d[^()]*[)\]])?"
)
_PLAIN, _HEADING, _PART = "plain", "heading", "part"


@dataclass
class Line:
    number: int
    indent: int
    # Without its list marker.
    text: str
    # Lines of one list have the same style, such as `(a)`. A line with no marker is plain, a heading or a part.
    style: str = _PLAIN
    ordinal: str = ""
    # `merits` or `faults` for such a part of the rubric, and `other` for a section that can be in either.
    section: str | None = None
    is_heading: bool = False
    children: list["Line"] = field(default_factory=list)

    @property
    def is_marked(self) -> bool:
        return self.style not in (_PLAIN, _HEADING, _PART)

    def descendants(self) -> Iterator["Line"]:
        for child in self.children:
            yield child
            yield from child.descendants()


def without_marker(text: str) -> str:
    return text[marker.end() :] if (marker := _MARKER.match(text)) else text


def outline(numbered: Iterable[tuple[int, str]]) -> Line:
    """The root, which has no text. The lines must not be blank."""
    path = [Line(0, -1, "")]
    for number, text in numbered:
        line = _line(number, text, path)
        del path[_depth(line, path) :]
        path[-1].children.append(line)
        path.append(line)
    return path[0]


def _line(number: int, written: str, path: list[Line]) -> Line:
    text = written.strip()
    indent = len(written[: written.index(text)].expandtabs(4))
    marker = _MARKER.match(text)
    line = Line(number, indent, without_marker(text))
    bare = " ".join(line.text.split()).strip("*# ")
    if section := _SECTION.fullmatch(bare):
        line.section = section.lastgroup or "other"
    is_bold = re.fullmatch(r"\*\*[^*]+\*\*:?", line.text)
    is_marked_so = is_bold or (marker and marker["hashes"]) or bare.endswith((":", "："))
    line.is_heading = bool(section or is_marked_so or _NUMBERED_PART.fullmatch(bare))
    if not marker:
        line.style = _PART if line.section in ("merits", "faults") else _HEADING if line.is_heading else _PLAIN
    elif ordinal := marker["ordinal"]:
        line.ordinal = ordinal
        line.style = f"{marker['opening'] or ''}{_first_ordinal(line, path)}{marker['closing'].strip()}"
    else:
        line.style = re.sub(r"\d+", "1", marker[marker.lastgroup or 0].strip())
    return line


def _first_ordinal(line: Line, path: list[Line]) -> str:
    """`i` is a letter where it follows an `h`, and else a Roman numeral."""
    if line.ordinal.isdigit():
        return "1"
    is_letter = any(_follows(line, other) and line.indent <= other.indent for other in path)
    first = "i" if set(line.ordinal.lower()) <= set("ivx") and not is_letter else "a"
    return first.upper() if line.ordinal.isupper() else first


def _follows(line: Line, other: Line) -> bool:
    if line.ordinal.isdigit() and other.ordinal.isdigit():
        return int(line.ordinal) == int(other.ordinal) + 1
    return len(line.ordinal) == len(other.ordinal) == 1 and ord(line.ordinal) == ord(other.ordinal) + 1


def _depth(line: Line, path: list[Line]) -> int:
    """How many of the open lines it stands under, the root included."""
    for depth, other in reversed(list(enumerate(path))[1:]):
        is_sibling = other.style == line.style and (other.indent == line.indent or _follows(line, other))
        if is_sibling and path[depth - 1].indent <= line.indent:
            return depth
    return next(depth for depth in range(len(path), 0, -1) if _holds(path[depth - 1], line))


def _holds(parent: Line, line: Line) -> bool:
    if parent.indent != line.indent:
        return parent.indent < line.indent
    if line.style == _PART or (line.style.startswith("#") and not parent.style.startswith("#")):
        return False
    if not parent.children:
        return parent.is_heading or line.is_marked
    first = parent.children[0]
    # With nothing to set it apart, a line belongs to a heading only if it looks like the first line under that.
    return first.indent == line.indent and first.style == line.style
