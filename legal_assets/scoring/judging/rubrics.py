"""A table's rubric cell to weighted criteria. The cell is a list, that list as JSON, or one criterion on each line."""

import ast
import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from legal_assets.files.keys import fold_key, lookup
from legal_assets.scoring.judging.marking import Criterion

RUBRIC_COLUMNS = ("rubric", "rubrics", "grading_rubric", "criteria", "marking_scheme", "bewertungsschema", "评分标准")

_NUMBER = r"(?P<points>[+\-−–]?\d{1,3}(?:[.,]\d+)?)"
_SIGNED = r"(?P<points>[+\-−–]\d{1,3}(?:[.,]\d+)?)"
_UNIT = r"\s*(?:points?|pts?|marks?|punkte?|pkt|pontos?|分)\.?"
_DEDUCT = r"(?P<deduct>(?:deduct|subtract|minus)\s+|扣)"
_DEDUCTION = re.compile(rf"^{_DEDUCT}{_NUMBER}{_UNIT}(?!\w)\s*[:：,，|\-–]?\s*", re.IGNORECASE)
_BULLET = re.compile(r"(?:[-*•–]\s+|•|\(?(?:\d{1,2}|[a-z])[.)]\s+)")
# These can be nothing but points.
_CLEAR = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\s*[(\[（]\s*(?:weight:?\s*)?{_DEDUCT}?{_NUMBER}{_UNIT}"
        r"(?P<each>\s+(?:each|per [\w ]+|for each[\w ]*))?\s*[)\]）]",
        rf"\s*[(\[]\s*weight\s*[:=]?\s*{_NUMBER}\s*[)\]]",
        rf"^{_NUMBER}{_UNIT}(?!\w)\s*[:|\-–]?\s*",
        rf"\s*[:|=,\-–]\s+{_DEDUCT}?{_NUMBER}{_UNIT}$",
        rf"(?:^|\s+)[(\[]{_SIGNED}[)\]]",
        rf"\s*\|\s*{_NUMBER}$",
        rf"^{_NUMBER}\s*\|\s*",
        rf"^{_SIGNED}\s*:\s*",
        _DEDUCTION.pattern,
    )
]
# "Cites section 21 (1)" has no points, so these count only where every criterion has them.
_BARE = [
    re.compile(pattern)
    for pattern in (rf"\s+[(\[]{_NUMBER}[)\]]\.?$", rf"(?::| [=\-–])\s+{_NUMBER}$", rf"^{_SIGNED}\s+")
]
_PERCENT = re.compile(rf"\s*[(\[（]\s*(?:weight:?\s*)?{_NUMBER}\s*[%％]\s*[)\]）]", re.IGNORECASE)
_MENTIONS_POINTS = re.compile(
    rf"(?:\d|\b(?:one|two|three|four|five|ten|half a|deduct a)\s){_UNIT}(?!\w)|{_PERCENT.pattern}", re.IGNORECASE
)
_PER_OCCURRENCE = re.compile(r"^(?:for )?(?:each|every|per)\b|\b(?:for (?:each|every)|per occurrence)\b", re.IGNORECASE)
_HEADING = re.compile(
    r"(?:(?:affirmative|positive|(?P<faults>negative)) (?:points|criteria)|(?P<also>penalties|deductions)"
    r"|structure|style|substance|rubric|criteria):?",
    re.IGNORECASE,
)


