"""Whether an answer follows the altered contract, or is the original's."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from legal_assets.core.records import Item, Response
from legal_assets.scoring.counts import HEADLINE, OUT_OF, Array, Totals, ratio
from legal_assets.tasks.fields import versions
from legal_assets.tasks.fields.outcomes import Finding, Outcome, outcome_of
from legal_assets.tasks.scorers import Grades, Scorer

# In the task's settings, and in each item's context with what was altered.
ALTERED = "altered"
_FOLLOWS, _OLD, _OTHER = "follows the document", "old answer", "other"


class FollowsDocument(Scorer):
    name = "altered"
    version = versions.ALTERED_SCORER.value

    def __init__(self, judged: Callable[[Item, Response], tuple[Finding, Outcome]]) -> None:
        self._judged = judged

    def counts(self, item: Item, response: Response, grades: Grades) -> Mapping[str, float]:
        verdict = self._verdict(item, response)
        return {"follows": float(verdict == _FOLLOWS), "old": float(verdict == _OLD), "new": float(bool(item.answer))}

    def metrics(self, totals: Totals) -> Mapping[str, Array]:
        follows = ratio(totals["follows"], totals["n"])
        # Where clauses were only removed there is no value to find, and the F1 of a faultless reader would be 0.
        headline = {} if totals["new"].any() else {HEADLINE: 100 * follows, HEADLINE + OUT_OF: totals["n"]}
        return {"follows_document_rate": follows, "old_answer_rate": ratio(totals["old"], totals["n"]), **headline}

    def details(self, item: Item, response: Response, grades: Grades) -> Iterator[tuple[str, dict[str, Any]]]:
        altered = item.context[ALTERED]
        row = {name: item.metadata[name] for name in ("document", "field")}
        row |= {"alteration": altered["kind"], "old_answer": altered["old_answer"], "new_answer": item.answer or None}
        given = self._judged(item, response)[0].text or None
        yield "altered_results", row | {"given": given, "verdict": self._verdict(item, response)}

    def _verdict(self, item: Item, response: Response) -> str:
        finding, outcome = self._judged(item, response)
        if outcome in (Outcome.RIGHT, Outcome.RIGHTLY_ABSENT):
            # A reply that was cut off or refused does not say that the clause is gone.
            return _FOLLOWS if finding.is_readable else _OTHER
        altered = item.context[ALTERED]
        context = {**item.context, "passages": altered["old_passages"]}
        original = replace(item, answer=altered["old_answer"], context=context)
        says_only_yes = outcome is Outcome.INVENTED and not finding.passages
        return _OLD if says_only_yes or outcome_of(original, response, finding) is Outcome.RIGHT else _OTHER
