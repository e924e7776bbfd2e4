"""A person's grades of a random sample of answers, and the judge's score corrected by them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from legal_assets.core.hashing import fingerprint
from legal_assets.engine.stages.grading import OpenAnswer, open_answers, stored_grades
from legal_assets.engine.stages.outputs import labels_of
from legal_assets.scoring.counts import Array
from legal_assets.scoring.intervals import NO_SPREAD
from legal_assets.scoring.ppi import CLOSE, FEWEST_REVIEWS, Group, corrected_mean, reviews_to_halve, stratified_mean
from legal_assets.store.partitions import Draft, Key, Partition
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store

# An asset, its table, and the note that is their source. Unlike all else in a home, reviews cannot be made again.
REVIEWS = "reviews"
# The note that holds each answer that was put on a sheet, by its review id.
DRAWS = "review_draws"
# The note with each pool: the versions of all answers that a sheet could have shown. A review names its sheet's pool.
_POOLS = "review_pools"

Row = dict[str, Any]


@dataclass(frozen=True)
class ReviewSummary:
    """One row of the table `review_summaries`. Scores are from 0 to 100, and sql/derived says what each field is."""

    reviews: int
    answers: int
    lapsed: int
    score_reviewed: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    judge_bias: float | None = None
    bias_low: float | None = None
    bias_high: float | None = None
    agreement: float | None = None
    correlation: float | None = None
    reviews_to_halve: int | None = None
    note: str | None = None


def shown(answer: OpenAnswer) -> Row:
    """What ties a review to the answer, and to the reference or rubric, that the reviewer saw."""
    marking = answer.marking
    return {
        "item_id": answer.item.item_id,
        "answer": answer.text,
        "answer_version": fingerprint(answer.item.item_id, marking.question, marking.material, answer.text),
        "marking_version": fingerprint(marking.reference, marking.criteria),
    }


def _standing(store: Store, key: Key) -> list[Row]:
    return [row for row in store.home.recall(REVIEWS).get(fingerprint(key), ()) if not row["replaced"]]


def draw(store: Store, result: Partition, count: int, seed: int) -> tuple[list[OpenAnswer], str]:
    """The first answers without a review in one random order, and the name of the pool that they come from."""
    reviewed = {row["answer_version"] for row in _standing(store, result.key)}
    answers = sorted(open_answers(store, result), key=lambda each: fingerprint(seed, each.name))
    done = {each.item.item_id for each in answers if shown(each)["answer_version"] in reviewed}
    # Of an item's samples one is shown.
    by_item = {each.item.item_id: each for each in answers}
    versions = sorted(shown(each)["answer_version"] for each in by_item.values())
    with store.home.editing(_POOLS) as pools:
        pools[pool := fingerprint(versions)] = versions
    left = sorted(by_item.keys() - done, key=lambda name: _place(seed, result.key, name))
    return [by_item[name] for name in left[:count]], pool


def _place(seed: int, key: Key, item_id: str) -> str:
    return fingerprint(seed, key.task, item_id)


def _skipped(store: Store, key: Key, reviewed: Collection[str], current: Collection[str]) -> int:
    """The answers without a grade that a sheet showed above one with a grade. They may be the hard ones."""
    by_order = defaultdict(list)
    for drawn in store.home.recall(DRAWS).values():
        if "seed" in drawn and labels_of(key).items() <= drawn.items():
            by_order[drawn["seed"], drawn["pool"]].append(
                (_place(drawn["seed"], key, drawn["item_id"]), drawn["answer_version"])
            )
    skipped: set[str] = set()
    for places in by_order.values():
        last = max((place for place, answer in places if answer in reviewed), default="")
        skipped |= {answer for place, answer in places if place < last and answer not in reviewed}
    return len(skipped.intersection(current))


def record_reviews(store: Store, key: Key, given: Sequence[Row]) -> tuple[int, int]:
    """Add reviews, and return how many are new and how many take the place of their reviewer's earlier one."""
    with store.home.editing(REVIEWS) as note:
        rows = note.setdefault(fingerprint(key), [])
        standing = {(row["reviewer"], row["answer_version"]): row for row in rows if not row["replaced"]}
        new = changed = 0
        for review in given:
            earlier = standing.get((review["reviewer"], review["answer_version"]))
            if earlier and all(earlier[name] == review[name] for name in ("grade", "comment", "marking_version")):
                continue
            if earlier:
                earlier["replaced"] = True
            new, changed = new + (not earlier), changed + bool(earlier)
            rows.append({**labels_of(key), **review, "replaced": False, "imported_at": datetime.now(UTC).isoformat()})
    store_reviews(store, key)
    return new, changed


