"""A table's rubric cell to weighted criteria. What could be read in two ways is refused."""

import ast
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from legal_assets.core.regexes import lazy_regex
from legal_assets.files.keys import fold_key, lookup
from legal_assets.scoring.judging.marking import Criterion
from legal_assets.scoring.judging.outlines import Line, outline, without_marker

RUBRIC_COLUMNS = ("rubric", "rubrics", "grading_rubric", "criteria", "marking_scheme", "bewertungsschema", "评分标准")

_LONGEST_LINE, _MOST_LINES = 10_000, 500
_NUMBER = r"(?P<points>[+\-−–]?\d{1,3}(?:[.,]\d+)?)"
_SIGNED = r"(?P<points>[+\-−–]\d{1,3}(?:[.,]\d+)?)"
_WORDS = r"points?|pts?|marks?|punkte?|pkte?|pontos?|puntos?|punti|分"
# "P." is also a law report, so it counts only in a place that is meant for points.
_UNIT = rf"\s*(?:{_WORDS}|(?-i:P|BE))\.?"
_DEDUCT = r"(?P<deduct>(?:deduct|subtract|minus)\s+|扣)"
_DEDUCTION = lazy_regex(rf"^{_DEDUCT}{_NUMBER}{_UNIT}(?!\w)\s*[:：,，|\-–]?\s*", re.IGNORECASE)
# These can be nothing but points.
_CLEAR = [
    lazy_regex(pattern, re.IGNORECASE)
    for pattern in (
        rf"\s*[(\[（]\s*(?:weight:?\s*)?{_DEDUCT}?{_NUMBER}{_UNIT}"
        r"(?P<each>\s+(?:each|per [\w ]+|for each[\w ]*))?\s*[)\]）]",
        rf"\s*[(\[]\s*(?:weight|{_WORDS})\s*[:=]?\s*{_NUMBER}\s*[)\]]",
        # Not "3 points of law".
        rf"^{_NUMBER}{_UNIT}(?:\s*[:：|\-–]\s*|\s+(?=(?:for|if|per|each|when|where|für|wenn)\b|(?-i:[A-ZÄÖÜ])))",
        rf"\s*[:|=,\-–]\s+{_DEDUCT}?{_NUMBER}{_UNIT}$",
        rf"(?:^|\s+)[(\[]{_SIGNED}[)\]]",
        rf"\s*\|\s*{_NUMBER}$",
        rf"^{_NUMBER}\s*\|\s*",
        rf"^{_SIGNED}\s*:\s*",
        _DEDUCTION.pattern,
    )
]
# These can be points, or part of the criterion, as in "Notice period: 30".
_BARE = [
    lazy_regex(pattern)
    for pattern in (
        rf"\s+[(\[]{_NUMBER}[)\]]\.?$",
        rf"(?::| [=\-–])\s+{_NUMBER}$",
        rf"^{_SIGNED}\s+",
        rf"^\[{_NUMBER}\]\s+",
        rf"\t\s*{_NUMBER}$",
    )
]
_IN_BRACKETS = _BARE[0], _BARE[3]
_BARE_TOTAL = lazy_regex(r"total: [\d.,]+$", re.IGNORECASE)
_PERCENT = lazy_regex(rf"\s*[(\[（]\s*(?:weight:?\s*)?{_NUMBER}\s*[%％]\s*[)\]）]", re.IGNORECASE)
_SUBSECTION = lazy_regex(
    r"(?:§|\b(?:art(?:icle|ikel)?|s|sec(?:tion)?|clause|cl|rule|reg(?:ulation)?|para(?:graph)?)s?\b\.?)"
    r"\s*\d[\w.]*(?:\s?\(\w{1,4}\))*\s\(\d+\)\.?$",
    re.IGNORECASE,
)
_MENTIONS_POINTS = lazy_regex(
    rf"(?:[\d½¼¾]|\b(?:one|two|three|four|five|ten|half a|deduct a)\s)\s*(?:{_WORDS})(?!\w)"
    r"|[\d½¼¾]\s*(?:P\.?\)|(?-i:P|BE)\.?$)",
    re.IGNORECASE,
)
# On every line, this may be points in a unit that is not known here.
_QUANTITY = lazy_regex(
    r"(?:[(\[（]\s*(?:[^\W\d]{1,9}\.? )?|[:,\-–] | [/x×] ?)\d{1,2}(?!\d)[\d.,/–-]*\s*[^\W\d]*%?\.?[)\]）]?$"
)
# So may this, unless it counts the lines.
_LEADING_NUMBER = lazy_regex(r"\s*[(\[]?(\d{1,2})(?:[)\]]|\s*[:\-–])?\s+[A-ZÄÖÜ]")
# A larger number with a sign, as in "Balance: -500", does not show that bare numbers are points.
_MOST_SIGNED_POINTS = 20
_PER_OCCURRENCE = lazy_regex(r"^(?:for )?(?:each|every|per)\b|\b(?:for (?:each|every)|per occurrence)\b", re.IGNORECASE)
_NOT_APPLICABLE = lazy_regex(r"(?:[^:]{1,60}(?::| [-–])\s*)?(?:n/a|not applicable)\.?", re.IGNORECASE)
_SUM = (
    r"(?:(?:grand |overall |sub-?)?total(?:e|es)?|overall|sum|altogether|in all|full|out of|max(?:imum|imal|\.)?"
    r"|(?:possible |available )?(?:points|marks)(?= possible| available|\s*:)|(?:zwischen|gesamt)?summe|(?:ins)?gesamt"
    r"|(?:gesamt|höchst|maximal|(?:maximale|erreichbare|mögliche) )punkt(?:e|zahl)|总分|总计|合计|共计?|满分)"
    r"(?: (?:possible|available|points|marks|score|credit))*"
    r"(?: (?:for |of )?(?:this |the )?(?:question|part|section|task|issue|rubric|aufgabe)(?: \w{1,3})?)?"
)
_TOTALS = [
    lazy_regex(pattern, re.IGNORECASE)
    for pattern in (
        rf"[(\[]?{_SUM}\s*[:：=|\-–]?\s*[(\[（]?{_NUMBER}(?:{_UNIT}|\s*%)?[)\]）]?\.?",
        rf"[(\[]?{_NUMBER}{_UNIT} (?:in )?(?:{_SUM}|possible|available)[)\]]?\.?",
    )
]
# A heading under which points with no sign may be meant as deductions.
_OF_FAULTS = lazy_regex(
    r"^\W*(?:\w+ )?(?:errors|mistakes|faults|fehler|penalty|penalties|deductions?)\W*(?:$|\()"
    r"|\b(?:deduct|subtract|lose|minus|negative|points off|abzug)\b|扣分",
    re.IGNORECASE,
)
_POINTS_KEY = lazy_regex("point|weight|score|marks|punkt|value|分值|分数")
_HOW = "write each criterion's points as in (2 points)"


