"""What a system gave for a cell: its value, and the passages that it relies on."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic_core import from_json

from legal_assets.core.records import Document, Response
from legal_assets.core.regexes import lazy_regex
from legal_assets.documents.review_tables import contract_key, texts_in
from legal_assets.files.keys import lookup
from legal_assets.scoring.reasoning import without_reasoning

_OBJECT = lazy_regex(r'(?i)\{\s*"(?:answer|passage|value)"\s*:|\{(?=[^{}]*"answer"\s*:)')
# For labelled lines, and for an object that is not valid JSON, such as one with bare quotation marks in a passage.
_LABEL = lazy_regex(
    r"""(?im)(?:^|[{,](?=[ \t*"'-]*(?:answer|passage)))[ \t*"'-]*"""
    r"""(answer|passage|explanation|reason(?:ing)?|rationale|source|citation|evidence)[*"']*[ \t]*:[*]*"""
)
# Without quotation marks at either end, a few words only say where the passage stands.
_QUOTATION = lazy_regex(r'(?s)["“](.+)["”]|[^"“]*["“](.+)["”]\.?$|((?:\S+\s+){10}.+)')
_FENCED = lazy_regex(r"(?s)```(?:[a-z]*\n)?(.*)```")


class Given(NamedTuple):
    # Several where the system gave a list.
    values: list[str]
    passages: list[str]
    # False where the reply was cut off and has no whole answer.
    is_whole: bool


def read_reply(response: Response, contract: Sequence[Document], field: str) -> Given:
    """A model writes an object of `answer` and `passage`. Any other text is the answer itself."""
    text = _named_answer(without_reasoning(response.output).strip(), field)
    as_object = _as_object(text)
    said = as_object or _as_labelled(text) or {"answer": text}
    answer = lookup(said, "answer", "value")
    values = ["yes" if answer else "no"] if isinstance(answer, bool) else texts_in(answer)
    passages = [*texts_in(lookup(said, "passage")), *_source_texts(response, contract)]
    goes_past_answer = "passage" in said or [*said][-1] != "answer"
    return Given(values, passages, bool(as_object) or goes_past_answer or not response.cut_off)


def _named_answer(text: str, field: str) -> str:
    """Without a code fence, and with `answer` where the reply opens with the field's name as its label or key."""
    text = fenced[1].strip() if (fenced := _FENCED.fullmatch(text)) else text
    if re.search(r"(?i)\banswer[*\"']*\s*:", text):
        return text
    return re.sub(rf"(?i)^([{{\s*\"']*){re.escape(field)}(?=[*\"']*:)", r"\1answer", text)


def _as_object(text: str) -> Mapping[str, Any] | None:
    if found := _OBJECT.search(text):
        with suppress(ValueError, RecursionError):
            # Numbers stay as they are written.
            decoder = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)
            return dict(decoder.raw_decode(text, found.start())[0])
        # A reply that was cut off in its passage still has its answer.
        with suppress(ValueError):
            if "answer" in (start := from_json(text[found.start() :], allow_partial=True)):
                return dict(start)
    return None


def _as_labelled(text: str) -> Mapping[str, Any]:
    start, *pieces = _LABEL.split(text)
    said: dict[str, Any] = {}
    quotations = []
    for label, value in zip(pieces[::2], pieces[1::2], strict=True):
        said.setdefault(label.lower(), value.strip().rstrip("}`, \n").strip("\"'"))
        if label.lower() in ("source", "citation", "evidence") and (found := _QUOTATION.match(value.strip())):
            quotations.append(found[1] or found[2] or found[3])
    if quotations:
        said["passage"] = [*texts_in(said.get("passage")), *quotations]
    # What stands before a passage or an explanation is the answer.
    if said and start.strip():
        said = {"answer": start.strip(), **said}
    return said if "answer" in said else {}


def _source_texts(response: Response, contract: Sequence[Document]) -> Iterator[str]:
    for source in response.sources or ():
        if isinstance(source, str):
            # A file's name alone points to no passage.
            yield from [source] * all(contract_key(source) != contract_key(each.name) for each in contract)
        elif source.get("text"):
            yield source["text"]
        elif "start" in source:
            named = (each for each in contract if contract_key(each.name) == contract_key(source["document"]))
            yield from texts_in([each.text[source["start"] : source["end"]] for each in named])
