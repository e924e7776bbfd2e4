"""Each kind of task under both protocols."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from legal_assets.core.records import Item, Response
from legal_assets.scoring.answers import extract_label
from legal_assets.scoring.counts import HEADLINE, Array, Protocol, Score, Totals, ratio
from legal_assets.scoring.labels import label_counts, label_metrics
from legal_assets.scoring.reasoning import without_reasoning
from legal_assets.scoring.rouge import rouge_counts, rouge_metrics
from legal_assets.tasks.laiw.catalog import Definition
from legal_assets.tasks.laiw.entities import listed_entities
from legal_assets.tasks.laiw.official_bleu import BLEU_WEIGHTS, official_bleu
from legal_assets.tasks.laiw.official_rouge import official_rouge


class Scorer(ABC):
    @abstractmethod
    def official(self, output: str, truth: str) -> Score: ...

    @abstractmethod
    def corrected(self, response: Response, item: Item) -> Score: ...

    @abstractmethod
    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]: ...


def first_label_inside(output: str, labels: Sequence[str]) -> str | None:
    """The official reading: the first label of the list that occurs anywhere, even inside a word."""
    lowered = output.lower()
    return next((label for label in labels if label.lower() in lowered), None)


class LabelScorer(Scorer):
    def __init__(self, labels: Sequence[str]) -> None:
        self._labels = labels
        self._spellings = {label.lower(): label for label in labels}

    def official(self, output: str, truth: str) -> Score:
        predicted = first_label_inside(output, self._labels)
        return Score(predicted, label_counts(predicted, self._spellings.get(truth.lower(), truth.lower())))

    def corrected(self, response: Response, item: Item) -> Score:
        predicted = extract_label(response.output, self._labels, question=item.question, cut_off=response.cut_off)
        return Score(predicted, label_counts(predicted, extract_label(item.answer, self._labels) or item.answer))

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        metrics = label_metrics(totals)
        return {HEADLINE: 100 * metrics["f1"], **metrics}


class GenerationScorer(Scorer):
    def official(self, output: str, truth: str) -> Score:
        return Score(None, official_rouge(output, truth) | official_bleu(output, truth))

    def corrected(self, response: Response, item: Item) -> Score:
        return Score(None, rouge_counts(without_reasoning(response.output), item.answer))

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        return rouge_metrics(totals) | {
            name: ratio(totals[name], totals["n"]) for name in BLEU_WEIGHTS if name in totals
        }


class EntityScorer(Scorer):
    def official(self, output: str, truth: str) -> Score:
        output, truth = output.lower(), truth.lower()
        return Score(None, {"correct": float(output == truth), **official_rouge(output, truth)})

    def corrected(self, response: Response, item: Item) -> Score:
        found, wanted = listed_entities(without_reasoning(response.output)), listed_entities(item.answer)
        counts = {"correct": found == wanted, "found": len(found), "wanted": len(wanted), "hits": len(found & wanted)}
        predicted = ";".join(f"{kind}:{value}" if kind else value for kind, value in sorted(found))
        return Score(predicted, {name: float(count) for name, count in counts.items()})

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        accuracy = ratio(totals["correct"], totals["n"])
        if protocol == "official":
            return rouge_metrics(totals) | {HEADLINE: 100 * accuracy, "accuracy": accuracy}
        hits, found, wanted = totals["hits"], totals["found"], totals["wanted"]
        f1 = ratio(2 * hits, found + wanted)
        shares = {"precision": ratio(hits, found), "recall": ratio(hits, wanted), "accuracy": accuracy}
        return {HEADLINE: 100 * f1, "f1": f1, **shares}


def scorer_for(definition: Definition) -> Scorer:
    if definition.kind == "label":
        return LabelScorer(definition.labels)
    return EntityScorer() if definition.kind == "entities" else GenerationScorer()