class RubricError(ValueError):
    """Its message completes "the rubric ..."."""


class _Stated(NamedTuple):
    """A line's text without its points."""

    text: str
    points: float | None = None
    is_signed: bool = False
    # The points are for each item or occurrence.
    each: bool = False


def read_rubric(cell: Any) -> tuple[Criterion, ...]:
    """The cell is a list, that list as JSON, or one criterion on each line."""
    if isinstance(cell, str) and re.match(r"""\[\s*[{"'\]]|\{\s*["']""", cell):
        cell = _decoded(cell)
    if isinstance(cell, Mapping):
        cell = _listed(cell)
    if isinstance(cell, list) and not all(isinstance(each, str) for each in cell):
        found = _from_records(cell)
    elif isinstance(cell, list):
        found = _from_lines([" ".join(each.split()) for each in cell])
    else:
        found = _from_lines(str(cell).splitlines())
    if found and not any(each.weight > 0 for each in found):
        raise RubricError("gives no points, so no answer could earn any")
    return tuple(each for each in found if each.weight)


def _decoded(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        try:
            # pandas writes a list into a CSV cell as Python shows it.
            return ast.literal_eval(text)
        except (ValueError, SyntaxError, RecursionError, TypeError):
            raise RubricError(f"starts like JSON, but is not ({error})") from None


def _listed(record: Mapping[str, Any]) -> Any:
    if inner := lookup(record, *RUBRIC_COLUMNS):
        return inner
    return [record] if _text_of(record) else [{"criterion": text, "points": points} for text, points in record.items()]


def _text_of(record: Mapping[str, Any]) -> str:
    return str(lookup(record, "criterion", "title", "text", "description", "requirement", default="") or "").strip()


def _from_records(records: Sequence[Any]) -> list[Criterion]:
    stated = list(map(_from_record, records))
    if all(each.points is None for each in stated):
        return _from_lines([" ".join(each.text.split()) for each in stated])
    if lacking := next((each for each in stated if each.points is None), None):
        raise RubricError(f"gives {lacking.text[:60]!r} no points, though other criteria have them")
    found = {number: Criterion(each.text, each.points or 0) for number, each in enumerate(stated)}
    totals = {number: each.weight for number, each in found.items() if _total(f"{each.text} 0") is not None}
    found = {number: each for number, each in found.items() if number not in totals}
    _check_totals(totals, found)
    return [each for each in found.values() if not _NOT_APPLICABLE.fullmatch(each.text)]


def _from_record(record: Any) -> _Stated:
    if not isinstance(record, Mapping) or not (text := _text_of(record)):
        raise RubricError(f"has an entry with no `criterion`: {str(record)[:80]}")
    notes = lookup(record, "annotations")
    if isinstance(notes, Mapping) and (named := lookup(notes, "weight_class")):
        # The other weight fields can hold values from before the class was changed.
        return _Stated(text, _points(lookup(notes, f"{fold_key(named)}_weight"), text))
    alike = (key for key in map(str, record) if _POINTS_KEY.search(key.lower()))
    points = lookup(record, "points", "weight", "score", "marks", *alike)
    return _Stated(text, None if points in (None, "") else _points(points, text))


def _points(value: Any, criterion: str) -> float:
    try:
        points = float(re.sub("[−–]", "-", re.sub(f"{_UNIT}$", "", str(value))).replace(",", "."))
    except ValueError:
        points = math.nan
    if not math.isfinite(points):
        raise RubricError(f"gives {criterion[:60]!r} the points {value!r}, which is no number")
    return points


def _from_lines(written: Sequence[str]) -> list[Criterion]:
    if len(written) > _MOST_LINES or any(len(line) > _LONGEST_LINE for line in written):
        raise RubricError(f"passes the limit of {_MOST_LINES} lines or {_LONGEST_LINE:,} characters in a line")
    lines = [part for line in written if line.strip() for part in _parts(line, is_only=len(written) == 1)]
    totals = {number: total for number, line in enumerate(lines) if (total := _total(line)) is not None}
    root = outline((number, line) for number, line in enumerate(lines) if number not in totals)
    leaves = [line.text for line in root.descendants() if not (line.children or _says_nothing(line))]
    # "Rent: 90", "Fee: 10" and "Total: 100" may all be figures that the answer must give. "Rent (2)" is no such figure.
    are_figures = not any(_match(_IN_BRACKETS, text) for text in leaves)
    of_points = [total for number, total in totals.items() if not (are_figures and _BARE_TOTAL.search(lines[number]))]
    reading = _Reading(_notation(leaves, of_points))
    reading.has_points = any(reading.stated(line).points is not None for line in root.descendants())
    found = dict(reading.criteria(root, "", are_faults=False))
    if not reading.has_points:
        _refuse_unread_points([line.text for line in root.descendants() if line.number in found])
        _refuse_leading_points([lines[number] for number in found])
    _check_totals(totals, found)
    return list(found.values())


def _parts(line: str, *, is_only: bool) -> list[str]:
    """One line holds several criteria where each part between semicolons or bars has its own points."""
    parts = [line]
    if is_only or len(_CLEAR[0].findall(line)) > 1:
        splits = ([part.strip() for part in re.split(marks, line) if part.strip()] for marks in ("[;；|]", "[;；]"))
        parts = next((its for its in splits if all(_match([*_CLEAR, *_BARE, _PERCENT], part) for part in its)), parts)
    if crowded := next((part for part in parts if len(_CLEAR[0].findall(part)) > 1), None):
        raise RubricError(f"has several points in {crowded.strip()[:60]!r}; put each criterion on a line of its own")
    indent = line[: len(line) - len(line.lstrip())]
    return [indent + part.lstrip() for part in parts]


def _total(line: str) -> float | None:
    text = without_marker(line.strip()).replace("*", "").strip()
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _TOTALS)), None)
    return _points(found["points"], text) if found else None


