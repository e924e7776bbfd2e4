"""Options that are written into a question's text, or into a prompt that all questions share."""

import re
from string import ascii_uppercase

from legal_assets.core.regexes import lazy_regex
from legal_assets.tasks.custom.options import with_blank_shown

# What may stand before an option's letter, strictest first.
_BOUNDARIES = (r"(?:^|(?<=\n))[ \t\u3000]*", r"(?<![^\s,;，；。？?：:])", r"(?<![A-Za-z0-9])")
_CLOSING = lazy_regex(r"\s(?:answer|antwort|答案)\s*[:：]?\s*$", re.IGNORECASE)
_PROMPT_OPTION = lazy_regex(r"^(?:Option )?\(?([A-Z])[:.)] *(\S.*?)\s*$", re.MULTILINE)


def split_question(text: str) -> tuple[str, list[str]]:
    """The stem and the options of `Who pays? A: the tenant B: the landlord`. No options if it lists none.

    A stem may name "company A" too, so the longest run of letters wins, and then the one that is set off best.
    """
    text = _CLOSING.sub("", text)
    runs = (
        (first[1] != "、" or boundary == _BOUNDARIES[0], *_run_from(text, first, boundary))
        for boundary in _BOUNDARIES
        for first in reversed(list(re.finditer(_mark(boundary, "A", "、)）"), text))[-20:])
    )
    # Within a line, `A、B` more often names two parties than it opens an option.
    found = [run for run in runs if run[2]]
    return max(found, key=lambda run: (run[0], len(run[2])))[1:] if found else _unsigned_lines(text)


def _unsigned_lines(text: str) -> tuple[str, list[str]]:
    """Three or more last lines that open with A, B, C and only a space."""
    lines = text.strip().split("\n")
    marks = [re.fullmatch(r"([A-Z])[ \u3000]+(\S.*)", line.strip()) for line in lines]
    count = ascii_uppercase.index(marks[-1][1]) + 1 if marks[-1] else 0
    last = list(filter(None, marks[-count:]))
    if 2 < count < len(lines) and "".join(mark[1] for mark in last) == ascii_uppercase[:count]:
        return "\n".join(lines[:-count]).strip(), [mark[2] for mark in last]
    return text, []


def _mark(boundary: str, letter: str, signs: str) -> str:
    return rf"{boundary}[(（]?[{letter}{chr(ord(letter) + 0xFEE0)}] ?([:：.．{signs}])"


def _run_from(text: str, first: re.Match[str], boundary: str) -> tuple[str, list[str]]:
    # Prose has `、` and brackets after a letter too, so they mark an option only where they mark the first.
    signs = {"、": "、", ")": ")）", "）": ")）"}.get(first[1], "")
    marks = [first]
    for letter in ascii_uppercase[1:]:
        if not (following := re.compile(_mark(boundary, letter, signs)).search(text, marks[-1].end())):
            break
        marks.append(following)
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    options = [text[mark.end() : end].strip().rstrip(",;，；").strip() for mark, end in zip(marks, ends, strict=True)]
    while options and not options[-1]:
        options.pop()
    stem = text[: first.start()].strip()
    # Only on lines of their own is a letter with no text surely an option.
    if boundary == _BOUNDARIES[0]:
        options = list(with_blank_shown(options))
    return (stem, options) if stem and len(options) > 1 and all(options) else (text, [])


def options_of_prompt(prompt: str) -> tuple[str, ...]:
    """The options of a prompt that lists them once, on lines such as `Option A: ...`."""
    listed = dict.fromkeys(_PROMPT_OPTION.findall(prompt))
    in_order = "".join(letter for letter, _ in listed) == ascii_uppercase[: len(listed)]
    return tuple(option for _, option in listed) if in_order and len(listed) > 1 else ()
