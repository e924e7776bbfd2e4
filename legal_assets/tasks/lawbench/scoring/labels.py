"""Tasks whose answer is one label, or several."""

from legal_assets.core.records import Item, Response
from legal_assets.scoring.answers import extract_label, extract_labels
from legal_assets.scoring.counts import Score
from legal_assets.tasks.lawbench.scoring.replies import marked_answers, own_words, without_instruction
from legal_assets.tasks.lawbench.scoring.scorer import Scorer, right_or_wrong, set_f1

# The right spelling of a label that the prompt misspells.
_RESPELT = ("婚后分居", "婚后分局")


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
        labels = (*self.definition.labels, *sorted(wanted.difference(self.definition.labels)))
        reply = own_words(response, item).replace(*_RESPELT)
        marked = extract_labels("、".join(marked_answers(reply)), labels)
        return set_f1(marked or extract_labels(reply, labels, cut_off=response.cut_off), wanted)