def _says_nothing(line: Line) -> bool:
    return bool(line.section or _NOT_APPLICABLE.fullmatch(line.text.replace("*", "")))


def _match(patterns: Iterable[re.Pattern[str]], text: str) -> re.Match[str] | None:
    found = (pattern.search(text) for pattern in patterns if not (pattern in _BARE and _SUBSECTION.search(text)))
    return next(filter(None, found), None)


def _notation(texts: Sequence[str], totals: Iterable[float]) -> list[re.Pattern[str]]:
    """Bare numbers are points only where every criterion has one in the same form, and a sign or a total shows it."""
    stated = list(totals)
    for pattern in (*_BARE, _PERCENT):
        numbers = [found["points"] for text in texts if (found := _match([pattern], text))]
        if not numbers or len(numbers) < len(texts):
            continue
        positive = sum(max(0, _points(number, "")) for number in numbers)
        if pattern is _PERCENT:
            # Shares make 100, give or take their rounding.
            is_shown = abs(positive - 100) <= len(texts) / 2
        else:
            signed = (abs(_points(number, "")) for number in numbers if not number[0].isdigit())
            is_shown = any(it <= _MOST_SIGNED_POINTS for it in signed) or any(_same(positive, it) for it in stated)
        if is_shown:
            return [*_CLEAR, pattern]
    return _CLEAR


