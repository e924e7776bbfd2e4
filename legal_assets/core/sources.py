"""The sources that a system gives for an answer. Whether they exist is for the task to check."""

import re
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

Source = str | Mapping[str, Any]

_FORMS = 'a corpus id, {"document": NAME, "start": N, "end": N} or {"document": NAME, "text": "..."}'


class SourceError(ValueError):
    pass


def read_sources(given: object) -> list[Source]:
    """Each is an id, or has `document` with `start` and `end`, `text`, or all three. Other keys are dropped."""
    if isinstance(given, str | bytes | Mapping | set | frozenset) or not isinstance(given, Iterable):
        raise SourceError(f"`sources` must be a list with the best source first, not {given!r:.200}")
    sources: list[Source] = []
    for rank, each in enumerate(given, 1):
        try:
            sources.append(_passage(each) if isinstance(each, Mapping) else _name(each))
        except SourceError as error:
            raise SourceError(f"source {rank} {error}: {each!r:.200}. A source is {_FORMS}") from None
    return sources


def _passage(given: Mapping[Any, Any]) -> dict[str, Any]:
    passage: dict[str, Any] = {"document": _name(given.get("document"))}
    start, end, text = (None if given.get(key) == "" else given.get(key) for key in ("start", "end", "text"))
    if start is not None or end is not None:
        start, end = _whole_number(start), _whole_number(end)
        if start is None or end is None:
            raise SourceError("needs both `start` and `end`, as whole numbers from 0")
        if end <= start:
            raise SourceError("must have its `end` after its `start`")
        passage |= {"start": start, "end": end}
    if text is not None:
        if not isinstance(text, str) or not text.strip():
            raise SourceError("has a `text` that holds no text")
        passage["text"] = text.encode(errors="replace").decode()
    if len(passage) == 1:
        raise SourceError("has neither `start` and `end` nor `text`")
    return passage


def _name(given: object) -> str:
    if isinstance(given, str) and given.strip():
        return given.encode(errors="replace").decode()
    if (number := _whole_number(given)) is None:
        raise SourceError("names no document")
    return str(number)


def _whole_number(given: object) -> int | None:
    """A table's numbers are read as text, and a program may write 12 as 12.0."""
    digits = re.fullmatch(r"(\d{1,30})(\.0)?", str(given)) if isinstance(given, str | Real) else None
    return int(digits[1]) if digits else None
