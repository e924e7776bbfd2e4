"""The one table with which a run ends: a row for each model on each leaderboard, folder or task."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from legal_assets.analysis.contests import Contest, Score, is_baseline
from legal_assets.analysis.outcomes import Outcomes
from legal_assets.analysis.recommendation import Recommendation
from legal_assets.api.records import Run
from legal_assets.cli._printing import print_table
from legal_assets.core.cells import printable
from legal_assets.core.records import TaskSplit
from legal_assets.scoring.wording import counted, interval_text
from legal_assets.store.partitions import Key
from legal_assets.store.reading import query
from legal_assets.store.store import Store
from legal_assets.tasks.registry import benchmark_named
from legal_assets.tasks.stored import require

_SCORE = "score (95%)"
# Counting the answers takes queries for each leaderboard, which a run on many is spared.
MOST_IN_DETAIL = 3
_HEALTH = ("failed", "cut off", "refused", "unreadable", "truncated")
_RATES = {
    "score_majority": ("majority vote", ".1f"),
    "consistency": ("consistency", ".3f"),
    "letter_bias": ("letter bias", ".3f"),
    "accuracy_over_rotations": ("accuracy over rotations", ".3f"),
    "answer_words": ("words an answer", ".0f"),
}
_CHOSEN = "list_contains(?, task || '/' || split)"
_RESULTS = f"""
    SELECT model, task, split, failed, cut_off AS "cut off", refused, unreadable_count AS unreadable, truncated
    FROM results WHERE {_CHOSEN} AND NOT starts_with(model, 'baseline:')
"""
_METRICS = f"""
    SELECT model, task, split, metric, avg(value) AS value
    FROM metrics JOIN results USING (model, task, split)
    WHERE {_CHOSEN} AND list_contains(?, metric) AND protocol = 'official' AND value IS NOT NULL
      AND (metric <> 'answer_words' OR judge IS NOT NULL)
    GROUP BY ALL ORDER BY ALL
"""
_CORRECTED = f"""
    SELECT model, task, split, avg(value) AS score FROM task_scores
    WHERE {_CHOSEN} AND protocol = 'corrected' GROUP BY ALL
"""
_TOTALS = """
    SELECT benchmark AS name, split, model, protocol, level, score, note, published,
           list_position([each.level FOR each IN benchmark_levels], level) AS place
    FROM leaderboard
    LEFT JOIN (SELECT DISTINCT ON (benchmark) benchmark, benchmark_levels FROM datasets) USING (benchmark)
    UNION ALL
    SELECT folder, split, model, protocol, 'total', score, note, false, 0 FROM folder_scores WHERE is_total
    ORDER BY place