def store_reviews(store: Store, key: Key, run_id: str = "") -> None:
    """Make the table `reviews` show what the note holds."""
    rows, stored = store.home.recall(REVIEWS).get(fingerprint(key)), store.get(REVIEWS, key)
    if rows and (stored is None or stored.damaged_files or stored.version != fingerprint(rows)):
        table = build_table(REVIEWS, map(_table_row, rows))
        store.commit(Draft(REVIEWS, key, fingerprint(rows), {REVIEWS: table}, version=fingerprint(rows)), run_id)


def erase_reviews(store: Store, tasks: Collection[str], kept: Collection[str], *, dry_run: bool = False) -> int:
    """Delete those on these tasks, each given as TASK/SPLIT, but for those of the `kept` answers. Returns how many."""

    def goes(row: Row) -> bool:
        return f"{row['task']}/{row['split']}" in tasks and row["answer_version"] not in kept

    count = sum(goes(row) for rows in store.home.recall(REVIEWS).values() for row in rows)
    if not dry_run:
        with store.home.editing(REVIEWS) as note, store.home.editing(DRAWS) as draws:
            note |= {name: [row for row in rows if not goes(row)] for name, rows in note.items()}
            for review_id in [name for name, drawn in draws.items() if goes(drawn)]:
                del draws[review_id]
        for stored in (each for each in store.all(REVIEWS) if str(each.key.task_split) in tasks):
            if note.get(fingerprint(stored.key)):
                store_reviews(store, stored.key)
            else:
                store.retire([stored])
    return count


def _table_row(review: Row) -> Row:
    row = {name: value for name, value in review.items() if name != "pool"}
    return row | {"imported_at": datetime.fromisoformat(review["imported_at"])}


def summarise(store: Store, result: Partition) -> ReviewSummary | None:
    """None for a result that was never reviewed. A review counts while the result holds the answer that it graded."""
    by_answer: dict[str, list[Row]] = defaultdict(list)
    for row in _standing(store, result.key):
        by_answer[row["answer_version"]].append(row)
    if not by_answer:
        return None
    by_item: dict[str, list[OpenAnswer]] = defaultdict(list)
    human: dict[tuple[str, int | None], float] = {}
    current, outdated = set[str](), 0
    used = {row["pool"] for rows in by_answer.values() for row in rows}
    pools = {name: set(versions) for name, versions in store.home.recall(_POOLS).items() if name in used}
    pools_of: dict[str, frozenset[str]] = defaultdict(frozenset)
    for answer in open_answers(store, result):
        by_item[answer.item.item_id].append(answer)
        versions = shown(answer)
        current.add(versions["answer_version"])
        pools_of[answer.item.item_id] |= {name for name, pool in pools.items() if versions["answer_version"] in pool}
        if reviews := by_answer.get(versions["answer_version"]):
            human[answer.name] = fmean(row["grade"] for row in reviews)
            outdated += any(row["marking_version"] != versions["marking_version"] for row in reviews)
    notes, lapsed = [], by_answer.keys() - current
    if lapsed:
        notes.append(f"{len(lapsed)} reviews are of answers that have changed since. They are kept, but do not count.")
    if outdated:
        notes.append(f"{outdated} reviews were made against an earlier reference or rubric, and still count.")
    if not human:
        return ReviewSummary(0, len(by_item), len(lapsed), note=" ".join(notes))
    reviewed = [its for answers in by_item.values() if (its := [each for each in answers if each.name in human])]
    rest = [answers for answers in by_item.values() if not any(each.name in human for each in answers)]
    found = _summary(reviewed, rest, human, stored_grades(store, result), pools_of, len(lapsed), notes)
    if (
        found.ci_low is None
        or found.ci_high is None
        or not (skipped := _skipped(store, result.key, by_answer, current))
    ):
        return found
    share = skipped / (skipped + found.reviews)
    note = f"{skipped} rows above the last grade have none, so the interval allows for any grade there. Grade them too."
    low, high = (1 - share) * found.ci_low, (1 - share) * found.ci_high + 100 * share
    return replace(found, ci_low=low, ci_high=high, note=" ".join(filter(None, (found.note, note))))


