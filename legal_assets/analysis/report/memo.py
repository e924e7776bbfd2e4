"""What fits on the report's first sheet."""

from collections.abc import Sequence
from dataclasses import dataclass

from legal_assets.analysis.contests import Contest, main_matters
from legal_assets.analysis.recommendation import Recommendation, overall_verdict

_MOST_MATTERS = 3
_MOST_ROWS = 9
MOST_CHANGES = 4
MOST_DOUBTS = 3
# Of those after the sheet, so many are given in full.
MOST_FINDINGS = 6


@dataclass(frozen=True)
class Memo:
    verdict: str
    shown: Sequence[Recommendation]
    # The matters on which the verdict rests, those that are not shown included.
    matters: Sequence[Recommendation]
    # What follows the sheet: each finding that it does not give in full.
    further: Sequence[Recommendation]

    @property
    def rows(self) -> int:
        """Of systems, for each matter."""
        sizes = [len(each.systems) for each in self.shown]
        return max(rows for rows in range(1, _MOST_ROWS + 1) if sum(min(rows, size) for size in sizes) <= _MOST_ROWS)

    @property
    def leaderboards(self) -> set[str]:
        return {each.matter.contest.name for each in self.shown}

    @property
    def task_splits(self) -> set[tuple[str, str]]:
        return {(task, each.matter.contest.split) for each in self.matters for task in each.matter.tasks}


def memo_of(contests: Sequence[Contest]) -> Memo:
    matters = [Recommendation(matter) for matter in main_matters(contests)]
    first = matters[0]
    is_whole = len(matters) == 1 and len(first.systems) <= _MOST_ROWS and not first.would_change[MOST_CHANGES:]
    main = {(each.matter.contest.name, each.matter.contest.split, each.matter.task) for each in matters}
    others = [
        Recommendation(matter)
        for contest in contests
        for matter in contest.matters()
        if not contest.is_folder and (contest.name, contest.split, matter.task) not in main
    ]
    return Memo(overall_verdict(matters), matters[:_MOST_MATTERS], matters, others if is_whole else matters + others)
