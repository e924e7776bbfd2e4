"""A judge's reply to its verdict. A reply with no readable verdict gives no grade, never a zero."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from legal_assets.core.records import Response, Status
from legal_assets.core.regexes import lazy_regex
from legal_assets.files.keys import fold_key
from legal_assets.scoring.judging.marking import Criterion, Scale
from legal_assets.scoring.reasoning import without_reasoning

_DECORATION = lazy_regex("[\ufeff\u200b-\u200f\u2060\xad]|\\*\\*")
_FIELDS = ("grade", "met", "criteria_met")
_OBJECT_START = lazy_regex(r'\{\s*"')
# Not every server reports a cut, and a reply that ends in "0." may have meant 0.9.
_UNCLOSED = lazy_regex(r'\{\s*"[^{}]*\Z')
# A verdict outside valid JSON. Its value runs to the end of the field, so "1/10" or "0 or 1" is not read as 1 or 0.
_LOOSE = lazy_regex(
    rf"""(?<![\w-])(?:(?P<quote>["'])|(?=\w+\s*[:=]\s*["']?(?:[-+.\d]|(?:true|false|yes|no)\b)))"""
    rf"""(?P<field>{"|".join(_FIELDS)})(?(quote)["'])\s*[:=]\s*(?P<value>(?:[^,}}\n]|,(?=\d))*)""",
    re.IGNORECASE,
)
_LOOSE_TIMES = lazy_regex(r"""\btimes["']?\s*[:=]\s*(\d+)""", re.IGNORECASE)
# What may stand before a verdict that the judge gives, as opposed to one that it only speaks of.
_LEADS_A_VERDICT = lazy_regex(
    r"""(?:\A|[\n.!?:{。]|["'}],|```\w*)[\s#*-]*(?:(?:the|my|final|overall) )*\Z""", re.IGNORECASE
)
# A sentence that leads up to a verdict which the judge does not give.
_SUPPOSES = lazy_regex(
    r"\b(?:(?:had (?:it|the)|if (?:it|the \w+) had|would have)\b"
    # `..., so my verdict is:` leaves the supposition behind.
    r"(?![^\n.!?{}]*[,;] (?:so|thus|hence|therefore|overall)\b(?![^\n.!?{}]*\bwould\b))[^\n.!?{}]{0,70}"
    r"|(?<!what the )(?<!what )(?:answer|it) (?:says|writes|wrote|claims|awards itself|demands|asks for)):\s*\Z",
    re.IGNORECASE,
)
_LEAD_LENGTH = 90
_NUMBER = lazy_regex(r"\d+(?:[.,]\d+)?|\.\d+")
_TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


def _agreed_fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key that comes twice with different values has none."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        fields[key] = value if fields.get(key, value) == value else None
    return fields


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_agreed_fields)


@dataclass(frozen=True, slots=True)
class Verdict:
    # From 0 to 1, or how often a counted fault occurs. None where the answer is left ungraded.
    grade: float | None
    # The judge's reason, or why there is no grade.
    reason: str


class _Stated(NamedTuple):
    text: str
    fields: Mapping[str, Any]
    # False for one that a sentence only speaks of, as in "I would have given grade: 1".
    is_given: bool
    # True for a JSON object that starts a line.
    opens_line: bool = False


def verdict_schema(criterion: Criterion | None) -> dict[str, Any]:
    """The JSON schema of the reply that `judge_prompt` asks for. The reason comes first, as it does there."""
    scale = criterion.scale if criterion else "share"
    fields = {"reason": "string"} | ({"grade": "number"} if scale == "share" else {"met": "boolean"})
    fields |= {"times": "integer"} if scale == "times" else {}
    properties = {name: {"type": kind} for name, kind in fields.items()}
    return {"type": "object", "properties": properties, "required": list(fields), "additionalProperties": False}


def read_verdict(response: Response, scale: Scale | None, answer: str = "") -> Verdict:
    """The verdict on which the whole reply agrees. One that is copied from `answer` is not the judge's.

    `scale` is the criterion's, or None for a comparison with the reference.
    """
    if fault := _fault(response):
        return Verdict(None, fault)
    reply, quotable = _DECORATION.sub("", without_reasoning(response.output)).strip(), _squeezed(answer)
    if _UNCLOSED.search(reply):
        return Verdict(None, f"the judge's reply breaks off: {response.output[-200:]!r}")
    own = [each for each in _statements(reply) if _squeezed(each.text) not in quotable]
    if own and own[-1].opens_line and reply.rstrip("`\n ").endswith(own[-1].text):
        # A closing object is the verdict, whatever the sentences before it have only spoken of.
        own = [each for each in own if each.opens_line or (each.is_given and _grade(each.fields, scale) is not None)]
    if not (given := [each for each in own if each.is_given]):
        return Verdict(None, f"the judge's reply holds no verdict of its own: {response.output[-200:]!r}")
    grade, *others = {_grade(each.fields, scale) for each in own}
    if others:
        return Verdict(None, f"the judge's reply holds verdicts that differ: {response.output[-200:]!r}")
    if grade is None:
        return Verdict(None, f"the judge's verdict is off the scale or unreadable: {own[-1].text[-200:]!r}")
    return Verdict(grade, str(given[-1].fields.get("reason") or ""))


def _fault(response: Response) -> str | None:
    if response.status is Status.FAILED:
        return f"the request to the judge failed: {response.error}"
    if response.truncated:
        return "the prompt is longer than the judge's context"
    if response.cut_off:
        return "the judge's reply was cut off"
    return "the judge refused" if response.refused else None


def _squeezed(text: str) -> str:
    return "".join(_DECORATION.sub("", text).split())


def _statements(reply: str) -> Iterator[_Stated]:
    """In their order. What stands inside a JSON object's strings is no statement."""
    position = 0
    for start in _OBJECT_START.finditer(reply):
        if start.start() < position:
            continue
        with suppress(ValueError, RecursionError):
            record, end = _DECODER.raw_decode(reply, start.start())
            yield from _loose_statements(reply[position : start.start()])
            fields, position = {fold_key(key): value for key, value in record.items()}, end
            before = reply[max(0, start.start() - _LEAD_LENGTH) : start.start()]
            is_given = _is_given(before, is_closing="reason" in fields and not reply[end:].strip(". "))
            yield _Stated(reply[start.start() : end], fields, is_given, before.rstrip(" ")[-1:] in ("", "\n"))
    yield from _loose_statements(reply[position:])


def _is_given(before: str, *, is_closing: bool = False) -> bool:
    return bool(is_closing or _LEADS_A_VERDICT.search(before)) and not _SUPPOSES.search(before)


def _loose_statements(text: str) -> Iterator[_Stated]:
    for found in _LOOSE.finditer(text):
        times = _LOOSE_TIMES.search(text, found.end())
        fields = {found["field"].lower(): found["value"].strip().rstrip(".").strip("\"'`"), "reason": text.strip()}
        is_given = _is_given(text[max(0, found.start() - _LEAD_LENGTH) : found.start()])
        yield _Stated(found[0], fields | ({"times": times[1]} if times else {}), is_given)


def _grade(fields: Mapping[str, Any], scale: Scale | None) -> float | None:
    if scale is None or (scale == "share" and "grade" in fields):
        share = _number(fields.get("grade"))
        return share if share is not None and share <= 1 else None
    met = _TRUTH.get(str(fields.get("met", fields.get("criteria_met"))).strip().lower())
    if scale != "times" or not met or "times" not in fields:
        return met
    times = _number(fields["times"])
    return times if times and times.is_integer() else None


def _number(value: Any) -> float | None:
    text = str(value).strip()
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
