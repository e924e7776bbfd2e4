"""A generating model's reply to spans of the text."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any
from unicodedata import normalize

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.answers import without_reasoning
from legal_assets.tasks.citations.spans.records import Citation

_TYPE_WORDS = {"law": "law", "gesetz": "law", "norm": "law", "case": "case", "urteil": "case", "entscheidung": "case"}
_LINE = lazy_regex(
    rf"[\s*#•-]*(?:\d+[.)]\s+)?[*\[]*(?:(?P<type>{'|'.join(_TYPE_WORDS)})s?[*\]]*\s*[:|]\**)?(?P<quote>.*)",
    re.IGNORECASE,
)
_LAW_SIGN = lazy_regex(r"§|\bArt(?:ikel)?\b")
_JSON_START = lazy_regex(r'\{\s*"|\[\s*"')
_QUOTE_KEYS = ("text", "citation", "quote", "span")
_WRAPPING = " \t\"'`*„“”"


def align(reply: str, text: str) -> list[Citation]:
    """Each mention takes the first free place where its words stand, apart from spacing.

    A mention whose words stand nowhere is invented. It gets a span of its own before the text, so that it counts as a
    false alarm. One that is listed more often than it occurs is dropped, because small models repeat themselves.
    """
    taken = bytearray(len(text))
    places: dict[str, Iterator[re.Match[str]] | None] = {}
    citations = []
    # The longest go first, so that `§ 1` does not take the place of `§ 1 BGB`.
    for quote, fields in sorted(_mentions(without_reasoning(reply)), key=lambda mention: -len(mention[0])):
        kind = _TYPE_WORDS.get(str(fields.get("type")).lower()) or ("law" if _LAW_SIGN.search(quote) else "case")
        if quote not in places:
            patterns = (_pattern(each) for each in (quote, quote.rstrip(".,;")) if each)
            places[quote] = next((each.finditer(text) for each in patterns if each.search(text)), None)
            if places[quote] is None:
                start = -2 * len(places)
                citations.append(Citation(start, start + 1, kind, "", quote, {**fields, "invented": True}))
        for place in places[quote] or ():
            start, end = place.span()
            if not any(taken[start:end]):
                taken[start:end] = b"\x01" * (end - start)
                citations.append(Citation(start, end, kind, "", place[0], fields))
                break
    return sorted(citations, key=lambda citation: citation.start)


def _pattern(quote: str) -> re.Pattern[str]:
    letters = (
        re.escape(each) if each.isascii() else f"(?:{re.escape(each)}|{re.escape(normalize('NFD', each))})"
        for each in normalize("NFC", "".join(quote.split()))
    )
    opening, closing = (r"(?<!\w)" if quote[0].isalnum() else ""), (r"(?!\w)" if quote[-1].isalnum() else "")
    return re.compile(opening + r"\s*".join(letters) + closing)


def _mentions(reply: str) -> Iterator[tuple[str, Mapping[str, Any]]]:
    in_json = [mention for value in _json_values(reply) for mention in _json_mentions(value, {})]
    for quote, fields in in_json or _line_mentions(reply):
        # Every citation has a number, which tells it from "none" and from an opening remark.
        if any(character.isdigit() for character in quote):
            yield quote.strip().strip(_WRAPPING), fields


def _line_mentions(reply: str) -> list[tuple[str, Mapping[str, Any]]]:
    mentions: list[tuple[str, Mapping[str, Any]]] = []
    heading = None
    for found in filter(None, map(_LINE.match, reply.splitlines())):
        quote = found["quote"].strip()
        if found["type"] and not quote:
            heading = found["type"]
        elif quote and not quote.endswith(":"):
            mentions.append((quote, {"type": found["type"] or heading}))
    # In a reply that keeps to the format, the other lines are remarks.
    return [mention for mention in mentions if mention[1]["type"]] or mentions


def _json_values(reply: str) -> Iterator[Any]:
    """Every whole value, so also the finished objects of an array that was cut off."""
    decoder, position = json.JSONDecoder(), 0
    while opening := _JSON_START.search(reply, position):
        try:
            value, position = decoder.raw_decode(reply, opening.start())
        except (ValueError, RecursionError):
            position = opening.start() + 1
        else:
            yield value


def _json_mentions(value: Any, fields: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    if isinstance(value, str):
        yield value, fields
    elif isinstance(value, list):
        for each in value:
            yield from _json_mentions(each, fields)
    elif isinstance(value, dict):
        if key := next((each for each in _QUOTE_KEYS if each in value), None):
            yield from _json_mentions(value[key], {**fields, **value})
        else:
            for name, inner in value.items():
                if isinstance(inner, list):
                    yield from _json_mentions(inner, {"type": name.removesuffix("s")})
