"""Asking a back end so that every paid request is recorded, and none passes the cap."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Request, Response
from legal_assets.models.base import Backend
from legal_assets.models.conversation import plain_text
from legal_assets.models.meter import Bill, Budget, CapReached, Meter
from legal_assets.store.spending import SpendLog

# What a chat format adds to a prompt, at most.
_FRAMING_TOKENS = 64
_UNANSWERED = Bill(cost_usd=None, error="the run ended before the reply came")


def attach_meter(backend: Backend, budget: Budget) -> Backend:
    log = SpendLog(backend.home)

    def record(request_id: str, bill: Bill | None) -> None:
        row = {"model": backend.spec.name, **asdict(bill or _UNANSWERED)}
        log.add(request_id, row, is_final=bill is not None)

    backend.meter = Meter(budget, record)
    return backend


def refuse_unpriced(backend: Backend) -> None:
    if backend.meter.budget.cap_usd is not None and backend.price(1, 1) is None:
        raise ConfigError(f"--max-cost needs the price of {backend.spec.name}. Give it a `price` in models.yaml.")


def metered_answers(backend: Backend, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
    if backend.uses_meter or not backend.paid:
        yield from backend.answer(requests)
    elif backend.meter.budget.cap_usd is None:
        for index, response in backend.answer(requests):
            with backend.meter.sending(None) as pay:
                pay(_bill(response))
            yield index, response
    else:
        # How many requests such a back end keeps in flight is not known, so it gets one at a time.
        yield from enumerate(_under_cap(backend, request) for request in requests)


def _under_cap(backend: Backend, request: Request) -> Response:
    most_tokens = len(plain_text(request).encode()) + _FRAMING_TOKENS * (1 + len(request.messages))
    try:
        with backend.meter.sending(backend.price(most_tokens, backend.output_budget(request))) as pay:
            ((_, response),) = backend.answer([request])
            pay(_bill(response))
    except CapReached as reached:
        return Response.failure(str(reached))
    return response


def _bill(response: Response) -> Bill:
    return Bill(response.prompt_tokens, response.output_tokens, response.cost_usd, response.error)
