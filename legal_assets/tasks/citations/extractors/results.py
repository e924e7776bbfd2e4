"""Whatever an extractor returns, in the shape of an annotation line."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from numbers import Integral
from typing import Any

from legal_assets.tasks.citations.spans.records import RecordError
from legal_assets.tasks.citations.spans.tags import TYPE_OF_ENTITY

_TYPE_KEYS = ("type", "label", "entity_group")
_REFEX_FIELDS = {"law": ("book", "number", "resolves_to"), "case": ("court", "file_number", "date")}


def refex_record(result: Any) -> dict[str, Any]:
    """The package's own serializer takes a tenth as long as its extraction, so the public fields are read directly."""
    citations = []
    for each in result.citations:
        kind, span = each.type, each.span
        record = {"id": each.id, "type": kind, "span": {"start": span.start, "end": span.end, "text": span.text}}
        for name in _REFEX_FIELDS[kind]:
            if value := getattr(each, name):
                record[name] = value
        if kind == "law" and each.structure:
            record["structure"] = dict(each.structure)
        citations.append(record)
    relations = [
        {"source_id": each.source_id, "target_id": each.target_id, "relation": each.relation}
        for each in result.relations
    ]
    return {"citations": citations, "relations": relations}


def user_record(result: Any) -> dict[str, Any]:
    """From a list of citations, or from a dict, an object or a line of JSON with `citations` and `relations`."""
    whole = _mapping(json.loads(result) if isinstance(result, str) else result)
    citations, relations = (whole.get("citations"), whole.get("relations")) if whole is not None else (result, None)
    if isinstance(citations, str):
        citations = json.loads(citations)
    if not isinstance(citations, Iterable):
        raise RecordError(f"expected a list of citations, or a dict with one under 'citations', not {result!r:.80}")
    return {"citations": list(map(_citation, citations)), "relations": list(map(_relation, relations or ()))}


def _citation(given: Any) -> dict[str, Any]:
    record = _mapping(given)
    if record is None:
        if not isinstance(given, tuple | list):
            raise RecordError(f"a citation must be a dict, an object or (start, end, type), not {given!r:.80}")
        record = dict(zip(("start", "end", "type"), given, strict=False))
    kind = next((record[key] for key in _TYPE_KEYS if key in record), getattr(given, "type", "unknown"))
    kind = str(getattr(kind, "value", kind))
    span = record.pop("span", None) or {key: record.pop(key) for key in ("start", "end", "text") if key in record}
    span = (
        _mapping(span)
        if not isinstance(span, tuple | list)
        else dict(zip(("start", "end", "text"), span, strict=False))
    )
    offsets = {key: int(value) for key, value in (span or {}).items() if isinstance(value, Integral)}
    if record.get("structure"):
        record["structure"] = dict(record["structure"])
    return record | {"type": TYPE_OF_ENTITY.get(kind.upper(), kind), "span": (span or {}) | offsets}


def _relation(given: Any) -> dict[str, Any]:
    record = _mapping(given) or {}
    return {key: record[key] for key in ("source_id", "target_id", "relation") if key in record}


def _mapping(value: Any) -> dict[str, Any] | None:
    if isinstance(value, Mapping):
        return dict(value)
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if hasattr(value, "_asdict"):
        return dict(value._asdict())
    return dict(vars(value)) if hasattr(value, "__dict__") and not isinstance(value, list) else None
