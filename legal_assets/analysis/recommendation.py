"""Which system to choose, how sure that is, and what would change it. The memo and the terminal both say this.

A system is chosen only if its result is complete, and the paired tests put it above every other complete one and above
the best baseline.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from legal_assets.analysis.contests import Matter, Score, is_baseline, main_matters, pair_in, read_contests
from legal_assets.analysis.outcomes import Outcomes, read_outcomes
from legal_assets.analysis.ranking import Pair
from legal_assets.analysis.results import incomplete_results
from legal_assets.scoring.intervals import NO_SPREAD
from legal_assets.scoring.wording import counted, interval_text, listed, p_value_text
from legal_assets.store.partitions import Key, Selection
from legal_assets.store.store import Store

_AMONG_COMPLETE = ", of the systems with a complete result"


def recommendations(store: Store, selection: Selection) -> list["Recommendation"]:
    """One for each folder, leaderboard or, where there is no total, task. Each is worked out when it is first read."""
    return [Recommendation(matter) for matter in main_matters(read_contests(store, selection))]


def overall_verdict(found: Sequence["Recommendation"]) -> str:
    if len(found) == 1 or not any(each.systems for each in found):
        return found[0].verdict
    choices = [each.choice for each in found if each.choice]
    if len(set(choices)) > 1:
        return "No one choice: which system is best depends on the task."
    limit = _AMONG_COMPLETE * any(each.choice and each.lacks_results for each in found)
    if len(choices) == len(found):
        return f"Choose {choices[0]}{limit}."
    if choices:
        titles = [each.title for each in found if each.choice]
        where = listed(titles) if len(titles) <= 2 else f"{len(titles)} of the {len(found)} tasks"
        return f"Choose {choices[0]} for {where}{limit}. There is no clear choice for the rest."
    return f"None of the {len(found)} tasks shows a clear choice."


@dataclass(frozen=True)
class Recommendation:
    matter: Matter

    @property
    def title(self) -> str:
        return self.matter.title

    @cached_property
    def systems(self) -> list[Score]:
        """From the best down. Of runs that differ only in their seed the first counts, since the best is luck."""
        scores = {score.model: score for score in self.matter.scores if not is_baseline(score.model)}
        repeats = self.matter.contest.tests.repeats if len(scores) > 1 else ()
        later = {model for runs in repeats for model in sorted(scores.keys() & runs)[1:]}
        return [score for model, score in scores.items() if model not in later]

    @cached_property
    def outcomes(self) -> dict[str, Outcomes]:
        """By system, from the best down."""
        contest, models = self.matter.contest, [score.model for score in self.systems]
        return read_outcomes(contest.store, models, self.matter.tasks, contest.split) if models else {}

    @property
    def choice(self) -> str | None:
        return self._decision[0]

    @property
    def verdict(self) -> str:
        return self._decision[1]

    @cached_property
    def certainty(self) -> list[str]:
        """The scores and the tests behind the verdict."""
        if not self.systems:
            best = self.matter.scores[0]
            return [f"The best is {best.model}, at {_score(best)}."]
        leader, others = self.systems[0], self._rivals or self.systems[1:]
        if not others:
            return [f"{leader.model} scores {_score(leader)}.", *self._against_baseline()]
        behind = [score.model for score in self._complete[1:] if score is not others[0] and self._beats(score)]
        return [
            f"{leader.model} scores {_score(leader)}, and {others[0].model} {_score(others[0])}.",
            self._lead_over(others[0]),
            *([f"{leader.model} is clearly better than {listed(behind)}."] if behind else []),
            *self._against_baseline(),
        ]

    @cached_property
    def faults(self) -> list[str]:
        """A sentence for each system that invented, misquoted or cited falsely."""
        return [f"{model} gave {faults}." for model, each in self.outcomes.items() if (faults := _faults(each))]

    @cached_property
    def would_change(self) -> list[str]:
        """What would change the verdict, the most telling first."""
        if not self.systems:
            return ["A run of a system: legal-assets run --model MODEL"]
        return [
            *self._missing_results(),
            *self._more_evidence(),
            *self._other_priorities(),
            *self._unchecked_judges(),
            "Mistakes in the expected answers, work that is unlike these questions, or a new version of a system.",
        ]

    @cached_property
    def _complete(self) -> list[Score]:
        return [score for score in self.systems if score.complete]

    @cached_property
    def _rivals(self) -> list[Score]:
        return [score for score in self._complete[1:] if not self._beats(score)]

    def _pair(self, other: Score) -> Pair | None:
        return pair_in(self.matter.table, self.systems[0].model, other.model)

    def _beats(self, other: Score) -> bool:
        pair = self._pair(other)
        return pair is not None and pair.significant and pair.difference > 0

    @cached_property
    def _decision(self) -> tuple[str | None, str]:
        if not self.systems:
            return None, "No system has a score yet." if self._unscored else "No system was tested, only baselines."
        leader = self.systems[0].model
        if len(self.systems) == 1 and not self._unscored:
            return None, f"There is nothing to choose between: {leader} is the only system here."
        if len(self._complete) < 2:
            return None, f"No choice yet: {f'only {leader}' if self._complete else 'no system'} has a complete result."
        if self._rivals:
            return None, f"No clear choice between {listed([leader, *(score.model for score in self._rivals)])}."
        if self.matter.baseline and not self._beats(self.matter.baseline):
            return None, f"No choice yet: {leader} leads, but is not clearly better than a rule with no model."
        if higher := [score.model for score in self.systems if score.value > self.systems[0].value + NO_SPREAD]:
            return None, f"No choice yet: the highest scores so far are incomplete ({listed(higher)})."
        return leader, f"Choose {leader}{_AMONG_COMPLETE * self.lacks_results}."

    @property
    def lacks_results(self) -> bool:
        return len(self._complete) < len(self.systems) or bool(self._unscored)

    @cached_property
    def _unscored(self) -> list[str]:
        contest, scored = self.matter.contest, {score.model for score in self.matter.scores}
        models = dict.fromkeys([*contest.systems, *contest.failed])
        return [model for model in models if model not in scored and not is_baseline(model)]

    def _lead_over(self, other: Score) -> str:
        leader, pair = self.systems[0].model, self._pair(other)
        if pair is None:
            causes = [each for each in self.matter.contest.tests.about_judges if other.model in each and leader in each]
            return causes[0] if causes else "They have no scored item in common, so they cannot be tested."
        gap = pair if pair.difference >= 0 else pair.turned_round()
        order = " leads ".join((leader, other.model) if pair.difference >= 0 else (other.model, leader))
        origin = f" from {pair.clusters:,} documents or cases" if 1 < pair.clusters < pair.n else ""
        bases = f"On the same {counted(pair.n, 'item')}{origin}", "With only one reviewed", "By their reviewed scores"
        interval = interval_text(gap.ci_low, gap.ci_high).replace("(", " (95% interval ")
        lead = f"{order} by {gap.difference:.1f} points" if gap.difference > NO_SPREAD else "the first two are level"
        return f"{bases[sum(pair.reviewed)]}, {lead}{interval}. {_chance(pair)}"

    def _against_baseline(self) -> Iterator[str]:
        if floor := self.matter.baseline:
            pair = self._pair(floor)
            if pair is None or pair.p_value is None:
                relation = "cannot be tested against"
            elif pair.significant:
                relation = f"is clearly {'better' if pair.difference > 0 else 'worse'} than"
            else:
                relation = "is not shown to be better than"
            yield f"{self.systems[0].model} {relation} {floor.model} ({floor.value:.1f}), a rule with no model."

    def _missing_results(self) -> Iterator[str]:
        contest = self.matter.contest
        if partial := sorted((score for score in self.systems if not score.complete), key=lambda score: -score.value):
            reasons, first = incomplete_results(contest.store), partial[0]
            keys = (Key(task, contest.split, first.model) for task in self.matter.tasks)
            otherwise = "files with errors" if contest.is_folder and not first.reviewed else "too few reviews"
            why = next((reasons[key] for key in keys if key in reasons), otherwise)
            # What follows the cause is advice and examples, which the doubts give.
            names, why = listed([score.model for score in partial]), re.split("[.:] ", why)[0]
            yield f"A complete result of {names}. So far {first.model} scores {first.value:.1f} ({why})."
        if self._unscored:
            yield f"A full result of {listed(self._unscored)}, which so far cannot be scored here."

    def _more_evidence(self) -> Iterator[str]:
        pairs = [pair for score in self._complete[1:] if (pair := self._pair(score)) and pair.p_value is not None]
        if self.choice:
            closest = min(pairs, key=lambda pair: pair.ci_low or 0.0)
            if (closest.ci_low or 0.0) > 0:
                yield (
                    f"Cost or speed: the lead over {closest.b} may be as small as {closest.ci_low:.1f} points, "
                    "which a cheaper or faster system could outweigh."
                )
        elif open_pairs := [pair for pair in pairs if not pair.significant]:
            first = open_pairs[0]
            if first.to_settle:
                yield f"More evidence: if the lead over {first.b} is real, {first.to_settle} would probably show it."
            elif any(first.reviewed):
                yield "More reviews, which narrow the intervals."
            else:
                yield f"Harder questions, since these do not separate {first.a} from {first.b}."
        elif any((pair := self._pair(score)) and pair.clusters == 1 for score in self._rivals):
            yield "Questions on more documents or cases."
        elif len(self.systems) == 1 and not self._unscored:
            yield "A second system, run on the same questions."

    def _other_priorities(self) -> Iterator[str]:
        leader, tests = self.systems[0].model, self.matter.contest.tests
        for table in tests.tasks if len(self.matter.tasks) > 1 else ():
            pairs = (pair_in(table, score.model, leader) for score in self.systems[1:])
            if better := [pair.a for pair in pairs if pair and pair.significant and pair.difference > 0]:
                yield f"More weight on {table.task}, where {leader} is clearly behind {listed(better)}."
        if (own := self.matter.table) and own.across_variants and own.across_variants.reversals:
            flip = own.across_variants.reversals[0]
            yield f"Another prompt or setting: the order of {flip.a} and {flip.b} differs between variants."
        if leader in self.outcomes and (faults := _faults(self.outcomes[leader])):
            yield f"A rule that allows no false statement: {leader} gave {faults}."

    def _unchecked_judges(self) -> Iterator[str]:
        judged = {model: bool(each.judges) for model, each in self.outcomes.items()}
        if names := [score.model for score in self.systems if judged.get(score.model) and not score.reviewed]:
            yield f"A person's review of the answers of {listed(names)}, which only a model has graded."


def _score(score: Score) -> str:
    remarks = [*["reviewed"] * score.reviewed, *["incomplete"] * (not score.complete)]
    return f"{score.value:.1f}" + (f" ({', '.join(remarks)})" if remarks else "")


def _chance(pair: Pair) -> str:
    if pair.p_adjusted is None:
        return f"That cannot be tested: {pair.review_doubt or 'all items come from one document or case'}."
    p_value = p_value_text(pair.p_adjusted)
    p_value = f"p {p_value}" if p_value.startswith("<") else f"p = {p_value}"
    if pair.significant:
        return f"That is more than chance would explain ({p_value}){'' if pair.complete else ', on part of the items'}."
    if pair.has_too_few_clusters and not any(pair.reviewed):
        return "Those are too few to tell any lead from chance."
    is_corrected = pair.p_adjusted != pair.p_value
    return f"That could be chance ({p_value}{', allowing for the number of tests' * is_corrected})."


def _faults(outcomes: Outcomes) -> str | None:
    counts = {
        "invented answer": outcomes.invented,
        "false quotation": outcomes.false_quotations,
        "false citation": outcomes.false_citations,
    }
    found = [counted(count, noun) for noun, count in counts.items() if count]
    return listed(found) if found else None
