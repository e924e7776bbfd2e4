"""The parameters that servers disagree about, and what to send when one is rejected."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

_MOST_ALTERNATIVES = 20
_FEWER_ALTERNATIVES = 5
_LEFT_OUT = "left out"
_INSTEAD = {"max_tokens": "sent as max_completion_tokens", "top_logprobs": f"lowered to {_FEWER_ALTERNATIVES}"}


@dataclass(frozen=True)
class Dialect:
    # Each rejected parameter, and what is done instead. Stored with every response that it applies to.
    changes: Mapping[str, str] = field(default_factory=dict)

    def parameters(self, budget: int, temperature: float | None, logprobs: bool) -> dict[str, Any]:
        wanted: dict[str, Any] = {"max_completion_tokens" if "max_tokens" in self.changes else "max_tokens": budget}
        if temperature is not None:
            wanted["temperature"] = temperature
        if logprobs and "logprobs" not in self.changes:
            alternatives = _FEWER_ALTERNATIVES if "top_logprobs" in self.changes else _MOST_ALTERNATIVES
            wanted |= {"logprobs": True, "top_logprobs": alternatives}
        return {name: value for name, value in wanted.items() if self.changes.get(name) != _LEFT_OUT}

    def without(self, complaint: str, sent: Mapping[str, Any]) -> "Dialect | None":
        """The next dialect to try, or None if the complaint names no parameter that was sent."""
        named = re.findall(r"max_completion_tokens|max_tokens|temperature|top_logprobs|logprobs", complaint.lower())
        for name in named:
            if name == "max_tokens" and "max_completion_tokens" in sent:
                name = "max_completion_tokens"  # Some servers use the old name for both.
            elif name == "top_logprobs" and name in self.changes:
                name = "logprobs"
            if name in sent:
                instead = _INSTEAD.get(name, _LEFT_OUT)
                return Dialect({**self.changes, name: instead})
        return None