def _summary(
    reviewed: list[list[OpenAnswer]],
    rest: list[list[OpenAnswer]],
    human: Mapping[tuple[str, int | None], float],
    grades: Mapping[tuple[str, int | None], float | None],
    pools_of: Mapping[str, frozenset[str]],
    lapsed: int,
    notes: list[str],
) -> ReviewSummary:
    """Each inner list holds the samples of one item, which count as one answer."""
    items, count = [*reviewed, *rest], len(reviewed)
    judged = np.array([_mean(grades.get(each.name) for each in answers) for answers in items])
    people = np.array([_mean(human[each.name] for each in answers) for answers in reviewed])
    has_grade = ~np.isnan(judged)
    # The estimate is unbiased whatever stands for the judge, so an ungraded answer takes the mean grade.
    centre = float(judged[has_grade].mean() if has_grade.any() else people.mean())
    weights = np.array([answers[0].marking.weight for answers in items])
    weights = weights / weights.mean()
    # The plain mean of these is the weighted mean of the grades.
    guesses = centre + weights * (np.where(has_grade, judged, centre) - centre)
    arrays = centre + weights[:count] * (people - centre), guesses[:count], guesses[count:]
    # An answer that is newer than a sheet could not be drawn for it, so that sheet's reviews do not speak for it.
    places: dict[frozenset[str], list[int]] = defaultdict(list)
    for place, answers in enumerate(items):
        places[pools_of[answers[0].item.item_id]].append(place)
    clusters = [answers[0].item.cluster_id for answers in items]
    groups = [_group(np.array(its), *arrays, clusters) for its in places.values()]
    # How many answers each review stands for.
    stands_for = np.zeros(len(items))
    for its, group in zip(places.values(), groups, strict=True):
        stands_for[its] = group.size / max(1, len(group.human))
    both = np.flatnonzero(has_grade[:count])
    judge = _judge_against(judged[both], people[both], stands_for[both])
    found = corrected_mean(*groups[0]) if len(groups) == 1 else stratified_mean(groups)
    if found is None:
        notes.append(
            "There is no reviewed score, because answers are new or have changed since a sample was drawn, and the "
            f"reviews say too little about {sum(group.unsampled for group in groups)} of the {len(items)} answers. "
            "Review another sheet from 'legal-assets review export'."
        )
        return ReviewSummary(count, len(items), lapsed, **judge, note=" ".join(notes))
    if len(groups) > 1:
        notes.append("Some answers are newer than a review sheet, so old and new answers are corrected separately.")
    if not (has_interval := count >= min(FEWEST_REVIEWS, len(items))):
        notes.append(
            f"An interval, a rank and a test take at least {FEWEST_REVIEWS} reviews, or one of each answer. "
            f"There are {count}."
        )
    return ReviewSummary(
        count,
        len(items),
        lapsed,
        _score(found.value),
        _score(found.low) if has_interval else None,
        _score(found.high) if has_interval else None,
        **judge,
        reviews_to_halve=reviews_to_halve(*arrays) if has_interval and len(groups) == 1 else None,
        note=" ".join(notes) or None,
    )


def _group(places: NDArray[np.int_], human: Array, judged: Array, others: Array, clusters: Sequence[str]) -> Group:
    """`places` count through the reviewed answers and then the others, in rising order."""
    reviewed, rest = places[places < len(human)], places[places >= len(human)] - len(human)
    return Group(human[reviewed], judged[reviewed], others[rest], [clusters[place] for place in places])


def _judge_against(judged: Array, people: Array, stands_for: Array) -> dict[str, Any]:
    if not len(people):
        return {}
    gaps = judged - people
    bias = corrected_mean(gaps * stands_for / stands_for.mean(), np.zeros_like(gaps), np.array([]), lowest=-1.0)
    both_vary = min(judged.std(), people.std()) > NO_SPREAD
    return {
        "judge_bias": 100 * bias.value,
        "bias_low": 100 * bias.low,
        "bias_high": 100 * bias.high,
        "agreement": float(np.average(np.abs(gaps) <= CLOSE + NO_SPREAD, weights=stands_for)),
        "correlation": float(np.corrcoef(judged, people)[0, 1]) if both_vary else None,
    }


def _mean(grades: Iterable[float | None]) -> float:
    known = [grade for grade in grades if grade is not None]
    return fmean(known) if known else np.nan


def _score(grade: float) -> float:
    return 100 * min(max(grade, 0.0), 1.0)
