"""As many items as fit into the report, in a fair order."""

import glob
from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Any

from legal_assets.analysis.outcomes import ANSWER_OUTCOMES
from legal_assets.analysis.report import evidence
from legal_assets.analysis.report.item_data import AnswerKey, ItemWriter
from legal_assets.analysis.report.pool import TextPool, encoded
from legal_assets.analysis.report.source import Source

# This bounds the memory of the query and the time of a search in the browser.
MOST_ANSWERS = 150_000

# Tasks take turns, and within one the items come in the order of a hash: a fair sample that is the same each time. A
# review table has all its outcomes in the grid, so its cells come by how much there is to look at.
_CHOSEN = f"""
    WITH cells AS (
        SELECT task, split, item_id, md5(min(document)) AS contract,
               min(CASE WHEN starts_with(model, 'baseline:') THEN 2 WHEN passage_status <> 'found' THEN 0
                        WHEN outcome = 'rightly absent' THEN 2 WHEN outcome = 'right' THEN 1 ELSE 0 END) AS calm
        FROM field_results GROUP BY ALL
    ),
    asked AS (
        SELECT *, row_number() OVER (PARTITION BY task, split ORDER BY calm, contract, md5(item_id)) AS turn
        FROM (SELECT task, split, item_id, count(*) AS answers FROM outputs GROUP BY ALL)
        LEFT JOIN cells USING (task, split, item_id)
    ),
    chosen AS (
        FROM asked QUALIFY sum(answers) OVER (ORDER BY turn, task, split) <= {MOST_ANSWERS}
    )
"""
_ITEMS = f"""
    {_CHOSEN},
    -- From the files, where a prompt holds the ids of its documents. The view `outputs` would put in all their texts.
    prompts AS (
        SELECT task, split, item_id, list({{prompt: prompt, askers: askers}}) AS prompts
        FROM (
            SELECT task, split, item_id, prompt, list((model, mode)) AS askers
            FROM read_parquet($1, union_by_name = true, hive_partitioning = false)
            SEMI JOIN chosen USING (task, split, item_id) GROUP BY ALL
        )
        GROUP BY ALL
    ),
    -- Alone, a right answer can score under 100 on a metric such as balanced accuracy.
    verdicts AS (
        SELECT model, task, split, item_id, coalesce(mode, 0) AS m, coalesce(sample, 0) AS s, bool_or(stale) AS stale,
               list((protocol, predicted, if(correct = 1 AND NOT judged, 100, score), unreadable > 0)) AS verdicts,
               min(outcome) FILTER (protocol = 'official') AS outcome, bool_or(judged) AS judged,
               min(reviewed) AS reviewed, min(review_comment) AS review_comment
        FROM ({ANSWER_OUTCOMES}) SEMI JOIN chosen USING (task, split, item_id) GROUP BY ALL
    ),
    replies AS (
        SELECT task, split, item_id,
               list({{model: model, mode: mode, sample: sample, output: output, status: status, stale: stale,
                      refused: refused, cut_off: cut_off, truncated: truncated, reasoning: reasoning,
                      system: system, messages: messages, error: regexp_replace(error, '(^|\\s)/\\S*/', '\\1', 'g'),
                      detail: if(list_contains($2::VARCHAR[], task), detail, NULL), verdicts: verdicts,
                      outcome: outcome, judged: judged, reviewed: reviewed, review_comment: review_comment}}) AS replies
        FROM (
            SELECT *, coalesce(mode, 0) AS m, coalesce(sample, 0) AS s
            FROM outputs SEMI JOIN chosen USING (task, split, item_id)
        )
        LEFT JOIN verdicts USING (model, task, split, item_id, m, s)
        GROUP BY ALL
    )
    SELECT task, split, item_id, question, options, answer, flags, metadata, document_ids, prompts, replies, calm,
           if(calm IS NULL, NULL, context) AS context
    FROM chosen JOIN prompts USING (task, split, item_id) JOIN replies USING (task, split, item_id)
    LEFT JOIN items USING (task, split, item_id)
    ORDER BY turn, task, split
"""
_ASKED = "SELECT task, split, count(DISTINCT item_id) AS items FROM outputs GROUP BY ALL ORDER BY ALL"


@dataclass
class ItemSample:
    # JSON for templates/items.js, safe inside a script element.
    data: str = ""
    asked: dict[tuple[str, str], int] = field(default_factory=dict)
    shown: Counter[tuple[str, str]] = field(default_factory=Counter)
    shortened_texts: int = 0
    # Those whose text is left out of the prompts.
    documents_left_out: int = 0

    @property
    def left_out(self) -> int:
        return sum(self.asked.values()) - self.shown.total()


def sample_items(
    source: Source, most_bytes: int, note_queries: Mapping[str, str], columns: Set[tuple[str, str]]
) -> ItemSample:
    """`note_queries` are the benchmarks' `answer_notes`. Items are filtered by `columns`: task/split and name."""
    sample = ItemSample(asked={(row["task"], row["split"]): row["items"] for row in source.rows(_ASKED)})
    pool, items, item_bytes = TextPool(), list[str](), 0
    if most_bytes:
        writer = ItemWriter(source, pool, columns, _notes(source, note_queries), _evidence_rows(source))
        files = [
            str(source.store.home.root / each.files["outputs"]) for each in source.results if "outputs" in each.files
        ]
        for row in source.stream(_ITEMS, [list(map(glob.escape, files)), list(writer.span_tasks)]):
            before, new = pool.size, [encoded(each) for each in writer.items(row)]
            needed = sum(len(each.encode()) + 1 for each in new)
            if item_bytes + needed + pool.bytes > most_bytes:
                pool.go_back(before)
                break
            items += new
            item_bytes += needed
            sample.shown[row["task"], row["split"]] += 1
        pool.restore(most_bytes - item_bytes)
    sample.shortened_texts, sample.documents_left_out = (len(pool.shortened(documents=each)) for each in (False, True))
    parts = {"lines": pool.lines, "texts": pool.texts, "items": items}
    sample.data = "{" + ",".join(f'"{name}":[{",".join(values)}]' for name, values in parts.items()) + "}"
    return sample


def _key(row: Mapping[str, Any]) -> AnswerKey:
    return row["model"], row["task"], row["split"], row["item_id"]


def _notes(source: Source, queries: Mapping[str, str]) -> dict[str, dict[AnswerKey, str]]:
    return {heading: {_key(row): row["note"] for row in source.stream(sql)} for heading, sql in queries.items()}


def _evidence_rows(source: Source) -> dict[AnswerKey, dict[str, list[dict[str, Any]]]]:
    found: dict[AnswerKey, dict[str, list[dict[str, Any]]]] = defaultdict(lambda: defaultdict(list))
    stored = {table for result in source.results for table in result.files}
    for table, sql in evidence.QUERIES.items():
        for row in source.stream(f"{_CHOSEN} {sql}") if table in stored else ():
            found[_key(row)][table].append(row)
    return found
