"""Tasks whose answer is one label, or several."""

import re
from collections.abc import Iterable

from legal_assets.core.records import Item, Response
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.answers import extract_label
from legal_assets.scoring.counts import Score
from legal_assets.tasks.lawbench.scoring.replies import marked_answers, own_words, without_instruction
from legal_assets.tasks.lawbench.scoring.scorer import Scorer, right_or_wrong, set_f1

# The right spelling of a label that the prompt misspells.
_RESPELT = ("婚后分居", "婚后分局")
_CLAUSE_END = lazy_regex("[，,。；;\n]")


class OneLabel(Scorer):
    metric = "accuracy"

    def official(self, reply: str, gold: str, item: Item) -> Score:
        found = [label for label in self.definition.labels if label in reply]
        return right_or_wrong(found == [gold], ";".join(found) or None)

    def corrected(self, response: Response, gold: str, item: Item) -> Score:
        labels = self.definition.labels
        if labels[0].isascii():
            reply = without_instruction(response, item)
            found = extract_label(reply, labels, question=item.question, cut_off=response.cut_off)
        else:
            reply = own_words(response, item)
            marked = next(filter(None, (extract_label(each, labels) for each in marked_answers(reply))), None)
            found = marked or extract_label(reply, labels, cut_off=response.cut_off)
        return right_or_wrong(found == gold, found)


class SeveralLabels(Scorer):
    metric = "f1"

    def official(self, reply: str, gold: str, item: Item) -> Score:
        found = {label for label in self.definition.labels if label in reply}
        return set_f1(found, set(gold.split(self.definition.separator)))

    def corrected(self, response: Response, gold: str, item: Item) -> Score:
        wanted = set(gold.split(self.definition.separator))
        # The official list of charges lacks some that are gold.
        labels = wanted.union(self.definition.labels)
        reply = own_words(response, item).replace(*_RESPELT)
        return set_f1(_affirmed("\n".join(marked_answers(reply)), labels) or _affirmed(reply, labels), wanted)


def _affirmed(text: str, labels: Iterable[str]) -> set[str]:
    """The labels that a clause names and does not deny. One inside a longer one, as 诈骗 in 合同诈骗, is not named."""
    names = re.compile("|".join(map(re.escape, sorted(filter(None, labels), key=len, reverse=True))))
    clauses = set(_CLAUSE_END.split(text))
    return {name for clause in clauses for name in set(names.findall(clause)) if extract_label(clause, [name])}
