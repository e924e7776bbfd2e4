"""The planner: what is wanted against what is stored. Nothing else decides whether something is stale."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.engine.stages.grading import grades_fingerprint
from legal_assets.engine.stages.metrics import metrics_fingerprint
from legal_assets.engine.stages.reviewing import REVIEWS
from legal_assets.engine.stages.scores import scores_fingerprint
from legal_assets.store.partitions import TRIAL, Key, Partition

Ledger = Callable[[str, Key], Partition | None]

_JUDGE_CHANGED = "the judge changed"


@dataclass(frozen=True)
class Goal:
    """A partition that should be stored with this fingerprint."""

    asset: str
    key: Key
    # None where it cannot be known, as for a model that is out of reach.
    fingerprint: str | None
    # The stored fingerprint, where a note holds it and not the ledger.
    noted: str | None = None
    # The reason to give where the stored one differs.
    when_changed: str = ""


@dataclass(frozen=True, kw_only=True)
class ResultGoal(Goal):
    """A result that should be stored. `fingerprint` is that of its outputs."""

    items: Partition
    options: RunOptions
    scorer_version: str
    # What goes into the fingerprint, by the word for it in a reason: dataset, prompt and model.
    parts: Mapping[str, str]
    # Whether the task's options can be rotated.
    rotates: bool = False
    # Why the model cannot be asked, if it cannot.
    unusable: str | None = None
    # Why the model is asked again, although nothing that went into the stored outputs is seen to have changed.
    ask_again: str | None = None
    # True where the outputs come from a copy in the home, and no model is asked.
    imported: bool = False
    # The models that are to grade the answers, and their `judges_version`, which is None while one is out of reach.
    judges: tuple[str, ...] = ()
    judges_version: str | None = None
    # Why the judges are asked again, although their version is the same.
    grade_again: str | None = None


class Action(StrEnum):
    PREPARE = "prepare"
    EVALUATE = "evaluate"
    GRADE = "grade"
    RESCORE = "rescore"
    # Automation leaves it to the nightly schedule, so that a broken server is not asked all day.
    RETRY = "retry"
    # Its source or its plug-in is gone, or cannot be read.
    RETIRE = "retire"


@dataclass(frozen=True)
class Work:
    goal: Goal
    action: Action
    reason: str
    # The same for as long as neither the wanted nor the stored state changes.
    stamp: str
    # The options of the stored result that this would replace, if they are other ones.
    replaces: RunOptions | None = None
    # Why automation leaves it to the user, if it does.
    held: str | None = None
    # True where the outputs are current, and only the judges are asked.
    only_grades: bool = False
    # False where the stored result is current, and only has requests that failed.
    is_stale: bool = True
    # True where the reason shows only once the model or its judges are opened.
    is_about_models: bool = False

    @property
    def key(self) -> Key:
        return self.goal.key

    @property
    def result(self) -> ResultGoal:
        assert isinstance(self.goal, ResultGoal)
        return self.goal

    @property
    def asks(self) -> bool:
        return self.action in (Action.EVALUATE, Action.RETRY) and not self.only_grades


@dataclass
class Plan:
    work: list[Work] = field(default_factory=list)
    current: list[Goal] = field(default_factory=list)

    @property
    def keys(self) -> list[Key]:
        """Where each goal is met once the work is done."""
        return [*(goal.key for goal in self.current), *(work.key for work in self.work)]


def plan(goals: Iterable[Goal], stored: Ledger) -> Plan:
    """Each piece of work with its reason. It reads nothing but its arguments, and changes nothing."""
    found = Plan()
    for goal in goals:
        decided = _for_result(goal, stored) if isinstance(goal, ResultGoal) else _for_preparation(goal, stored)
        if isinstance(decided, Work):
            found.work.append(decided)
        else:
            found.current.append(decided)
    return found


def _for_preparation(goal: Goal, stored: Ledger) -> Work | Goal:
    partition = stored(goal.asset, goal.key)
    made_from = goal.noted or (partition and partition.fingerprint)
    if made_from == goal.fingerprint:
        return goal
    # With the time in it, an edit that is undone and made again is a new change.
    stamp = fingerprint(goal.key, goal.fingerprint, partition and partition.created_at)
    if damage := _damage(partition):
        return Work(goal, Action.PREPARE, damage, stamp)
    return Work(goal, Action.PREPARE, goal.when_changed if made_from else "it was never made", stamp)


def _for_result(goal: ResultGoal, stored: Ledger) -> Work | Goal:
    outputs, scores, metrics = (stored(asset, goal.key) for asset in ("outputs", "scores", "metrics"))
    stamp = fingerprint(goal.key, goal.fingerprint, [each and each.version for each in (outputs, metrics)])
    grades, reviews = stored("grades", goal.key), stored(REVIEWS, goal.key)
    if goal.judges or reviews:
        stamp = fingerprint(stamp, goal.judges, goal.judges_version, reviews and reviews.version)
    if outputs is None:
        return Work(goal, Action.EVALUATE, "there is no result yet", stamp)
    reason, failed = _damage(outputs) or _why_ask(goal, outputs), outputs.asking.tally["failed"]
    why_grade, ungraded = _why_grade(goal, outputs, grades), grades and grades.grading and grades.grading.ungraded
    if (reason or failed or why_grade or ungraded) and _would_shrink(goal, outputs):
        return _for_result(replace(goal, key=goal.key._replace(part=TRIAL)), stored)
    if reason:
        other = goal.key.part != TRIAL and _made_differently(goal.options, outputs.options)
        about_models = not outputs.damaged_files and _changed_parts(goal, outputs) in ([], ["model"])
        replaces = outputs.options if other else None
        return Work(goal, Action.EVALUATE, reason, stamp, replaces, is_about_models=about_models)
    if why_grade and not failed:
        return Work(goal, Action.GRADE, why_grade, stamp, only_grades=True, is_about_models=why_grade == _JUDGE_CHANGED)
    if damage := _damage(scores) or _damage(metrics) or _damage(reviews):
        return Work(goal, Action.EVALUATE if failed else Action.RESCORE, damage, stamp)
    is_scored = metrics is not None and metrics.files.get("outputs") == outputs.files.get("outputs")
    if failed and is_scored:
        reason = f"{failed} of its requests failed: {outputs.asking.first_error}"
        return Work(goal, Action.RETRY, reason, stamp, is_stale=False)
    if scores is None or metrics is None or not is_scored:
        return Work(goal, Action.EVALUATE if failed else Action.RESCORE, "its run ended before it was scored", stamp)
    wanted = (
        scores_fingerprint(grades or outputs, goal.scorer_version),
        metrics_fingerprint(scores, reviews),
        goal.scorer_version,
    )
    if wanted != (scores.fingerprint, metrics.fingerprint, metrics.scorer_version):
        is_scorer = metrics.scorer_version != goal.scorer_version or not (grades or reviews)
        return Work(goal, Action.RESCORE, f"the {'scorer' if is_scorer else 'grades or reviews'} changed", stamp)
    if grades and grades.grading and ungraded:
        reason = f"{ungraded} of its answers are ungraded: {grades.grading.first_cause}"
        return Work(goal, Action.RETRY, reason, stamp, only_grades=True, is_stale=False)
    return goal


def _damage(partition: Partition | None) -> str | None:
    return f"its file {partition.damaged_files[0]} is damaged" if partition and partition.damaged_files else None


def _changed_parts(goal: ResultGoal, outputs: Partition) -> list[str]:
    asking = outputs.asking
    made_from = {
        "dataset": asking.dataset_version,
        "prompt": asking.prompt_version,
        "model": fingerprint(asking.identity),
    }
    return [name for name, version in goal.parts.items() if version != made_from[name]]


def _why_ask(goal: ResultGoal, outputs: Partition) -> str | None:
    asking, options, before, changed = outputs.asking, goal.options, outputs.options, _changed_parts(goal, outputs)
    if options.shaping() != before.shaping():
        changed.append("options")
    if changed or goal.fingerprint not in (None, outputs.fingerprint):
        return f"the {' and the '.join(changed or ['way of asking'])} changed"
    if reason := goal.ask_again or asking.outdated:
        return reason
    if asking.limited and before.asks_less_than(options):
        return "the stored result has fewer items"
    if options.rotations and goal.rotates and not before.rotations:
        return "the stored result has no rotations"
    return None if options.use_cache else "stored responses are not to be used"


def _why_grade(goal: ResultGoal, outputs: Partition, grades: Partition | None) -> str | None:
    if grades is None or (before := grades.grading) is None:
        return "it has no grades yet" if goal.judges else None
    if before.outputs != outputs.version:
        return "its run ended before it was graded"
    wanted = grades_fingerprint(outputs, goal.judges, goal.judges_version or before.version)
    return (_damage(grades) or goal.grade_again) if wanted == grades.fingerprint else _JUDGE_CHANGED


def _would_shrink(goal: ResultGoal, outputs: Partition) -> bool:
    is_partial = goal.options.limits(goal.items.dataset.askable)
    return goal.key.part != TRIAL and is_partial and goal.options.asks_less_than(outputs.options)


def _made_differently(options: RunOptions, before: RunOptions) -> bool:
    return (options.shaping(), options.model_settings) != (before.shaping(), before.model_settings)
