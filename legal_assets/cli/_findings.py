"""What a run found: a few sentences and one table. The verdict is the memo's."""

import glob
from collections.abc import Iterator, Sequence

from legal_assets.analysis.contests import is_baseline
from legal_assets.analysis.recommendation import Recommendation, overall_verdict, recommendations
from legal_assets.api.records import Run
from legal_assets.cli._printing import print_paragraph
from legal_assets.cli._results_table import MOST_IN_DETAIL, print_results_table
from legal_assets.core.bundled import SAMPLE_SYSTEMS
from legal_assets.core.records import TaskSplit
from legal_assets.scoring.quotes import Difference, in_words
from legal_assets.scoring.wording import counted
from legal_assets.store.partitions import Selection
from legal_assets.store.reading import connect, query
from legal_assets.store.store import Store

# One example of each kind.
_FALSE_QUOTATIONS = """
    SELECT DISTINCT ON (status) * FROM (
        SELECT model, task, split, passage_status AS status, passage AS quote, passage_changes AS changes,
               NULL AS differences, field || ' in ' || document AS place
        FROM field_results WHERE outcome IN ('right', 'wrong', 'invented')
        UNION ALL
        SELECT model, task, split, status, quote, NULL, differences, 'item ' || item_id FROM quotes
    ) WHERE status IN ('altered', 'not found') AND list_contains(?, task || '/' || split) AND list_contains(?, model)
    ORDER BY status DESC, model, place, quote
"""
_LONGEST_QUOTATION = 110


def print_findings(done: Run) -> bool:
    """Returns whether there was any score."""
    task_splits = _shown(done)
    if not task_splits:
        return False
    # While one connection is open, the others reuse its database and do not load the file again.
    with connect(done.database):
        found = list(_recommendations(Store(done.home), task_splits))
        if found:
            print_paragraph(" ".join(_sentences(found)))
            for example in _examples(done, task_splits, found):
                print_paragraph(f"  {example}")
        print_results_table(done, found)
    if not done.named and (left_out := len(done.task_splits) - len(task_splits)):
        print(f"Baselines also ran on {counted(left_out, 'other task')} of the sample.")
    return bool(found)


def _shown(done: Run) -> list[TaskSplit]:
    """What the named models answered. A first run shows what the sample's invented systems answered."""
    if done.named:
        answered = {key.task_split for key in done.keys if key.model in done.named}
        return [each for each in done.task_splits if each in answered]
    return [each for each in done.task_splits if done.sample and each.task in SAMPLE_SYSTEMS] or done.task_splits


def _recommendations(store: Store, task_splits: Sequence[TaskSplit]) -> Iterator[Recommendation]:
    for split in dict.fromkeys(each.split for each in task_splits):
        tasks = {each.task for each in task_splits if each.split == split}
        # Tasks with baselines alone come only once no task with a system is left.
        while tasks and (found := recommendations(store, Selection((), list(map(glob.escape, tasks)), split))):
            yield from found
            tasks -= {task for each in found for task in each.matter.tasks}


def _sentences(found: Sequence[Recommendation]) -> Iterator[str]:
    systems = list(dict.fromkeys(score.model for each in found for score in each.systems))
    if len(found) == 1:
        yield f"Results on {found[0].title}."
    else:
        yield f"Results on {len(found)} tasks or leaderboards."
    # Whoever runs one model asks how good it is, and not which to choose.
    if len(systems) != 1:
        yield overall_verdict(found)
    if len(found) == 1:
        yield from found[0].certainty
    elif len(systems) == 1:
        yield _against_baselines(systems[0], found)
    if all(score.low is None for each in found for score in each.matter.scores):
        yield "There is no interval, because that takes at least two cases, documents or independent items."
    if len(found) <= MOST_IN_DETAIL:
        yield from (fault for each in found for fault in each.faults)


def _against_baselines(model: str, found: Sequence[Recommendation]) -> str:
    margins = [
        each.systems[0].value - max(floors)
        for each in found
        if each.systems and (floors := [score.value for score in each.matter.scores if is_baseline(score.model)])
    ]
    if not margins:
        return f"Only {model} was scored, with no baseline beside it."
    above = sum(margin > 0 for margin in margins)
    return f"{model} scores above every baseline on {above} of the {len(margins)} that have one, before any test."


def _examples(done: Run, task_splits: Sequence[TaskSplit], found: Sequence[Recommendation]) -> Iterator[str]:
    if len(found) > MOST_IN_DETAIL:
        return
    if models := [model for each in found for model, its in each.outcomes.items() if its.false_quotations]:
        for row in query(done.home, _FALSE_QUOTATIONS, [list(map(str, task_splits)), models]):
            if row["status"] == "altered":
                changes = row["changes"] or in_words(Difference(**each) for each in row["differences"] or ())
                yield f"Misquoted by {row['model']}, for {row['place']}: {changes}."
            else:
                quote = row["quote"][:_LONGEST_QUOTATION] + "…" * (len(row["quote"]) > _LONGEST_QUOTATION)
                yield f'Not in the document, but quoted by {row["model"]} for {row["place"]}: "{quote}"'
