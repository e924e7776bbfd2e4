"""A row's options, from one column each or from one cell that holds them all."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from legal_assets.core.regexes import lazy_regex
from legal_assets.files import limits
from legal_assets.files.cells import cell_text, clean_cell
from legal_assets.files.json_files import is_too_deep
from legal_assets.files.keys import lookup
from legal_assets.scoring.letters import option_letters

_SEPARATORS = ("\n", "|", ";")
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_LISTED = lazy_regex(rf"\s*({_QUOTED}|-?\d+(?:\.\d+)?)\s*,?", re.DOTALL)
_MARK = r"[(（]?{}\s?[.):：、．）]\s*"
_TEXT_KEYS = ("text", "answer_text", "option_text", "answer", "option", "choice", "content", "value", "title", "label")
_MARK_KEYS = ("correct", "is_correct", "right", "is_right", "is_answer", "richtig")
_BLANK = "—"
_RIGHT, _WRONG = ("true", "1", "yes", "y", "x"), ("false", "0", "no", "n", "")


class RowError(ValueError):
    """Why one row cannot become an item."""

    def __init__(self, cause: str, setting: str = "") -> None:
        super().__init__(cause)
        # What a task file could say to mend it.
        self.setting = setting


def common_separator(cells: Sequence[Any]) -> str | None:
    """What parts the options of a column. A semicolon is common within an option, so it must give one count."""
    texts = [cell for cell in cells if isinstance(cell, str) and cell]
    for separator in _SEPARATORS:
        counts = [text.count(separator) for text in texts]
        if 2 * sum(map(bool, counts)) > len(counts) and (separator != ";" or len(set(counts)) == 1):
            return separator
    return None


def row_options(cells: Sequence[Any], separator: str | None, *, separator_given: bool = False) -> tuple[str, ...]:
    if len(cells) > 1:
        options = list(cells)
    elif isinstance(cells[0], str) and separator and separator_given:
        options = _split(cells[0], separator)
    else:
        options = _unpacked(cells[0], separator)
    if len(options) > limits.MAX_OPTIONS:
        raise RowError(f"has more than the limit of {limits.MAX_OPTIONS:,} options")
    while options and options[-1] == "":
        options.pop()
    if not all(isinstance(option, str) for option in options):
        raise RowError("an option is a list or an object, not text")
    if "" in options:
        raise RowError(f"option {options.index('') + 1} is empty, though a later one is not")
    if len(options) == len(cells) == 1:
        raise RowError("has fewer than two options; write them as a JSON list", "`option_separator: SIGN`")
    if len(options) < 2:
        raise RowError("has fewer than two options")
    return _without_letters(options)


def _unpacked(cell: Any, separator: str | None) -> list[Any]:
    if isinstance(cell, str):
        if (parsed := parsed_list(cell)) is None:
            return _lettered(cell) or (_split(cell, separator) if separator else [cell])
        cell = clean_cell(parsed)
    if isinstance(cell, dict):
        if isinstance(texts := lookup(cell, "text"), list):
            return texts
        return _in_order({key.upper(): text for key, text in cell.items()})
    return [_text_of(each) if isinstance(each, dict) else each for each in cell]


def _text_of(option: dict[str, Any]) -> Any:
    return lookup(option, *_TEXT_KEYS, default=option)


def marked_options(cell: Any) -> tuple[int, ...] | None:
    """The options that say of themselves that they are right. None if the options do not say either way."""
    options = clean_cell(parsed_list(cell)) if isinstance(cell, str) else cell
    if not isinstance(options, list) or not all(isinstance(each, dict) for each in options):
        return None
    marks = [lookup(each, *_MARK_KEYS) for each in options]
    if all(mark is None for mark in marks):
        return None
    said = [str(mark or "").lower() for mark in marks]
    if odd := next((mark for mark in said if mark not in _RIGHT + _WRONG), None):
        raise RowError(f"an option's `correct` is {odd[:40]!r}; write true or false")
    return tuple(index for index, mark in enumerate(said) if mark in _RIGHT)


def _in_order(options: dict[str, Any]) -> list[Any]:
    count = len(options)
    for marks in (option_letters(count), *([str(n + first) for n in range(count)] for first in (0, 1))):
        if set(marks) == options.keys():
            return [options[mark] for mark in marks]
    raise RowError("the options must be lettered A, B, C and so on")


def _split(cell: str, separator: str) -> list[str]:
    return [option for part in cell.split(separator) if (option := cell_text(part)) or separator != "\n"]


def parsed_list(cell: str) -> list[Any] | dict[str, Any] | None:
    """A list or object as JSON, Python or NumPy prints it. Only literals are read; nothing is evaluated."""
    if cell[:1] + cell[-1:] not in ("[]", "{}"):
        return None
    try:
        # Such as of the escape in `\§`, which Python keeps as it is.
        with warnings.catch_warnings(action="ignore"):
            parsed: list[Any] | dict[str, Any] = _literal(cell)
            json.dumps(parsed, ensure_ascii=False).encode()
        if is_too_deep(parsed):
            raise RecursionError
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
        if re.match(r"""[\[{]\s*["'“‘„]""", cell):
            raise RowError("the list of options is not well formed") from error
        return None
    return parsed


def _literal(cell: str) -> Any:
    try:
        return json.loads(cell, parse_float=str)
    except ValueError:
        # NumPy prints no commas, and Python would join such strings into one.
        if cell.startswith("[") and not _LISTED.sub("", cell[1:-1]).strip():
            return [ast.literal_eval(each) for each in _LISTED.findall(cell[1:-1])]
        return ast.literal_eval(cell)


def _lettered(cell: str) -> list[str]:
    """The options of `A. one B. two`. Where each letter starts a line, one within a line is just text."""
    for boundary in (r"\n\s*", r"[\s;|；]+"):
        found = re.match(_MARK.format("[Aa]"), cell)
        if found is None:
            return []
        options, start = [], found.end()
        for letter in (ascii_uppercase if "A" in found.group() else ascii_lowercase)[1:]:
            if not (following := re.compile(f"(?<![\\s;|；]){boundary}{_MARK.format(letter)}").search(cell, start)):
                break
            options.append(cell[start : following.start()])
            start = following.end()
        if options:
            return [*options, cell[start:]]
    return []


def _without_letters(options: list[str]) -> tuple[str, ...]:
    marks = [
        re.match(_MARK.format(letter), option, re.IGNORECASE)
        for letter, option in zip(option_letters(len(options)), options, strict=True)
    ]
    texts = [option[mark.end() :] for mark, option in zip(marks, options, strict=True) if mark]
    return (all(marks) and with_blank_shown(texts)) or tuple(options)


def with_blank_shown(options: Sequence[str]) -> tuple[str, ...]:
    """Published files have a letter with no text now and then, and it keeps its place. Nothing if more are blank."""
    blanks = list(options).count("")
    return tuple(option or _BLANK for option in options) if blanks <= (len(options) > 2) else ()