def _refuse_unread_points(texts: Sequence[str]) -> None:
    """For criteria that would each count 1."""
    are_quantities = len(texts) > 1 and all(_QUANTITY.search(text) and not _SUBSECTION.search(text) for text in texts)
    for text in texts:
        if are_quantities or _match([*_BARE, _PERCENT, _MENTIONS_POINTS], text):
            raise RubricError(f"has a number in {text[:60]!r} that may be points or part of the criterion; {_HOW}")


def _refuse_leading_points(lines: Sequence[str]) -> None:
    numbers = [int(found[1]) for line in lines if (found := _LEADING_NUMBER.match(line))]
    # A list may start again under each heading.
    counts_up = all(later == earlier + 1 or later == 1 < earlier for earlier, later in pairwise(numbers))
    if len(numbers) == len(lines) > 1 and not (counts_up and numbers[0] == 1):
        raise RubricError(f"starts its lines with numbers that may be points or part of the criterion; {_HOW}")


def _check_totals(totals: Mapping[int, float], found: Mapping[int, Criterion]) -> None:
    """Both go by line number. Of several totals, each is that of the whole or of the lines since the one before."""
    whole, start = _most(found.values()), -1
    for end, total in totals.items():
        section = _most(each for number, each in found.items() if start < number < end) if len(totals) > 1 else whole
        if not (_same(total, whole) or _same(total, section)):
            raise RubricError(f"states a total of {total:g}, but its criteria give {section:g}")
        start = end


def _most(criteria: Iterable[Criterion]) -> float:
    return sum(max(0, each.weight) for each in criteria)


def _same(one: float, other: float) -> bool:
    return math.isclose(one, other, abs_tol=1e-6)


