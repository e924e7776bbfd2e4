"""The driver advances many solvers in rounds, so that the cache, the cap and the model see many requests at once."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, repeat
from typing import Generic, TypeVar

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.records import Request, Response, Solver, Status
from legal_assets.engine.asking.answering import Answer

Value = TypeVar("Value")
Ask = Callable[[Sequence[Request]], Sequence[Answer]]
# A solver that never ends would spend without limit.
_MOST_ROUNDS = 100


@dataclass(slots=True)
class Solved(Generic[Value]):
    """What became of one solver."""

    # None if it was ended by `failure`, the reply to a request that failed.
    value: Value | None = None
    failure: Response | None = None
    answers: list[Answer] = field(default_factory=list)
    last_round: Sequence[Request] = ()
    origin: str = ""


def drive(solvers: Iterable[Solver[Value]], ask: Ask, origins: Iterable[str] = ()) -> list[Solved[Value]]:
    """`origins` holds the file of each solver's item."""
    running = [
        (solver, Solved[Value](origin=origin))
        for solver, origin in zip(solvers, chain(origins, repeat("")), strict=False)
    ]
    everything = [solved for _, solved in running]
    running = [(solver, solved) for solver, solved in running if _advance(solver, solved, None)]
    for _ in range(_MOST_ROUNDS):
        requests = [replace(request, origin=solved.origin) for _, solved in running for request in solved.last_round]
        answers, unfinished = iter(ask(requests) if requests else ()), []
        for solver, solved in running:
            solved.answers += (its := list(islice(answers, len(solved.last_round))))
            solved.failure = next((each.response for each in its if each.response.status is Status.FAILED), None)
            if solved.failure is None and _advance(solver, solved, [each.response for each in its]):
                unfinished.append((solver, solved))
        if not (running := unfinished):
            return everything
    raise LegalAssetsError(f"The item {running[0][1].last_round[0].item_id} has no answer after {_MOST_ROUNDS} rounds.")


def _advance(solver: Solver[Value], solved: Solved[Value], replies: list[Response] | None) -> bool:
    """Whether the solver has further requests."""
    try:
        requests = next(solver) if replies is None else solver.send(replies)
        while not requests:
            requests = solver.send([])
    except StopIteration as end:
        solved.value = end.value
        return False
    solved.last_round = requests
    return True


def tally_of(answers: Iterable[Answer]) -> Counter[str]:
    """The counts and costs of some requests. Every name is there, also where it is zero."""
    total: Counter[str] = Counter(dict.fromkeys(_counts(Answer(Response(""), computed=False)), 0))
    for answer in answers:
        total.update(_counts(answer))
    return total


def _counts(answer: Answer) -> dict[str, float]:
    response = answer.response
    failed = response.status is Status.FAILED
    fresh = answer.computed and not failed
    return {
        "requests": 1,
        "computed": int(fresh),
        "cached": int(not fresh and not failed),
        "failed": int(failed),
        "truncated": int(response.truncated),
        "prompt_tokens": response.prompt_tokens,
        "output_tokens": response.output_tokens,
        "computed_tokens": response.computed_tokens * fresh,
        "cut_off": int(response.cut_off),
        "refused": int(response.refused),
        # Those whose cost is not in the two sums below, because their price is not known.
        "unpriced": int(response.cost_usd is None and not failed),
        "cost_usd": response.cost_usd or 0.0,
        # The tries of a request that failed in the end were paid for too.
        "spent_usd": (response.cost_usd or 0.0) * answer.computed,
    }
