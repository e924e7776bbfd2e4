"""`review_export` and `review_import`: a person grades a random sample, which corrects the judge's score."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from legal_assets.analysis.results import results_of
from legal_assets.api.arguments import HomeArgument, Location
from legal_assets.api.session import Session
from legal_assets.core.errors import ConfigError, InputError, Problem
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.engine.stages.outputs import labels_of
from legal_assets.engine.stages.reviewing import DRAWS, draw, record_reviews, shown
from legal_assets.engine.targets import Target, is_baseline
from legal_assets.scoring.judging.marking import Marking
from legal_assets.store.partitions import Key, Partition, Selection
from legal_assets.store.reading import existing_store
from legal_assets.store.store import Store
from legal_assets.tasks.open.review_sheets import SUFFIXES, Filled, is_review_sheet, read_sheet, write_sheet
from legal_assets.tasks.stored import task_of

_SHOWN = ("item_id", "answer", "answer_version", "marking_version", "pool")
_MOST_FAULTS_SHOWN = 10
# A reviewer rounds a negative grade to two places.
_ROUNDING = 0.005

Draw = Mapping[str, Any]


@dataclass(frozen=True)
class ReviewSheet:
    path: Path
    answers: int
    problems: list[Problem]


@dataclass(frozen=True)
class ReviewImport:
    new: int
    # Grades that take the place of the same reviewer's earlier ones, which stay in the table `reviews`.
    changed: int
    blank: int
    # For each result that the sheet is of, its row of `review_summaries` and the judge's `score`.
    summaries: list[dict[str, Any]]
    problems: list[Problem]


def review_export(
    output: Location,
    *,
    task: str | None = None,
    model: str | None = None,
    n: int = 50,
    split: str | None = None,
    seed: int = 0,
    home: HomeArgument = None,
) -> ReviewSheet:
    """Write a random sample of a model's answers to a sheet. It shows neither the model's name nor the judge's grade.

    Args:
        output: A `.csv` or `.xlsx` file. Only a review sheet without grades is overwritten.
        task: The task. With `model` and `split`, it can be left out where the home has only one.
        n: How many answers. Those that have a review already are not drawn again.
        seed: Another seed draws other answers.

    Example:
        review_export("review.xlsx", task="leases", model="openai:m", n=50)
    """
    path, store = Path(output).expanduser(), existing_store(Home.locate(home))
    if path.suffix.lower() not in SUFFIXES:
        raise ConfigError(f"A review sheet's name ends in {' or '.join(SUFFIXES)}, unlike {path.name}.")
    if not (isinstance(n, int) and n >= 1):
        raise ConfigError(f"The number of answers to draw is 1 or more, not {n!r}.")
    _refuse_to_lose_work(path)
    result = _one_result(store, task, model, split)
    answers, pool = draw(store, result, n, seed)
    if not answers:
        raise ConfigError(f"No answer of {result.key.model} on {result.key.task_split} is left to review.")
    records = []
    with store.home.editing(DRAWS) as draws:
        for answer in answers:
            marking = answer.marking
            drawn = {**labels_of(result.key), **shown(answer), "lowest_grade": marking.lowest_grade, "pool": pool}
            # With a letter first, no spreadsheet takes it for a number.
            draws[review_id := f"r{fingerprint(drawn)[:12]}"] = drawn | {"seed": seed}
            records.append({"review_id": review_id, "item_id": answer.item.item_id, **_cells(marking, answer.text)})
    write_sheet(path, records, min(answer.marking.lowest_grade for answer in answers))
    fewer = [Problem(str(path), f"only {len(answers)} answers are left to review", True)] if len(answers) < n else []
    return ReviewSheet(path, len(answers), fewer)


def review_import(file: Location, *, reviewer: str | None = None, home: HomeArgument = None) -> ReviewImport:
    """Read a filled sheet, and correct the judge's score by it. A sheet with a fault is not imported at all.

    Args:
        file: The sheet, in any order of rows. Rows with no grade are passed over.
        reviewer: Who graded. The grades of several reviewers for one answer are averaged.

    Example:
        review_import("review.xlsx").summaries[0]["score_reviewed"]
    """
    path, where = Path(file).expanduser(), existing_store(Home.locate(home)).home
    sheet, draws = read_sheet(path), where.recall(DRAWS)
    faults = [each.cause for each in sheet.problems if not each.warning]
    given: dict[Key, dict[tuple[str, str], dict[str, Any]]] = defaultdict(dict)
    for row in sheet.filled:
        try:
            drawn = _drawn(row, draws)
        except LookupError as error:
            faults.append(f"{row.place}: {error}")
            continue
        review = {name: drawn[name] for name in _SHOWN}
        review |= {"reviewer": reviewer or row.reviewer or "reviewer", "grade": row.grade, "comment": row.comment}
        its = given[Key(drawn["task"], drawn["split"], drawn["model"])]
        if not drawn["lowest_grade"] * (1 + _ROUNDING) - _ROUNDING * bool(drawn["lowest_grade"]) <= row.grade <= 1:
            faults.append(f"{row.place}: the grade {row.grade:g} is not from {drawn['lowest_grade']:.2g} to 1")
        elif its.setdefault((review["reviewer"], drawn["answer_version"]), review)["grade"] != row.grade:
            faults.append(f"{row.place}: an earlier row gives this answer another grade")
    if faults or not given:
        more = [f"and {len(faults) - _MOST_FAULTS_SHOWN} more"] if len(faults) > _MOST_FAULTS_SHOWN else []
        causes = "; ".join(faults[:_MOST_FAULTS_SHOWN] + more) or "no row has a grade"
        raise InputError(path, f"{causes}. Nothing was imported.")
    with Session(where) as session:
        counts = [record_reviews(session.store, key, list(its.values())) for key, its in given.items()]
        session.rescore([Target(key) for key in given if session.store.get("metrics", key)])
        summaries = [each for key in given for each in _summaries(session.store, key)]
    problems = [each for each in sheet.problems if each.warning]
    problems += [
        Problem(f"{each['model']} on {each['task']}", each["note"], True) for each in summaries if each["note"]
    ]
    new, changed = map(sum, zip(*counts, strict=True))
    return ReviewImport(new, changed, sheet.blank, summaries, problems)


def _refuse_to_lose_work(path: Path) -> None:
    if not (path.is_file() and path.stat().st_size):
        return
    if not is_review_sheet(path):
        raise ConfigError(f"{path} exists, and is not a review sheet as it was exported. Choose another file.")
    if (sheet := read_sheet(path)).filled or not all(each.warning for each in sheet.problems):
        raise ConfigError(f"{path} holds grades. Choose another file.")


def _one_result(store: Store, task: str | None, model: str | None, split: str | None) -> Partition:
    stored, selection = store.all("metrics"), Selection(tasks=[task] if task else (), split=split)
    if model:
        chosen = list(results_of(store, stored, model, selection).values())
    else:
        chosen = [each for each in stored if selection.includes(each.key) and not is_baseline(each.key.model)]
    if not (chosen := [each for each in chosen if task_of(each).takes_judge]):
        raise ConfigError("There is no such result on open questions. Make one with 'legal-assets run --judge MODEL'.")
    if len(chosen) > 1:
        names = "; ".join(f"{each.key.model} on {each.key.task_split}" for each in chosen)
        raise ConfigError(f"Choose one result with --task, --model and --split: {names}.")
    return chosen[0]


def _cells(marking: Marking, answer: str) -> dict[str, str]:
    lines = [
        f"[{each.weight:+g}{' each time' if each.scale == 'times' else ''}] {each.text}" for each in marking.criteria
    ]
    return {
        "question": marking.question,
        "context": marking.besides_attachments if marking.attachments else marking.material,
        "attachments": "; ".join(marking.attachments),
        "reference": marking.reference,
        "rubric": "\n".join(
            [*lines, f"Grade: the points earned, divided by {marking.most_points:g}."] if lines else []
        ),
        "answer": answer,
    }


def _drawn(row: Filled, draws: Mapping[str, Draw]) -> Draw:
    """The answer that the row showed. Raises LookupError if that is not certain."""
    same_text = [each for each in draws.values() if _gist(each["answer"]) == _gist(row.answer)]
    if not row.review_id:
        named = [each for each in draws.values() if each["item_id"].lstrip("0") == row.item_id.lstrip("'0")]
        found = [each for each in named if each in same_text] or named
        if len({(each["model"], each["task"], each["split"], each["answer_version"]) for each in found}) != 1:
            raise LookupError(f"the item {row.item_id!r} names no single exported answer; keep the column review_id")
        # The earliest sheet's pool claims the least about answers that came later.
        return found[0]
    if row.review_id not in draws:
        raise LookupError(f"this home exported no answer with the review_id {row.review_id!r}; check --home")
    if _gist(row.answer) and same_text and draws[row.review_id] not in same_text:
        raise LookupError("its review_id is that of another answer, as happens when only some columns are sorted")
    return draws[row.review_id]


def _gist(answer: str) -> str:
    """What is left of an answer's start in any encoding that a spreadsheet saves."""
    return re.sub(r"[^A-Za-z0-9]", "", answer[:4000])[:1000]


def _summaries(store: Store, key: Key) -> list[dict[str, Any]]:
    if (result := store.get("metrics", key)) is None:
        return []
    score = next((row["value"] for row in store.rows(result, "metrics") if row["metric"] == "score"), None)
    return [row | {"score": score} for row in store.rows(result, "review_summaries")]
