"""What makes a number in the report doubtful: one sentence for each kind of doubt, with its first case."""

from collections.abc import Iterator, Sequence
from typing import Any

from legal_assets.analysis.report.boards import Board
from legal_assets.analysis.report.source import Source
from legal_assets.analysis.results import unread_edits
from legal_assets.store.store import Store

_MODELS = "FROM results WHERE NOT starts_with(model, 'baseline:')"
_WHERE = "{task}/{split}"
_ON = "{model} on " + _WHERE
# Each query with the sentence for its rows.
_DOUBTS = {
    "SELECT DISTINCT task, split FROM results WHERE split = 'sample'": (
        _WHERE + " is an invented sample, which shows nothing about any model."
    ),
    f"{_MODELS} AND failed > 0": _ON + ": {failed:,} of {requests:,} requests failed.",
    f"{_MODELS} AND refused > 0.05 * replies": _ON + ": {refused:,} of {replies:,} requests were refused.",
    f"{_MODELS} AND unreadable_count > 0.05 * replies": (
        _ON + ": no answer could be read in {unreadable_count:,} of {replies:,} replies."
    ),
    f"{_MODELS} AND cut_off > 0.05 * replies AND health IS NOT NULL": (
        _ON + ": {cut_off:,} of {replies:,} replies were cut off."
    ),
    f"{_MODELS} AND truncated > 0.05 * requests": _ON
    + ": {truncated:,} of {requests:,} prompts lost part of their text.",
    f"{_MODELS} AND NOT sound": _ON + " has a doubtful set-up. {health}",
    "FROM results WHERE stale": _ON + " was made with an older dataset or scorer.",
    "FROM datasets SEMI JOIN results USING (task, split) WHERE NOT complete AND split <> 'sample'": (
        _WHERE + " is a partial or doubtful dataset, so no run on it is complete."
    ),
    "FROM datasets SEMI JOIN results USING (task, split) WHERE official_note IS NOT NULL": (
        _WHERE + " only approximates the official scorer."
    ),
    """SELECT task, split, max(clusters) AS clusters FROM metrics WHERE metric = 'score' AND split <> 'sample'
       GROUP BY ALL HAVING max(clusters) < 6""": (
        _WHERE + " has too few independent cases or items ({clusters}) for any difference to be significant."
        " Its intervals hold for these documents only."
    ),
    "FROM official_vs_corrected WHERE abs(difference) >= 5 AND NOT starts_with(model, 'baseline:')": (
        _ON + " scores {official:.1f} by the official scoring, but {corrected:.1f} by the corrected one."
    ),
    "SELECT task, split, any_value(summary) AS summary FROM checks WHERE NOT passed GROUP BY ALL": (
        _WHERE + " fails an audit check ({summary})."
    ),
    "SELECT task, split, count(*) AS uses FROM sealed_uses GROUP BY ALL HAVING uses > 1": (
        _WHERE + " is sealed, and was used {uses} times."
    ),
    f"""FROM ({_MODELS} AND judge IS NOT NULL)
        ANTI JOIN (FROM review_summaries WHERE score_reviewed IS NOT NULL) USING (model, task, split)""": (
        _ON + " was graded by {judge}, and no person's review corrects that."
    ),
    "FROM review_summaries WHERE score_reviewed IS NOT NULL": (
        _ON + " was graded by a judge. A person's review of {reviews:,} answers corrects it to {score_reviewed:.1f}."
    ),
    "SELECT count(DISTINCT path) AS files FROM problems WHERE NOT warning HAVING files > 0": (
        "Input files with errors: {files:,}. Some of their items may be missing."
    ),
}


def read_doubts(store: Store, source: Source, boards: Sequence[Board]) -> Iterator[str]:
    edits = unread_edits(store, {result.key.task_split for result in store.all("metrics")})
    limited = [
        {"model": entry.model, "task": task, "split": board.split, "sizes": entry.sizes[task]}
        for board in boards
        for entry in board.measured
        for task in entry.limited
    ]
    found: dict[str, list[dict[str, Any]]] = {
        "{warning}": [{"warning": each} for each in edits],
        _ON + " is a limited run: {sizes[0]:,} of {sizes[1]:,} items.": limited,
    }
    found |= {sentence: source.rows(f"FROM ({sql}) ORDER BY ALL") for sql, sentence in _DOUBTS.items()}
    for sentence, rows in found.items():
        if rows:
            first = min(rows, key=lambda row: str(row.get("model")).startswith("baseline:"))
            more = f" This is one of {len(rows):,} such warnings."
            yield sentence.format_map(first) + (more if len(rows) > 1 else "")
