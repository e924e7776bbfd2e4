"""What each system's answers were, what they cost and where they were asked."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from legal_assets.store.facts import IMPORTED_BACKEND, PREDICTIONS_BACKEND
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.reading import connect, fetch_rows
from legal_assets.store.store import Store
from legal_assets.tasks.open.outcomes import LEAST_RIGHT_GRADE

_LEAST_RIGHT = 100 * LEAST_RIGHT_GRADE
# Each scored answer with its outcome, which is null where the task has no right or wrong. A reviewer's grade takes the
# place of the judge's.
ANSWER_OUTCOMES = f"""
    SELECT s.*, reviewed, review_comment, counts['points'] IS NOT NULL AS judged,
           CASE
               WHEN reviewed >= {_LEAST_RIGHT} THEN if(counts['without_answer'] > 0, 'rightly absent', 'right')
               WHEN reviewed IS NOT NULL THEN
                   CASE WHEN counts['without_answer'] > 0 THEN 'invented' WHEN counts['missed'] > 0 THEN 'missed'
                        ELSE 'wrong' END
               WHEN coalesce(counts['with_answer'], counts['without_answer']) IS NULL AND (judged OR correct IS NULL)
                   THEN CASE WHEN judged THEN if(score >= {_LEAST_RIGHT}, 'right', 'wrong') END
               WHEN counts['rightly_absent'] > 0 THEN 'rightly absent'
               WHEN counts['invented'] > 0 THEN 'invented'
               WHEN counts['missed'] > 0 THEN 'missed'
               WHEN correct = 1 OR counts['right'] > 0 THEN 'right'
               WHEN correct < 1 OR counts['wrong'] > 0 THEN 'wrong'
           END AS outcome
    FROM scores s LEFT JOIN (
        SELECT model, task, split, item_id, answer AS predicted, 100 * avg(grade) AS reviewed,
               string_agg(nullif(comment, ''), chr(10) ORDER BY reviewer) AS review_comment
        FROM reviews WHERE NOT replaced GROUP BY ALL
    ) USING (model, task, split, item_id, predicted)
"""
_CHOSEN = "list_contains($1, task) AND split = $2 AND list_contains($3, model)"
_COUNTS = f"""
    WITH answers AS (
        SELECT model, CASE
            WHEN status = 'failed' THEN 'failed'
            WHEN outcome = 'missed' OR (refused OR status = 'unanswered') AND coalesce(outcome, 'wrong') = 'wrong'
                THEN 'declined'
            ELSE coalesce(outcome, 'ungraded') END AS kind
        FROM (SELECT *, coalesce(mode, 0) AS m, coalesce(sample, 0) AS s FROM outputs WHERE {_CHOSEN})
        LEFT JOIN (
            SELECT model, task, item_id, coalesce(mode, 0) AS m, coalesce(sample, 0) AS s, outcome
            FROM ({ANSWER_OUTCOMES}) WHERE protocol = 'official' AND {_CHOSEN}
        ) USING (model, task, item_id, m, s)
    ),
    quoted AS (
        SELECT model, task, split, status FROM quotes
        UNION ALL
        SELECT model, task, split, passage_status FROM field_results WHERE outcome IN ('right', 'wrong', 'invented')
        UNION ALL
        SELECT model, task, split, status FROM retrieved WHERE text IS NOT NULL
    ),
    kinds AS (
        FROM answers
        UNION ALL
        SELECT model, if(status = 'found', 'true quotation', 'false quotation')
        FROM quoted WHERE status IN ('found', 'altered', 'not found') AND {_CHOSEN}
        UNION ALL
        SELECT model, CASE status WHEN 'matched' THEN 'true citation' WHEN 'cannot be checked' THEN 'unchecked citation'
            WHEN 'not in your list' THEN 'unlisted citation' ELSE 'false citation' END
        FROM cited WHERE {_CHOSEN}
        UNION ALL
        SELECT model, if(status IN ('unknown document', 'outside the text'), 'false citation', 'true citation')
        FROM retrieved WHERE status <> 'cannot be checked' AND {_CHOSEN}
    )
    SELECT model, kind, count(*) AS count FROM kinds GROUP BY ALL
"""
_EFFORT = f"""
    FROM (
        SELECT model, count(DISTINCT (task, item_id, mode)) AS questions, coalesce(max(sample), 0) + 1 AS samples,
               quantile_disc(seconds, [0.5, 0.95]) FILTER (seconds > 0 AND status <> 'failed') AS seconds
        FROM outputs WHERE {_CHOSEN} GROUP BY ALL
    ) JOIN (
        SELECT model, if(count(cost_usd) = count(*), sum(cost_usd), NULL) AS cost
        FROM results WHERE {_CHOSEN} GROUP BY ALL
    ) USING (model)
