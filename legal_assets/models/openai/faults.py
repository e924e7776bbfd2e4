"""What a server's error means."""

import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from legal_assets.core.regexes import lazy_regex

# The wordings of OpenAI, Gemini, vLLM, llama.cpp, transformers serve and others.
_TOO_LONG = lazy_regex(
    r"context[ _](length|size|window|limit)|max[_-]model[_-]len|maximum (model|prompt|input) length"
    r"|(prompt|input) is too long|input token count.* exceeds|input tokens exceed|max_total_tokens|`inputs` tokens",
    re.I,
)
_BUDGET = r"(max_?(completion_|output_?|new_)?tokens|output limit)"
_USED_UP = lazy_regex(rf"{_BUDGET}.{{0,40}} (was )?reached", re.I)
_BUDGET_TOO_LARGE = lazy_regex(
    rf"{_BUDGET}.*(too large|at most|exceed|less than|greater than|range|maximum|[<>]=? ?\d)", re.I | re.DOTALL
)
_WINDOW = lazy_regex(r"(?:context length is|max_model_len=|max_total_tokens=|takes at most|context size \() ?(\d+)")
# OpenAI, Azure, Alibaba, OpenRouter, DeepSeek, GLM and Moonshot.
_FILTERED = lazy_regex(
    r"content[_ ](filter|policy|management policy)|invalid_prompt|data_inspection_failed|moderation"
    r"|content exists risk|(unsafe|sensitive|inappropriate) content|敏感内容|considered high risk",
    re.I,
)
_RATE_LIMIT = lazy_regex(r"rate[_ ]limit|(tokens|requests) per min", re.I)
# The requests in flight do not fit into the server's memory together.
_CROWDED = lazy_regex(r"context size has been exceeded|kv[_ ]cache|out of memory|no (slot|available slot)", re.I)
# "Please retry in 59.9s", "try again in 1m2.5s", "retry after 20 seconds", and Gemini's field "retryDelay".
_WAIT = lazy_regex(r"(?:(?:retry|try again) (?:in|after) |retryDelay\W+)((?:\d+(?:\.\d+)? ?(?:ms|[hms]) ?)+)", re.I)
_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


@dataclass(frozen=True)
class Fault:
    """A try that gave no answer. `status` is None where no whole reply came."""

    status: int | None
    message: str
    # The error's `param`, `code` and `type`, which name its cause more exactly than the message.
    tags: str = ""
    retry_after: float | None = None
    # True where the server may have done the work, although no reply tells how much.
    may_be_billed: bool = False
    # True where another try would end the same way, whatever the status.
    lasting: bool = False

    @classmethod
    def from_reply(cls, status: int, body: object, headers: Mapping[str, str]) -> "Fault":
        if isinstance(body, list) and body:
            body = body[0]
        if isinstance(body, Mapping):
            body = body.get("error") or body
        wait = _retry_after(headers)
        wait = _wait_named_in(str(body)) if wait is None else wait
        if not isinstance(body, Mapping):
            return cls(status, str(body or ""), retry_after=wait)
        tags = " ".join(str(body[name]) for name in ("param", "code", "type") if body.get(name))
        return cls(status, str(body.get("message") or body.get("detail") or body), tags, wait)

    def __str__(self) -> str:
        return f"HTTP {self.status}: {self.message}" if self.status else self.message

    @property
    def complaint(self) -> str:
        return f"{self.tags} {self.message}"

    @property
    def is_rate_limit(self) -> bool:
        """Groq answers 413 to a request that passes the tokens left for this minute."""
        return self.status == 429 or (self.status in (200, 400, 403, 413) and bool(_RATE_LIMIT.search(self.complaint)))

    @property
    def is_crowded(self) -> bool:
        return self.status in (500, 503) and bool(_CROWDED.search(self.complaint))

    @property
    def is_about_the_request(self) -> bool:
        # OpenAI answers 403 where a model offers no log-probabilities.
        return self.status in (400, 403, 413, 422) and not self.is_rate_limit

    @property
    def is_too_long(self) -> bool:
        return self.is_about_the_request and (self.status == 413 or bool(_TOO_LONG.search(self.complaint)))

    @property
    def used_up_budget(self) -> bool:
        """OpenAI and Azure answer 400 when a model spends its whole output budget on reasoning."""
        return self.is_about_the_request and bool(_USED_UP.search(self.message))

    @property
    def rejects_budget(self) -> bool:
        """The output budget is more than the model can write."""
        return self.is_about_the_request and bool(_BUDGET_TOO_LARGE.search(self.complaint))

    @property
    def window(self) -> int | None:
        found = _WINDOW.search(self.message)
        return int(found[1]) if found else None

    @property
    def is_refusal(self) -> bool:
        return self.is_about_the_request and bool(_FILTERED.search(self.complaint))

    @property
    def is_out_of_credit(self) -> bool:
        return self.status == 402 or "insufficient_quota" in self.tags

    @property
    def may_pass(self) -> bool:
        is_temporary = self.status is None or self.status in (200, 408, 409) or self.status >= 500
        return not self.lasting and (is_temporary or self.is_rate_limit)


def _wait_named_in(body: str) -> float | None:
    if not (found := _WAIT.search(body)):
        return None
    parts = re.findall(r"([\d.]+) ?(ms|[hms])", found[1].lower())
    return sum(float(number) * _SECONDS_IN[unit] for number, unit in parts)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """The header holds seconds or a date."""
    value = headers.get("retry-after", "")
    try:
        seconds = float(value)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        except ValueError:
            return None
    return None if math.isnan(seconds) else max(0.0, seconds)