"""

Row = dict[str, str]


def print_results_table(done: Run, found: Sequence[Recommendation]) -> None:
    table = _Table(done, len(found))
    rows = [row for each in found for row in table.rows_of(each)] + list(_trial_rows(done))
    if not rows:
        return
    middle = dict.fromkeys(column for row in rows for column in row if column not in ("task", "note"))
    has_tasks = len({row["task"] for row in rows}) > 1
    columns = [*["task"] * has_tasks, *middle, "note"]
    if all(row.get("corrected", "") in ("", row[_SCORE].split()[0]) for row in rows):
        columns = [each for each in columns if each != "corrected"]
    # A count that is 0 for every model says nothing.
    shown = [each for each in columns if any(row.get(each, "0") != "0" for row in rows)]
    print_table(shown, ([printable(row.get(column, "")) for column in shown] for row in rows))


class _Table:
    def __init__(self, done: Run, among: int) -> None:
        # How many leaderboards, folders or tasks share the table.
        self._among = among
        self._named, where = done.named, [[str(each) for each in done.task_splits]]
        self._health = {_key(row): row for row in query(done.home, _RESULTS, where)}
        self._corrected = {_key(row): row["score"] for row in query(done.home, _CORRECTED, where)}
        self._totals: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
        for row in query(done.home, _TOTALS):
            self._totals[row["name"], "imported" if row["published"] else row["split"]].append(row)
        store = Store(done.home)
        readers = {each: require(store, "items", Key(*each)).dataset.benchmark for each in done.task_splits}
        printed = {name: benchmark_named(name).report_text().printed for name in set(readers.values())}
        self._rates: dict[tuple[str, str, str], Row] = defaultdict(dict)
        wanted = [*_RATES, *(name for names in printed.values() for name in names)]
        for row in query(done.home, _METRICS, [*where, wanted]):
            if (metric := row["metric"]) in _RATES or metric in printed[readers[TaskSplit(row["task"], row["split"])]]:
                heading, form = _RATES.get(metric, (metric.replace("_", " "), ".3f"))
                self._rates[_key(row)][heading] = format(row["value"], form)

    def rows_of(self, found: Recommendation) -> Iterator[Row]:
        matter, contest = found.matter, found.matter.contest
        outcomes = found.outcomes if self._among <= MOST_IN_DETAIL and len(matter.tasks) == 1 else {}
        rows = [
            (score, {"task": matter.title} | self._row(score, contest, matter.task, outcomes.get(score.model)))
            for score in (matter.scores if self._among == 1 else self._chief(matter.scores))
        ]
        for each in self._totals[contest.name, contest.split] if matter.task is None else ():
            if each["published"] and each["level"] == "total":
                score = Score(each["model"], each["score"], None, None, complete=True, reviewed=False)
                row = {"task": matter.title, "model": score.model, _SCORE: _score_text(score)}
                rows.append((score, row | self._of_total(score, contest, published=True)))
        yield from (row for _, row in sorted(rows, key=lambda pair: (not pair[0].complete, -pair[0].value)))
        has_rates = any(split == contest.split and task in matter.tasks for _, task, split in self._rates)
        if len(matter.tasks) > 1 and (contest.is_folder or has_rates):
            for task, scores in contest.by_task.items():
                yield from ({"task": task} | self._row(score, contest, task) for score in self._chief(scores))

    def _chief(self, scores: Sequence[Score]) -> list[Score]:
        """The systems, and of the baselines the best and those that were named."""
        best = next((score for score in scores if is_baseline(score.model)), None)
        return [each for each in scores if each is best or each.model in self._named or not is_baseline(each.model)]

    def _row(self, score: Score, contest: Contest, task: str | None, outcomes: Outcomes | None = None) -> Row:
        """For one task, or with None for the total."""
        row = {"model": score.model, _SCORE: _score_text(score)}
        keys = [(score.model, each, contest.split) for each in ([task] if task else contest.by_task)]
        if task:
            row |= _corrected(self._corrected.get(keys[0])) | {"note": "" if score.complete else "incomplete"}
        else:
            row |= self._of_total(score, contest)
        row |= _counts(outcomes) if outcomes else {}
        row |= self._rates.get(keys[0], {}) if len(keys) == 1 else {}
        results = [self._health[key] for key in keys if key in self._health]
        return row | {kind: f"{sum(each[kind] or 0 for each in results):,}" for kind in _HEALTH if results}

    def _of_total(self, score: Score, contest: Contest, *, published: bool = False) -> Row:
        rows = self._totals[contest.name, contest.split]
        own = [row for row in rows if (row["model"], row["published"]) == (score.model, published)]
        cells = {(row["protocol"], row["level"]): row for row in own if row["score"] is not None}
        levels = {level: row["score"] for (protocol, level), row in cells.items() if protocol == "official"}
        del levels["total"]
        return {
            **_corrected(cells.get(("corrected", "total"), {}).get("score")),
            **{level: f"{value:.1f}" for level, value in levels.items() if len(levels) > 1 and self._among == 1},
            "note": cells["official", "total"]["note"] or "",
        }


def _key(row: Mapping[str, Any]) -> tuple[str, str, str]:
    return row["model"], row["task"], row["split"]


def _score_text(score: Score) -> str:
    return f"{score.value:.1f} {interval_text(score.low, score.high)}".strip()


def _corrected(value: float | None) -> Row:
    return {"corrected": "" if value is None else f"{value:.1f}"}


def _counts(outcomes: Outcomes) -> Row:
    verdicts = {"right": outcomes.right, "wrong": outcomes.wrong, "declined": outcomes.declined}
    counts = {
        # A task that is scored by overlap has no right or wrong.
        **(verdicts if outcomes.right or outcomes.wrong else {}),
        "invented": outcomes.invented,
        "false quotations": outcomes.false_quotations,
        "false citations": outcomes.false_citations,
        "citations not in your list": outcomes.counts["unlisted citation"],
    }
    cells = {name: f"{count:,}" for name, count in counts.items() if count is not None}
    # The score gives no credit for these, so a system that finds nothing can have many right and score 0.
    if absent := outcomes.counts["rightly absent"]:
        cells["right"] += f" ({absent:,} absent)"
    return cells


def _trial_rows(done: Run) -> Iterator[Row]:
    by_result = defaultdict(list)
    for row in done.trial_metrics:
        if (row["metric"], row["protocol"]) == ("score", "official") and row["value"] is not None:
            by_result[_key(row)].append(row)
    for (model, task, _), modes in by_result.items():
        interval = interval_text(modes[0]["ci_low"], modes[0]["ci_high"]) if len(modes) == 1 else ""
        score = f"{fmean(each['value'] for each in modes):.1f} {interval}".strip()
        note = f"this run, on {counted(modes[0]['n'], 'item')}; not stored"
        yield {"task": task, "model": model, _SCORE: score, "note": note}
