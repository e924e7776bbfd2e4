"""The two uses of the driver: a model answers items, and judges grade the answers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.records import Item, Request, Response, Status
from legal_assets.engine.asking.answering import Answer
from legal_assets.engine.asking.driver import Ask, Solved, drive
from legal_assets.models.base import Backend
from legal_assets.tasks.base import Task
from legal_assets.tasks.scorers import Grade, Scorer

# Each of a judge's prompts may hold a long document, so only those of so many answers are built at a time.
_ANSWERS_AT_ONCE = 250


class Attempt(NamedTuple):
    """An item with the request that its solver starts from. There is one for each mode, sample and rotation."""

    task: Task
    item: Item
    request: Request


class Output(NamedTuple):
    item: Item
    # The first request, with the prompt and earlier turns of the last one where the solver held a conversation.
    request: Request
    # With the tokens, time and cost of all of `answers`.
    response: Response
    answers: Sequence[Answer]


@dataclass(frozen=True, slots=True)
class Graded:
    """What one judge made of one answer for one scorer."""

    # The answer's place among those that were graded.
    index: int
    scorer: str
    grades: Sequence[Grade]
    answers: Sequence[Answer]


def solve(backend: Backend, attempts: Sequence[Attempt], ask: Ask) -> list[Output]:
    solvers = (task.solve(item, request, backend) for task, item, request in attempts)
    solved = drive(solvers, ask, (each.item.source for each in attempts))
    return list(map(_output, attempts, solved))


def _output(attempt: Attempt, solved: Solved[Response]) -> Output:
    request, response = attempt.request, solved.failure or solved.value
    if not isinstance(response, Response):
        raise LegalAssetsError(f"The solver of the task {attempt.task.name} returned {response!r}, not a Response.")
    if len(solved.last_round) == 1 and (last := solved.last_round[0]) is not request:
        request = replace(request, prompt=last.prompt, messages=last.messages)
    replies = [each.response for each in solved.answers]
    if len(replies) != 1 or replies[0] is not response:
        costs = [each.cost_usd for each in replies]
        response = replace(
            response,
            prompt_tokens=sum(each.prompt_tokens for each in replies),
            output_tokens=sum(each.output_tokens for each in replies),
            seconds=sum(each.seconds for each in replies),
            cost_usd=None if None in costs else sum(filter(None, costs)),
        )
    if response.truncated and attempt.item.documents and response.status is not Status.FAILED:
        names = ", ".join(each.name for each in attempt.item.documents)
        cause = f"{names} does not fit the model's window, so the answer is not scored"
        advice = response.error or "use a model with a longer context, or lower --max-tokens"
        response = replace(response, status=Status.FAILED, error=f"{cause}; {advice}")
    return Output(attempt.item, request, response, solved.answers)


def grade(
    judge: str, scorers: Sequence[Scorer], answers: Iterable[tuple[Item, Response]], ask: Ask
) -> Iterator[Graded]:
    numbered = ((index, *answer) for index, answer in enumerate(answers) if answer[1].status is not Status.FAILED)
    while batch := list(islice(numbered, _ANSWERS_AT_ONCE)):
        solvers = (scorer.grade(item, response) for _, item, response in batch for scorer in scorers)
        solved = iter(drive(solvers, ask, (item.source for _, item, _ in batch for _ in scorers)))
        for index, scorer in ((index, scorer) for index, *_ in batch for scorer in scorers):
            its = next(solved)
            grades = its.value or ()
            if its.failure:
                grades = [Grade(None, f"the request to the judge failed: {its.failure.error}", replies=[its.failure])]
            yield Graded(index, scorer.name, [replace(each, judge=judge) for each in grades], its.answers)