"""
# These answer many requests at once, so one request has no time of its own.
_BATCHED = ("hf", "vllm")
_ASKED_ELSEWHERE = (PREDICTIONS_BACKEND, IMPORTED_BACKEND)
# What these store as a cost of 0 means only that none was given.
_STATE_THEIR_OWN_COST = (*_ASKED_ELSEWHERE, "python")
_NOT_KNOWN = "not known"


@dataclass(frozen=True)
class Outcomes:
    """Of one system on some tasks. A count is None where nothing could be checked."""

    # By kind of answer, quotation and citation, as `_COUNTS` names them.
    counts: Counter[str]
    # The most replies to one question. Each is counted and paid for.
    samples: int
    cost_per_question: float | None
    median_seconds: float | None
    # One reply in twenty took at least so long.
    slow_seconds: float | None
    sent_to: str
    # By judge, where it got the documents and the answers.
    judges: dict[str, str]
    # What a cell or question with no reply is called.
    lacking: str

    @property
    def right(self) -> int:
        return self.counts["right"] + self.counts["rightly absent"]

    @property
    def wrong(self) -> int:
        return self.counts["wrong"]

    @property
    def declined(self) -> int:
        return self.counts["declined"]

    @property
    def invented(self) -> int | None:
        return self.counts["invented"] if self.counts["invented"] or self.counts["rightly absent"] else None

    @property
    def is_graded(self) -> bool:
        """False where nothing tells right from wrong, as with word overlap."""
        return bool(self.counts["right"] or self.wrong or not self.counts["ungraded"])

    @property
    def answers(self) -> int:
        others = sum(self.counts[kind] for kind in ("invented", "failed", "ungraded"))
        return self.right + self.wrong + self.declined + others

    @property
    def quotations(self) -> int:
        return self.counts["true quotation"] + self.counts["false quotation"]

    @property
    def false_quotations(self) -> int | None:
        return self.counts["false quotation"] if self.quotations else None

    @property
    def citations(self) -> int:
        """Those that were checked."""
        return sum(self.counts[f"{kind} citation"] for kind in ("true", "false", "unlisted"))

    @property
    def false_citations(self) -> int | None:
        """Without those that the user's list merely lacks."""
        return self.counts["false citation"] if self.citations else None


def read_outcomes(store: Store, models: Sequence[str], tasks: Sequence[str], split: str) -> dict[str, Outcomes]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with connect(store.home.database) as connection:
        chosen = [list(tasks), split, list(models)]
        for row in fetch_rows(connection, _COUNTS, chosen):
            counts[row["model"]][row["kind"]] = row["count"]
        efforts = {row["model"]: row for row in fetch_rows(connection, _EFFORT, chosen)}
    found = {}
    for model in (model for model in models if model in efforts):
        results = list(filter(None, (store.get("metrics", Key(task, split, model)) for task in tasks)))
        found[model] = _outcomes(counts[model], efforts[model], results)
    return found


def is_known_cost(cost: float | None, result: Partition) -> bool:
    return bool(cost) or (cost is not None and result.asking.identity.get("backend") not in _STATE_THEIR_OWN_COST)


def _outcomes(counts: Counter[str], effort: dict[str, Any], results: Sequence[Partition]) -> Outcomes:
    backends = {result.asking.identity.get("backend") for result in results}
    is_priced = all(is_known_cost(effort["cost"], result) for result in results)
    median, slow = effort["seconds"] if effort["seconds"] and backends.isdisjoint(_BATCHED) else (None, None)
    unknown = _NOT_KNOWN if backends.isdisjoint(_ASKED_ELSEWHERE) else f"{_NOT_KNOWN}: answers from a file"
    places = dict.fromkeys(result.asking.sent_to or unknown for result in results)
    gradings = [result.grading for result in results if result.grading]
    judges = {judge: each.sent_to.get(judge) or _NOT_KNOWN for each in gradings for judge in each.judges}
    lacking = "missing" if any(result.asking.is_from_a_file for result in results) else "failed"
    cost = effort["cost"] / effort["questions"] if is_priced else None
    return Outcomes(counts, effort["samples"], cost, median, slow, "; ".join(places), judges, lacking)