class RubricError(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class Rubric:
    criteria: tuple[Criterion, ...]
    # The criteria whose points were not read, although others have points or they mention some. Each counts 1.
    unweighted: tuple[str, ...] = ()


def read_rubric(cell: Any) -> Rubric:
    """Raises RubricError, whose message completes "the rubric ..."."""
    if isinstance(cell, str) and re.match(r"""\[\s*[{"'\]]|\{\s*["']""", cell):
        cell = _decoded(cell)
    if isinstance(cell, Mapping):
        cell = _listed(cell)
    if isinstance(cell, list) and not all(isinstance(each, str) for each in cell):
        found = [_from_record(each) for each in cell]
    elif isinstance(cell, list):
        found = _from_lines([" ".join(each.split()) for each in cell])
    else:
        lines = str(cell).splitlines()
        found = _from_lines(_split_line(lines[0]) if len(lines) == 1 else lines)
    lacking = tuple(criterion.text for criterion, weighted in found if not weighted)
    criteria = tuple(criterion for criterion, _ in found if criterion.weight)
    if found and not any(each.weight > 0 for each in criteria):
        raise RubricError("gives no points, so no answer could earn any")
    return Rubric(criteria, lacking if len(lacking) < len(found) else tuple(filter(_MENTIONS_POINTS.search, lacking)))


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


def _from_record(record: Any) -> tuple[Criterion, bool]:
    if not isinstance(record, Mapping) or not (text := _text_of(record)):
        raise RubricError(f"has an entry with no `criterion`: {str(record)[:80]}")
    notes = lookup(record, "annotations")
    if isinstance(notes, Mapping) and (named := lookup(notes, "weight_class")):
        # The other weight fields can hold values from before the class was changed.
        return Criterion(text, _points(lookup(notes, f"{fold_key(named)}_weight"), text)), True
    points = lookup(record, "points", "weight", "score", "marks")
    return (Criterion(text), False) if points in (None, "") else (Criterion(text, _points(points, text)), True)


def _points(value: Any, criterion: str) -> float:
    try:
        points = float(re.sub("[−–]", "-", re.sub(f"{_UNIT}$", "", str(value))).replace(",", "."))
    except ValueError:
        points = math.nan
    if not math.isfinite(points):
        raise RubricError(f"gives {criterion[:60]!r} the points {value!r}, which is no number")
    return points


def _split_line(line: str) -> list[str]:
    """One line holds several criteria where each part between semicolons or bars has its own points."""
    splits = ([part.strip() for part in re.split(marks, line) if part.strip()] for marks in ("[;；|]", "[;；]"))
    parts = next((its for its in splits if _on_every_line(its)), [line])
    if any(len(_CLEAR[0].findall(part)) > 1 for part in parts):
        raise RubricError("has several points on one line; put each criterion on a line of its own")
    return parts


def _first_match(patterns: list[re.Pattern[str]], line: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.search(line) for pattern in patterns)), None)


def _on_every_line(lines: list[str]) -> list[re.Pattern[str]]:
    """The patterns that give each line its points, or none if some line has no points."""
    if all(_first_match([*_CLEAR, *_BARE], line) for line in lines):
        return [*_CLEAR, *_BARE]
    # In "States the rate (5%)" the percentage is no weight. Weights make 100, give or take their rounding.
    shares = [_points(found["points"], line) for line in lines if (found := _PERCENT.search(line))]
    whole = len(shares) == len(lines) and abs(sum(share for share in shares if share > 0) - 100) <= len(lines) / 2
    return [_PERCENT] if whole else []


def _from_lines(lines: list[str]) -> list[tuple[Criterion, bool]]:
    entries: list[tuple[str, str, bool]] = []
    lead_in, are_faults = "", False
    for line in filter(None, map(str.strip, lines)):
        text = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
        if heading := _HEADING.fullmatch(text.strip("*# ")):
            lead_in, are_faults = "", bool(heading["faults"] or heading["also"])
        elif text.endswith(":") and not _first_match(_CLEAR, text):
            lead_in = f"{text} "
        else:
            entries.append((lead_in, text, are_faults))
    patterns = _on_every_line([text for _, text, _ in entries])
    found = []
    for lead_in, text, is_fault in entries:
        criterion, weighted = _from_line(text, patterns or _CLEAR, is_fault)
        found.append((replace(criterion, text=lead_in + criterion.text), weighted))
    if not patterns and (
        unclear := next((c for c, weighted in found if not weighted and _BARE[2].match(c.text)), None)
    ):
        raise RubricError(f"may give {unclear.text[:60]!r} points, but not every line; write them as in (2 points)")
    return found


def _from_line(line: str, patterns: list[re.Pattern[str]], is_fault: bool) -> tuple[Criterion, bool]:
    found = _first_match(patterns, line)
    text = (line[: found.start()] + line[found.end() :]).strip() if found else line
    weight = _points(found["points"], text) if found else 1.0
    deducts = _DEDUCTION.match(line) or (found and found.groupdict().get("deduct"))
    weight = -abs(weight) if is_fault or deducts else weight
    counted = weight < 0 and bool(_PER_OCCURRENCE.search(text) or (found and found.groupdict().get("each")))
    return Criterion(text, weight, "times" if counted else "met"), found is not None
