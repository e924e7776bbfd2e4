"""What paid requests cost, and the cap on that."""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from legal_assets.core.errors import LegalAssetsError


@dataclass(frozen=True, slots=True)
class Bill:
    """One request that was sent, whatever came of it."""

    prompt_tokens: int = 0
    output_tokens: int = 0
    # None where the price is not known.
    cost_usd: float | None = 0.0
    error: str | None = None


class CapReached(LegalAssetsError):
    """The next request could pass the cap."""


class Budget:
    """One cap, shared by every model and thread of a call."""

    def __init__(self, cap_usd: float | None = None) -> None:
        self.cap_usd = cap_usd
        self.spent_usd = 0.0
        # True once the cap has kept a request from being sent.
        self.is_reached = False
        self._reserved: list[float] = []
        self._changed = threading.Condition()

    @contextmanager
    def reserving(self, most_usd: float | None) -> Iterator[None]:
        """Wait until the requests in flight leave room for this one. With a cap, its price must be known."""
        most = most_usd or 0.0
        with self._changed:
            while self.cap_usd is not None and (most_usd is None or self._taken() + most > self.cap_usd):
                if most_usd is None or self.spent_usd + most > self.cap_usd:
                    self.is_reached = True
                    size = f", as it can cost up to ${most:.3g}" if most_usd else ""
                    raise CapReached(f"the next request could pass --max-cost {self.cap_usd:g}{size}")
                self._changed.wait()
            self._reserved.append(most)
        try:
            yield
        finally:
            with self._changed:
                self._reserved.remove(most)
                self._changed.notify_all()

    def add(self, cost_usd: float | None) -> None:
        with self._changed:
            self.spent_usd += cost_usd or 0.0

    def _taken(self) -> float:
        return self.spent_usd + sum(self._reserved)


@dataclass(frozen=True)
class Meter:
    """A back end's way to the budget and to the table `spend`."""

    budget: Budget
    # Takes a request's id and its bill: None as it is sent, and then what it cost.
    record: Callable[[str, Bill | None], None] = lambda request_id, bill: None

    @contextmanager
    def sending(self, most_usd: float | None) -> Iterator[Callable[[Bill], None]]:
        """Around each request that goes out, retries too. Call what it yields once, with what the request cost.

        Raises CapReached before the request if `most_usd`, the most that it can cost, does not fit under the cap.
        """
        with self.budget.reserving(most_usd):
            yield self.open_bill()

    def open_bill(self) -> Callable[[Bill], None]:
        """The request is recorded before it goes out, so that it is in `spend` even if this process is killed."""
        request_id = uuid.uuid4().hex
        self.record(request_id, None)

        def pay(bill: Bill) -> None:
            self.budget.add(bill.cost_usd)
            self.record(request_id, bill)

        return pay
