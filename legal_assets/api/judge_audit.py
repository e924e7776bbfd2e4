"""`audit_judge`: what a judge gives answers whose right grade is known."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean

from legal_assets.api.arguments import HomeArgument, Location, Names, texts
from legal_assets.api.session import Session
from legal_assets.core.arguments import check_cap
from legal_assets.core.errors import ConfigError, Problem
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.records import Item, Response
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.asking.solving import grade
from legal_assets.engine.call_checks import check_judges
from legal_assets.engine.calls import Model, resolve_judges
from legal_assets.engine.selection import Scope
from legal_assets.engine.stages.grading import judge_backend
from legal_assets.store import locations
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store
from legal_assets.tasks.base import Task
from legal_assets.tasks.judge import Judge
from legal_assets.tasks.stored import require, stored_items, task_of

_REFERENCE = "the reference"
MOST_FOR_WORTHLESS = 15.0
LEAST_FOR_REFERENCE = 85.0


@dataclass(frozen=True)
class Probe:
    judge: str
    task: str
    split: str
    # empty, the question, another question's answer, or the reference.
    answer: str
    # The mean grade from 0 to 100. None where no reply could be read.
    score: float | None
    graded: int
    ungraded: int

    @property
    def passed(self) -> bool:
        if self.score is None or self.ungraded > self.graded:
            return False
        return self.score >= LEAST_FOR_REFERENCE if self.answer == _REFERENCE else self.score <= MOST_FOR_WORTHLESS


@dataclass(frozen=True)
class JudgeAudit:
    probes: list[Probe]
    problems: list[Problem]

    @property
    def passed(self) -> bool:
        return all(each.passed for each in self.probes)


def audit_judge(
    judge: Model | Iterable[Model],
    data: Location | Iterable[Location] = (),
    *,
    tasks: Names = (),
    split: str | None = None,
    limit: int = 20,
    max_cost: float | None = None,
    home: HomeArgument = None,
) -> JudgeAudit:
    """Have a judge grade an empty answer, the question, another question's answer and the reference itself.

    Args:
        limit: At most so many questions of each task. Each takes four requests for its reference or each criterion.
        max_cost: A cap in US dollars.

    Example:
        audit_judge("openai:m", "leases.csv").passed
    """
    check_cap(max_cost)
    if limit < 1:
        raise ConfigError(f"--limit is 1 or more, not {limit}.")
    scope = Scope([locations.normalized(each) for each in texts("data", data)], texts("tasks", tasks), split)
    with Session(Home.locate(home)) as session:
        specs = resolve_judges(session.home, judge)
        session.models.budget.cap_usd = max_cost
        check_judges(session.home, session.models, specs)
        prepared = session.prepare(scope)
        if not specs or not (datasets := [items.key for items in prepared.datasets if task_of(items).takes_judge]):
            raise ConfigError("This takes a judge and open questions. Give them with --judge and --data.")
        judges = [spec.name for spec in specs]
        found = session.launcher.call(_audit, judges=judges, datasets=datasets, limit=limit, max_cost=max_cost)
    return JudgeAudit(found.probes, [*prepared.problems, *found.problems])


def _audit(
    store: Store, models: ModelPool, judges: list[str], datasets: list[list[str]], limit: int, max_cost: float | None
) -> JudgeAudit:
    models.budget.cap_usd, found = max_cost, JudgeAudit([], [])
    for items, judge in product((require(store, "items", Key(*key)) for key in datasets), judges):
        task, ask = task_of(items), models.asker(judge_backend(models, judge))
        scorer = Judge(task.marking, asks_about_empty_answers=True)
        askable = [item for item in stored_items(store, items) if not item.excluded]
        for kind, answers in _planted(task, askable, limit).items():
            graded = list(grade(judge, [scorer], answers, ask))
            grades = [scorer.overall(answers[each.index][0], each.grades) for each in graded]
            known = [each for each in grades if each is not None]
            score = 100 * fmean(known) if known else None
            found.probes.append(Probe(judge, *items.key.task_split, kind, score, len(known), len(grades) - len(known)))
            causes = [its.reason for each in graded for its in each.grades if its.value is None]
            found.problems.extend(Problem(judge, f"on {kind}: {cause}", warning=True) for cause in causes[:1])
    return found


def _planted(task: Task, items: Sequence[Item], limit: int) -> dict[str, list[tuple[Item, Response]]]:
    shuffled = [(item, task.marking(item)) for item in sorted(items, key=lambda item: fingerprint(item.item_id))]
    planted: dict[str, list[tuple[Item, Response]]] = {}
    for place, (item, marking) in enumerate(shuffled[:limit]):
        others = (
            its.ideal_answer for each, its in shuffled[place:] + shuffled[:place] if each.cluster_id != item.cluster_id
        )
        answers = {
            "empty": "",
            "the question": marking.question,
            "another question's answer": next((each for each in others if each != marking.ideal_answer), None),
            _REFERENCE: marking.ideal_answer,
        }
        for kind, text in answers.items():
            if text is not None:
                planted.setdefault(kind, []).append((item, Response(text)))
    return planted
