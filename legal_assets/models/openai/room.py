"""How many output tokens a model gets for reasoning, beyond the budget of its answer."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from legal_assets.core.records import Request, Response
from legal_assets.core.regexes import lazy_regex
from legal_assets.models.openai.settings import ServerSettings
from legal_assets.models.token_estimate import estimate_tokens

AUTOMATIC_STEPS = (0, 2048, 16384)
# The key in a response's detail for the step at which it was asked.
ROOM = "reasoning_room"
# The key in a cut-off response's detail which says that no probe could tell whether it is unmarked reasoning.
MAY_BE_REASONING = "may_be_reasoning"
_MOST_PROBES = 3
# A smaller budget asks for a short reply, so a reply that fills it is no sign of reasoning.
_LEAST_PROBED_BUDGET = 64
_CLAUSE_END = lazy_regex(r"[\n.,:;)。，：；]")


def has_reasoned(response: Response) -> bool:
    return bool(response.reasoning or response.detail.get("reasoning_tokens"))


class Room:
    """What one model has shown that it needs. All threads share it."""

    def __init__(self, settings: ServerSettings) -> None:
        self._fixed_budget = settings.fixed_budget
        automatic = settings.reasoning_tokens is None and self._fixed_budget is None
        self.steps: tuple[int, ...] = AUTOMATIC_STEPS if automatic else (settings.reasoning_tokens or 0,)
        # The step at which the next request starts.
        self.first = self.steps[0]
        self.reasons = False
        self._probes_left = _MOST_PROBES if automatic else 0
        self._probing = threading.Lock()
        # Whether the latest probe was cut off too, with no sign of reasoning.
        self.in_doubt = False
        self._leading = threading.Lock()
        self._has_led = False

    def budget(self, request: Request, step: int) -> int:
        return self._fixed_budget or request.max_tokens + step

    def probe_budgets(self, requests: Sequence[Request]) -> list[int]:
        """The largest budgets that the probes of these requests can have."""
        probed = [each for each in requests if len(self.steps) > 1 and each.max_tokens >= _LEAST_PROBED_BUDGET]
        return sorted(self.budget(each, self.steps[1]) for each in probed)[-_MOST_PROBES:]

    def would_help(self, request: Request, response: Response) -> bool:
        """Whether reasoning took tokens that the answer needed, and a larger step is left."""
        if not response.cut_off or response.detail.get(ROOM, self.steps[0]) >= self.steps[-1]:
            return False
        answered = estimate_tokens(response.output)
        return not response.output or (has_reasoned(response) and answered < request.max_tokens)

    def widen(self, step: int) -> int:
        """A step after this one, at which later requests then start."""
        self.first = max(self.first, next(each for each in self.steps if each > step))
        return self.first

    @contextmanager
    def after_the_first(self) -> Iterator[None]:
        """The first request that needs more room goes alone, so that the others skip the steps that are too small."""
        with self._leading:
            if not self._has_led:
                self._has_led = True
                yield
                return
        yield

    def probe(self, request: Request, response: Response, ask: Callable[[int], Response | None]) -> Response | None:
        """A longer reply, where that can tell whether a cut-off one was reasoning whose only marker is at its end."""
        if request.max_tokens < _LEAST_PROBED_BUDGET or response.detail.get(ROOM) or not self._probes_left:
            return None
        # A reply that opens with its answer is no reasoning. One that names it later may be.
        if _CLAUSE_END.split(response.output.strip(), maxsplit=1)[0].strip("*( ") in request.labels:
            return None
        with self._probing:
            if self.reasons or not self._probes_left:
                return None
            longer = ask(self.steps[1])
            self._probes_left = self._probes_left - 1 if longer and longer.cut_off else 0
            self.in_doubt = bool(longer and longer.cut_off and not has_reasoned(longer))
            if longer and has_reasoned(longer):
                self.reasons = True
                self.widen(self.steps[0])
            return longer
