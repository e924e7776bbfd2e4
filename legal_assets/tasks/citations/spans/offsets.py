"""Why spans do not point at the words that they quote."""

from collections.abc import Callable, Iterator, Sequence
from unicodedata import normalize

from legal_assets.tasks.citations.spans.records import Citation

_Slicer = Callable[[int, int], str]


def misplaced(text: str, citations: Sequence[Citation]) -> list[Citation]:
    return [each for each in citations if each.quote is not None and text[each.start : each.end] != each.quote]


def offset_fault(text: str, citations: Sequence[Citation], raw: str = "") -> str | None:
    """The other way of counting that would put the misplaced spans right, if there is one."""
    wrong = [
        each for each in misplaced(text, citations) if each.quote and not _quotes(text[each.start : each.end], each)
    ]
    for cause, sliced in _other_countings(text, raw) if wrong else ():
        explained = sum(_quotes(sliced(each.start, each.end), each) for each in wrong)
        if 2 * explained > len(wrong):
            return cause
    return None


def _quotes(words: str, citation: Citation) -> bool:
    return normalize("NFC", words) == normalize("NFC", citation.quote or "")


def _other_countings(text: str, raw: str) -> Iterator[tuple[str, _Slicer]]:
    yield "the offsets count UTF-16 units, as JavaScript and Java do, not code points", _encoded(text, "utf-16-le", 2)
    yield "the offsets fit the text in Unicode form NFC, but it is decomposed (NFD)", _plain(normalize("NFC", text))
    yield "the offsets fit the text in Unicode form NFD, but it is composed (NFC)", _plain(normalize("NFD", text))
    unix = text.replace("\r\n", "\n")
    yield "the offsets count a line end as one character, but the text has CRLF", _plain(unix)
    yield "the offsets count CRLF line ends, but the text has LF", _plain(unix.replace("\n", "\r\n"))
    yield "the offsets count UTF-8 bytes, not code points", _encoded(text, "utf-8", 1)
    yield "the offsets point into the markup in `raw`, not into `text`", _plain(raw)
    yield "`end` is the last character, but must be the one after it", lambda start, end: text[start : end + 1]
    yield "the offsets count from 1, not from 0", lambda start, end: text[start - 1 : end - 1]


def _plain(text: str) -> _Slicer:
    return lambda start, end: text[start:end]


def _encoded(text: str, encoding: str, width: int) -> _Slicer:
    encoded = text.encode(encoding, "replace")
    return lambda start, end: encoded[start * width : end * width].decode(encoding, "replace")
