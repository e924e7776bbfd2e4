"""The quotations in an answer: what stands in quotation marks or in a block quote, and is no term or draft."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.quotes.introductions import Introduction
from legal_assets.scoring.quotes.text import MODALS, NEGATIONS, is_number, words_in

_DOUBLE = lazy_regex(r'["“”„«»「」『』＂]')
_CURLY_CLOSING = lazy_regex("[^“”]*”")
_SINGLE_OPENING = r"(?<![^\s(\[*_:—–])['‘](?!\d\ds?\b(?! \w))(?=[\w\[(.…*$\"“])"
_SINGLE = lazy_regex(rf"(?P<opening>{_SINGLE_OPENING})|(?<=\S)['’](?![^\W_])")
_BLOCK = lazy_regex(r"(?m)(?:^[ \t]*>+[ \t]*(?![—–]|-- )[^\s>].*\n?)+")
# Chat models also use block quotes for remarks of their own.
_REMARK = lazy_regex(
    r"(?i)\W*(?:note|nb|disclaimer|important|warning|caution|tip|summary|answer|bottom line)\b[*_]*[:\]]"
)
_LABEL = lazy_regex(r"[>\s]*(?:\*\*[^*\n]{1,60}(?::\*\*|\*\*:)\s*)?")
_REFERENCE = lazy_regex(r"(?<=[.;])\s*(?:[(\[][^()\[\]\n\d]*\d(?:[^()\[\]\n]|\(\w+\))*[)\]]\.?|[—–] ?[^\n]{1,80})\s*$")
_NAMES_A_TERM = lazy_regex(
    r"(?i)\S?[*_]*\s+(?:means|shall mean|is (?:not )?defined|clauses?|provisions?|doctrine|test|standard)\b"
)
_JSON_MEMBER = lazy_regex(r'(?P<key>(?<=[{,\s])"\w+"\s*:\s*)"(?P<value>(?:[^"\\\n]|\\.)*)"(?=\s*[,}])')
_HOLDS_A_QUOTATION = lazy_regex(r"(?i)quot|excerpt|verbatim|passage|evidence")
_SMALL_WORDS = frozenset(
    {"a", "an", "and", "at", "by", "for", "in", "of", "on", "or", "per", "s", "the", "to", "v", "with"}
)
_LONGEST_TERM, _LONGEST_TERM_IN_CAPITALS = 7, 5


class Quotation(NamedTuple):
    text: str
    # Its characters in the answer, without the marks.
    start: int
    end: int
    # False where the answer leads up to it with a negation.
    is_affirmed: bool


def quotations_in(answer: str) -> list[Quotation]:
    answer = _JSON_MEMBER.sub(_as_prose, answer)
    marked = [span for span in (*_in_double_marks(answer), *_in_single_marks(answer)) if _is_quotation(answer, *span)]
    quotations: list[Quotation] = []
    for start, end in sorted([*marked, *_in_blocks(answer, marked)], key=lambda span: (span[0], -span[1])):
        if not quotations or start >= quotations[-1].end:
            text = re.sub(r"\n[ \t]*>+ ?", "\n", answer[start:end]).strip()
            quotations.append(Quotation(text, start, end, not Introduction(answer, start).denies))
    return quotations


def _as_prose(member: re.Match[str]) -> str:
    """JSON's own marks quote nothing, unless the key says so. Every character keeps its position."""
    value = re.sub(r'(?<![^\s(])\\"', " “", member["value"].replace("\\n", " \n")).replace('\\"', "” ")
    opening, closing = "“”" if _HOLDS_A_QUOTATION.search(member["key"]) else "  "
    return f"{' ' * len(member['key'])}{opening}{value}{closing}"


def _in_double_marks(answer: str) -> Iterator[tuple[int, int]]:
    opened: list[re.Match[str]] = []
    last_start = None
    for mark in _DOUBLE.finditer(answer):
        opens = _opens(answer, mark, opened[-1].group() if opened else "")
        if opens:
            # A quotation of several paragraphs opens each of them, and closes only the last.
            before = answer[opened[-1].end() : mark.start()] if opened else ""
            if before.count("\n", length := len(before.rstrip())) > 1:
                start = opened.pop().end()
                yield start, start + length
            opened.append(mark)
        elif opens is not None and opened:
            last_start = opened.pop().end()
            yield last_start, mark.start()
        elif opens is not None and last_start is not None and "\n" not in answer[last_start : mark.start()]:
            # The quotation began inside another pair of marks, whose closing one was taken for its own.
            yield last_start, mark.start()


def _opens(answer: str, mark: re.Match[str], last_opened: str) -> bool | None:
    """None for a mark that neither opens nor closes."""
    sign = mark.group()
    if (last_opened, sign) in {("„", "“"), ("»", "«")} or sign in "”」』":
        return False
    if sign in "“„«「『":
        return True
    if sign == "»":
        return not last_opened
    if last_opened == "“" and _CURLY_CLOSING.match(answer, mark.end()):
        return None
    before, after = answer[mark.start() - 1 : mark.start()] or " ", answer[mark.end() : mark.end() + 1]
    follows_gap = before.isspace() or before in ("(", "[", last_opened)
    if last_opened:
        return follows_gap and (after.isalnum() or after in ("[", "(", "$", "*"))
    # After a digit it means inches.
    return None if before.isdigit() else follows_gap or bool(after.strip(" \n).,;"))


def _in_single_marks(answer: str) -> Iterator[tuple[int, int]]:
    marks = list(_SINGLE.finditer(answer))
    opened: list[int] = []
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        if mark["opening"]:
            opened.append(mark.end())
        elif opened:
            closes_later = following is not None and not following["opening"]
            # As in 'the parties' rights'.
            is_possessive = closes_later and len(opened) == 1 and answer[mark.start() - 1] in "sS"
            if not is_possessive:
                yield opened.pop(), mark.start()


def _in_blocks(answer: str, marked: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    for block in _BLOCK.finditer(answer):
        label, reference = _LABEL.match(block.group()), _REFERENCE.search(block.group())
        start = block.start() + (label.end() if label else 0)
        end = block.start() + (reference.start() if reference else len(block.group().rstrip()))
        in_marks = sum(max(0, min(last, end) - max(first, start)) for first, last in marked)
        if 2 * in_marks < end - start and not _REMARK.match(block.group()) and _is_quotation(answer, start, end):
            yield start, end


def _is_quotation(answer: str, start: int, end: int) -> bool:
    words, introduction = words_in(answer, start, end), Introduction(answer, start)
    if len(words) < 3 or introduction.disowns:
        return False
    if len(words) > _LONGEST_TERM:
        return True
    is_unspaced = all(len(word.key) == 1 for word in words)
    has_number = any(is_number(word.key) for word in words)
    if is_unspaced or (introduction.names_a_term and not has_number) or _NAMES_A_TERM.match(answer, end):
        return False
    if any(word.key in MODALS or word.key in NEGATIONS for word in words):
        return True
    is_title = not any(answer[word.start].islower() and word.key not in _SMALL_WORDS for word in words)
    # Contracts print whole disclaimers in capitals.
    is_title &= not (len(words) > _LONGEST_TERM_IN_CAPITALS and answer[start:end].isupper())
    return not is_title and (len(words) > 3 or has_number)
