"""What makes a number in the report doubtful: one sentence for each kind of doubt, with its worst case."""

from collections.abc import Sequence, Set
from typing import Any, NamedTuple

from legal_assets.analysis.contests import is_baseline
from legal_assets.analysis.report.source import Source
from legal_assets.analysis.results import unread_edits
from legal_assets.store.partitions import Key

_MODELS = "FROM results WHERE NOT starts_with(model, 'baseline:')"
_WHERE = "{task}/{split}"
_ON = "{model} on " + _WHERE
_SIZES = """
    FROM results
    JOIN (SELECT model, task, split, max(n) AS scored FROM task_scores GROUP BY ALL) USING (model, task, split)
    JOIN (SELECT task, split, coalesce(published_size, items) - excluded AS size FROM datasets) USING (task, split)
"""
_EDITED = "An input file has changed since a run last read it, so its results may be out of date."
_IS_BIASED = "coalesce(bias_low > 0 OR bias_high < 0, false)"


def _share(count: str, whole: str) -> str:
    return f"SELECT *, {count} / {whole} AS share {_MODELS} AND {count} > 0"


_FAILED = _ON + ": {failure}."
# From the worst kind down: first what voids a score, then what shifts it, then what only limits its use. Each has a
# query and the sentence for its rows. Of a kind's rows, that with the largest `share` is the worst.
_DOUBTS = (
    (
        "SELECT DISTINCT task, split FROM results WHERE split = 'sample'",
        _WHERE + " is an invented sample, which shows nothing about any real system.",
    ),
    ("FROM results WHERE stale", _ON + " is out of date: {stale_reason}."),
    (f"{_MODELS} AND NOT sound", _ON + " has a doubtful set-up. {health}"),
    (f"{_share('failed', 'requests')} AND share > 0.05", _FAILED),
    (
        f"SELECT *, abs(judge_bias) AS share FROM review_summaries WHERE {_IS_BIASED}",
        _ON + ": the judge's grades are off by {judge_bias:+.1f} points from the reviewer's.",
    ),
    (
        """SELECT task, split, max(clusters) AS clusters FROM metrics WHERE metric = 'score'
           GROUP BY ALL HAVING max(clusters) < 6""",
        _WHERE + " has too few independent cases or items ({clusters}) for any difference to be significant."
        " Its intervals hold for these documents only.",
    ),
    (
        f"SELECT *, -scored / size AS share {_SIZES} WHERE limited AND NOT imported",
        _ON + " is a limited run: {scored:,} of {size:,} items.",
    ),
    ("FROM results WHERE limited AND imported", _ON + " has outputs for only some of the benchmark's items."),
    (
        f"{_share('truncated', 'requests')} AND share > 0.05",
        _ON + ": {truncated:,} of {requests:,} prompts lost part of their text.",
    ),
    (
        f"{_share('unreadable_count', 'replies')} AND share > 0.05",
        _ON + ": no answer could be read in {unreadable_count:,} of {replies:,} replies.",
    ),
    (
        f"{_share('cut_off', 'replies')} AND share > 0.05 AND health IS NOT NULL",
        _ON + ": {cut_off:,} of {replies:,} replies were cut off.",
    ),
    (
        f"{_share('refused', 'replies')} AND share > 0.05",
        _ON + ": {refused:,} of {replies:,} requests were refused.",
    ),
    (
        f"""FROM ({_MODELS} AND judge IS NOT NULL)
            ANTI JOIN (FROM review_summaries WHERE score_reviewed IS NOT NULL) USING (model, task, split)""",
        _ON + " was graded by {judge}, and no person's review checks that.",
    ),
    (
        "FROM task_scores WHERE review_doubt IS NOT NULL AND protocol = 'official'",
        _ON + " has no rank: {review_doubt}.",
    ),
    (
        "SELECT count(DISTINCT path) AS files FROM problems WHERE NOT warning HAVING files > 0",
        "Input files with errors: {files:,}. Some of their items may be missing.",
    ),
    (
        "SELECT task, split, min(summary) AS summary FROM checks WHERE NOT passed GROUP BY ALL",
        _WHERE + " fails an audit check ({summary}).",
    ),
    (
        "FROM datasets SEMI JOIN results USING (task, split) WHERE NOT complete AND split <> 'sample'",
        _WHERE + " is a partial or doubtful dataset, so no run on it is complete.",
    ),
    (
        """SELECT *, abs(difference) AS share FROM official_vs_corrected
           WHERE share >= 5 AND NOT starts_with(model, 'baseline:')""",
        _ON + " scores {official:.1f} by the official scoring, but {corrected:.1f} by the corrected one.",
    ),
    (f"{_share('failed', 'requests')} AND share <= 0.05", _FAILED),
    (
        """SELECT task, split, max(sealed_uses) AS uses FROM leaderboard JOIN results USING (benchmark, model, split)
           GROUP BY ALL HAVING uses > 1""",
        _WHERE + " is sealed, and was used {uses} times.",
    ),
    (
        "SELECT task, split, count(*) AS scans FROM documents WHERE ocr GROUP BY ALL",
        _WHERE + " has scanned documents ({scans:,}). A misread letter can make a true quotation look false.",
    ),
    (
        "FROM datasets SEMI JOIN results USING (task, split) WHERE official_note IS NOT NULL",
        _WHERE + " only approximates the official scorer.",
    ),
)


class Doubts(NamedTuple):
    """Each from the worst down."""

    about_memo: Sequence[str]
    others: Sequence[str]


def read_doubts(source: Source, of_memo: Set[tuple[str, str]], *, with_examples: bool) -> Doubts:
    """`of_memo` are the tasks and splits on which the memo's verdict rests."""

    def is_aside(row: dict[str, Any]) -> bool:
        return is_baseline(row.get("model", "")) or ("task" in row and (row["task"], row["split"]) not in of_memo)

    askings = {result.key: result.asking for result in source.results}
    task_splits = {key.task_split for key in askings}
    edits = [{"warning": each if with_examples else _EDITED} for each in unread_edits(source.store, task_splits)]
    found = [
        ("{warning}", edits),
        *((sentence, source.rows(f"FROM ({sql}) ORDER BY ALL")) for sql, sentence in _DOUBTS),
    ]
    about_memo, others = list[str](), list[str]()
    for sentence, rows in found:
        if rows:
            worst = min(rows, key=lambda row: (is_aside(row), -(row.get("share") or 0)))
            more = f" This is one of {len(rows):,} such warnings." if len(rows) > 1 else ""
            # The message on a result's health, and a request's error, can name an item or a document.
            if sentence is _FAILED:
                asking = askings[Key(worst["task"], worst["split"], worst["model"])]
                is_named = with_examples and asking.is_from_a_file
                worst["failure"] = asking.failure if is_named else asking.shortfall
            said = sentence.format_map(worst if with_examples else worst | {"health": ""}).rstrip()
            (others if is_aside(worst) else about_memo).append(said + more)
    return Doubts(about_memo, others)
