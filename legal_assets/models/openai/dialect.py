"""The parameters that servers disagree about, and what to send when one is rejected."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from legal_assets.core.records import Request
from legal_assets.core.regexes import lazy_regex
from legal_assets.models.conversation import chat_turns
from legal_assets.models.openai.faults import Fault
from legal_assets.models.openai.settings import BUDGET_PARAMETERS, ServerSettings

_MOST_ALTERNATIVES = 20
_FEWER_ALTERNATIVES = 5
_LEFT_OUT = "left out"
_SYSTEM = "the system role"
_SCHEMA = "response_format"
_INSTEAD = {
    "max_tokens": "sent as max_completion_tokens",
    "top_logprobs": f"lowered to {_FEWER_ALTERNATIVES}",
    _SYSTEM: "put before the prompt",
}
# max_completion_tokens is not among them, because no request is sent without a limit.
_PARAMETER = lazy_regex(r"max_tokens|temperature|top_logprobs|logprobs|seed")
_ABOUT_SCHEMAS = lazy_regex(r"response_format|schema|structured output|grammar")
_ABOUT_ROLES = lazy_regex(r"system|developer instruction|roles must alternate")


@dataclass(frozen=True)
class Dialect:
    # Each rejected parameter, and what is done instead. Stored with every response that it applies to.
    changes: Mapping[str, str] = field(default_factory=dict)

    def body(self, request: Request, settings: ServerSettings, budget: int, *, logprobs: bool) -> dict[str, Any]:
        """All of a request but the model's name. Its own temperature, seed and schema outrank the model's settings."""
        defaults: dict[str, Any] = {"temperature": settings.temperature}
        if not settings.extra_body.keys() & BUDGET_PARAMETERS:
            defaults["max_completion_tokens" if "max_tokens" in self.changes else "max_tokens"] = budget
        if logprobs and "logprobs" not in self.changes:
            alternatives = _FEWER_ALTERNATIVES if "top_logprobs" in self.changes else _MOST_ALTERNATIVES
            defaults |= {"logprobs": True, "top_logprobs": alternatives}
        own = self._accepted({"temperature": request.temperature, "seed": request.seed, _SCHEMA: _format(request)})
        messages = [asdict(turn) for turn in chat_turns(request, system_role=_SYSTEM not in self.changes)]
        return {"messages": messages, **self._accepted(defaults), **settings.extra_body, **own}

    def _accepted(self, wanted: Mapping[str, Any]) -> dict[str, Any]:
        return {name: each for name, each in wanted.items() if each is not None and self.changes.get(name) != _LEFT_OUT}

    def without(self, fault: Fault, sent: Mapping[str, Any]) -> "Dialect | None":
        """The next dialect to try, or None if the fault is about nothing that was sent and can be changed."""
        complaint = fault.complaint.lower()
        has_schema = _SCHEMA in sent and _SCHEMA not in self.changes
        # llama.cpp answers 500 to a schema that it cannot turn into a grammar.
        if (
            has_schema
            and (fault.is_about_the_request or fault.status in (500, 501))
            and _ABOUT_SCHEMAS.search(complaint)
        ):
            return self._changing(_SCHEMA)
        if not fault.is_about_the_request:
            return None
        for name in _PARAMETER.findall(complaint):
            if name == "top_logprobs" and name in self.changes:
                name = "logprobs"
            if name in sent and name not in self.changes:
                return self._changing(name)
        if sent["messages"][0]["role"] == "system" and _ABOUT_ROLES.search(complaint):
            return self._changing(_SYSTEM)
        # Some servers only say that the request is invalid.
        return self._changing(_SCHEMA) if has_schema else None

    def _changing(self, name: str) -> "Dialect":
        return Dialect({**self.changes, name: _INSTEAD.get(name, _LEFT_OUT)})


def _format(request: Request) -> dict[str, Any] | None:
    if request.schema is None:
        return None
    wanted = {"name": "reply", "schema": dict(request.schema), "strict": _is_closed(request.schema)}
    return {"type": "json_schema", "json_schema": wanted}


def _is_closed(schema: object) -> bool:
    """OpenAI enforces a schema only in strict mode, which it refuses where an object has optional or further keys."""
    if isinstance(schema, Mapping):
        if schema.get("type") == "object" and (
            schema.get("additionalProperties") is not False
            or set(schema.get("required", ())) != set(schema.get("properties", ()))
        ):
            return False
        return all(map(_is_closed, schema.values()))
    return not isinstance(schema, list | tuple) or all(map(_is_closed, schema))