class _Reading:
    """Walks an outline from the top, and gives each criterion with its line number."""

    def __init__(self, notation: list[re.Pattern[str]]) -> None:
        self._notation = notation
        self._past_faults = False
        self.has_points = False

    def stated(self, line: Line) -> _Stated:
        if not (found := _match(self._notation, line.text)):
            return _Stated(line.text)
        text = (line.text[: found.start()] + line.text[found.end() :]).strip()
        points, groups = _points(found["points"], text), found.groupdict()
        deducts = bool(_DEDUCTION.match(line.text) or groups.get("deduct"))
        each = bool(groups.get("each") or (found.start() == 0 and _PER_OCCURRENCE.match(text)))
        return _Stated(text, -abs(points) if deducts else points, deducts or not found["points"][0].isdigit(), each)

    def criteria(self, parent: Line, lead_in: str, *, are_faults: bool) -> Iterator[tuple[int, Criterion]]:
        for line in parent.children:
            if line.section in ("merits", "faults"):
                self._past_faults = line.section == "faults"
                yield from self.criteria(line, "", are_faults=self._past_faults)
            elif line.section or (self.has_points and _says_nothing(line)):
                yield from self.criteria(line, lead_in, are_faults=are_faults)
            elif line.children:
                yield from self._group(line, lead_in, are_faults=are_faults)
            elif not self.has_points and (line.is_heading or _says_nothing(line)):
                raise RubricError(f"has {line.text[:60]!r}, which may be a criterion or an empty heading; {_HOW}")
            else:
                yield line.number, self._criterion(self.stated(line), lead_in, is_fault=are_faults)

    def _group(self, line: Line, lead_in: str, *, are_faults: bool) -> Iterator[tuple[int, Criterion]]:
        stated, below = self.stated(line), list(line.descendants())
        heading = stated.text.strip("*# ")
        under = f"{lead_in}{heading}{'' if heading.endswith((':', '：', '?')) else ':'} "
        is_set_apart = line.is_heading or line.children[0].indent > line.indent
        if stated.points is not None and is_set_apart and all(self.stated(each).points is None for each in below):
            if stated.each and len(below) == len(line.children):
                for each in below:
                    one = stated._replace(text=each.text, each=False)
                    yield each.number, self._criterion(one, under, is_fault=are_faults)
            else:
                detailed = stated._replace(text="\n- ".join([stated.text, *(each.text for each in below)]))
                yield line.number, self._criterion(detailed, lead_in, is_fault=are_faults)
            return
        self._past_faults |= stated.points is None and bool(_OF_FAULTS.search(heading))
        parts = dict(self.criteria(line, under, are_faults=are_faults))
        most = sum(abs(each.weight) for each in parts.values()) if are_faults else _most(parts.values())
        if stated.points is None:
            if not (line.is_heading or (self.has_points and most)):
                raise RubricError(f"has {heading[:60]!r}, which may be a criterion or a heading; end a heading with :")
        elif not most and stated.points > 0:
            # A criterion with only faults below it is no heading.
            yield line.number, self._criterion(stated, lead_in, is_fault=are_faults)
            parts = {number: replace(each, text=lead_in + each.text[len(under) :]) for number, each in parts.items()}
        elif not _same(abs(stated.points) if are_faults else stated.points, most):
            raise RubricError(f"gives {heading[:60]!r} {stated.points:g} points, but the parts under it {most:g}")
        yield from parts.items()

    def _criterion(self, stated: _Stated, lead_in: str, *, is_fault: bool) -> Criterion:
        shown = repr(stated.text[:60])
        if not any(map(str.isalnum, stated.text)):
            raise RubricError("has a line with no criterion on it; put the points on the line of their criterion")
        if stated.points is None and self.has_points:
            raise RubricError(f"gives {shown} no points, though other lines have them; {_HOW}, or end a heading with :")
        if self._past_faults and not (is_fault or stated.is_signed):
            raise RubricError(
                f"has {shown} after a heading of faults; write its points as in (+2 points) or (-2 points)"
            )
        weight = 1.0 if stated.points is None else stated.points
        weight = -abs(weight) if is_fault else weight
        if weight > 0 and stated.each:
            raise RubricError(f"gives points for each of several things in {shown}; put each on a line of its own")
        counted = weight < 0 and bool(stated.each or _PER_OCCURRENCE.search(stated.text))
        return Criterion(lead_in + stated.text, weight, "times" if counted else "met")
