"""The parameters that servers disagree about, and what to send when one is rejected."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from legal_assets.core.records import Request
from legal_assets.models.openai.settings import BUDGET_PARAMETERS, ServerSettings

_MOST_ALTERNATIVES = 20
_FEWER_ALTERNATIVES = 5
_LEFT_OUT = "left out"
_SYSTEM = "the system role"
_INSTEAD = {
    "max_tokens": "sent as max_completion_tokens",
    "top_logprobs": f"lowered to {_FEWER_ALTERNATIVES}",
    _SYSTEM: "put before the prompt",
}
# max_completion_tokens is not among them, because no request is sent without a limit.
_PARAMETER = re.compile(r"max_tokens|temperature|top_logprobs|logprobs|seed")
_ABOUT_ROLES = re.compile(r"system|developer instruction|roles must alternate")


@dataclass(frozen=True)
class Dialect:
    # Each rejected parameter, and what is done instead. Stored with every response that it applies to.
    changes: Mapping[str, str] = field(default_factory=dict)

    def body(self, request: Request, settings: ServerSettings, budget: int, *, logprobs: bool) -> dict[str, Any]:
        """All of a request but the model's name. Its own temperature and seed outrank the model's settings."""
        defaults: dict[str, Any] = {"temperature": settings.temperature}
        if not settings.extra_body.keys() & BUDGET_PARAMETERS:
            defaults["max_completion_tokens" if "max_tokens" in self.changes else "max_tokens"] = budget
        if logprobs and "logprobs" not in self.changes:
            alternatives = _FEWER_ALTERNATIVES if "top_logprobs" in self.changes else _MOST_ALTERNATIVES
            defaults |= {"logprobs": True, "top_logprobs": alternatives}
        own = self._accepted({"temperature": request.temperature, "seed": request.seed})
        return {"messages": self._messages(request), **self._accepted(defaults), **settings.extra_body, **own}

    def _accepted(self, wanted: Mapping[str, Any]) -> dict[str, Any]:
        return {name: each for name, each in wanted.items() if each is not None and self.changes.get(name) != _LEFT_OUT}

    def _messages(self, request: Request) -> list[dict[str, str]]:
        if request.system and _SYSTEM not in self.changes:
            return [{"role": "system", "content": request.system}, {"role": "user", "content": request.prompt.text}]
        return [{"role": "user", "content": "\n\n".join(filter(None, (request.system, request.prompt.text)))}]

    def without(self, complaint: str, sent: Mapping[str, Any]) -> "Dialect | None":
        """The next dialect to try, or None if the complaint names nothing that was sent and can be changed."""
        for name in _PARAMETER.findall(complaint.lower()):
            if name == "top_logprobs" and name in self.changes:
                name = "logprobs"
            if name in sent and name not in self.changes:
                return self._changing(name)
        if len(sent["messages"]) > 1 and _ABOUT_ROLES.search(complaint.lower()):
            return self._changing(_SYSTEM)
        return None

    def _changing(self, name: str) -> "Dialect":
        return Dialect({**self.changes, name: _INSTEAD.get(name, _LEFT_OUT)})
