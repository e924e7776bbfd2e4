"""Scoring the sources that a system returns: a ranking by trec_eval's metrics, or passages by their characters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Item, Method, Prompt, Request, Response
from legal_assets.models.bm25 import WANTS_PASSAGES
from legal_assets.scoring.counts import HEADLINE, Array, Protocol, Score, Totals, ratio, share
from legal_assets.scoring.quotes import QuoteStatus
from legal_assets.scoring.sources import OUTSIDE_TEXT, UNKNOWN_DOCUMENT, Coverage, Located, Span, coverage, locate
from legal_assets.tasks.base import Task
from legal_assets.tasks.retrieval import versions

# The keys of `Item.context`: each graded document's grade, or the gold passages.
GRADED, PASSAGES = "graded", "gold_passages"
NO_SOURCES = "the reply has no `sources`"
_HIGHEST_GRADE_SHOWN = 4


def ranking_settings(graded: Iterable[Mapping[str, int]]) -> dict[str, Any]:
    grades = {grade for each in graded for grade in each.values()}
    return {"highest_grade": max(grades), "lists_irrelevant": min(grades) <= 0}


def located(item: Item, response: Response) -> list[Located]:
    return [locate(source, item.corpus, item.documents) for source in response.sources or ()]


def covered(item: Item, sources: Sequence[Located]) -> Coverage:
    return coverage([[Span(*span) for span in passage] for passage in item.context[PASSAGES]], sources)


def passage_counts(item: Item, sources: Sequence[Located]) -> dict[str, float]:
    found = covered(item, sources)
    return {
        "with_passages": 1,
        "passage_precision": found.precision,
        "passage_recall": found.recall,
        "passages_found": found.passages_found / len(item.context[PASSAGES]),
    }


def source_counts(sources: Sequence[Located]) -> dict[str, float]:
    statuses = [each.status for each in sources]
    return {
        "sources_altered_count": statuses.count(QuoteStatus.ALTERED),
        "sources_not_found_count": sum(map(statuses.count, (QuoteStatus.NOT_FOUND, UNKNOWN_DOCUMENT, OUTSIDE_TEXT))),
    }


def source_metrics(totals: Totals) -> dict[str, Array]:
    """Those of `passage_counts` and `source_counts`, where any item has them."""
    found: dict[str, Array] = {}
    for name in ("passage_precision", "passage_recall", "passages_found"):
        found |= share(name, totals[name], totals["with_passages"]) if name in totals else {}
    return found | {name: totals[name] for name in source_counts(()) if name in totals}


def source_rows(item: Item, sources: Sequence[Located]) -> Iterator[tuple[str, dict[str, Any]]]:
    for rank, source in enumerate(sources, 1):
        name = source.document.name if source.document else source.name
        row = {"rank": rank, "document": name, "status": str(source.status), "problem": source.problem}
        row |= {"text": source.own_text, "differences": [each._asdict() for each in source.differences]}
        if source.document and source.spans:
            _, start, end = source.spans[0]
            row |= {"source_start": start, "source_end": end, "place": source.document.place_of(start)}
        if PASSAGES in item.context:
            row["relevance"] = int(covered(item, [source]).recall > 0)
        yield "retrieved", {"relevance": item.context.get(GRADED, {}).get(name)} | row


class RetrievalTask(Task):
    form = Form.SOURCES
    baselines = ("baseline:bm25",)

    def __init__(self, name: str, settings: Mapping[str, Any]) -> None:
        self.name = name
        self._settings = settings
        self._ranks_documents = "highest_grade" in settings

    @property
    def prompt_version(self) -> str:
        return versions.PROMPT.value

    @property
    def scorer_version(self) -> str:
        return versions.SCORER.value

    def requests(self, selected: Sequence[Item], options: RunOptions, everything: Sequence[Item]) -> list[Request]:
        return [
            Request(
                item.item_id,
                Prompt(tail=item.question),
                self.form,
                Method.GENERATE,
                question=item.question,
                extra={WANTS_PASSAGES: not self._ranks_documents},
                corpus=item.corpus,
            )
            for item in selected
        ]

    def score(self, item: Item, response: Response, protocol: Protocol) -> Score | None:
        """A source that cannot be placed keeps its rank and is not relevant, so that inventing one never helps."""
        if response.sources is None:
            return None
        sources = located(item, response)
        ranking = list(dict.fromkeys(each.document.name if each.document else each.name for each in sources))
        if self._ranks_documents:
            counts = self._ranking_counts(item.context[GRADED], ranking)
        else:
            counts = passage_counts(item, sources)
            precision, recall = counts["passage_precision"], counts["passage_recall"]
            counts["passage_f1"] = 2 * precision * recall / (precision + recall) if recall else 0.0
        return Score(", ".join(ranking[:10]), counts | source_counts(sources))

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        names = list(self._measures) if self._ranks_documents else ["passage_f1"]
        means = {name: ratio(totals[name], totals["n"]) for name in names}
        return {HEADLINE: 100 * means[names[0]], **means, **source_metrics(totals)}

    def details(self, item: Item, response: Response) -> Iterator[tuple[str, dict[str, Any]]]:
        if response.sources is None:
            yield "retrieved", {"problem": NO_SOURCES}
        yield from source_rows(item, located(item, response))

    @cached_property
    def _measures(self) -> dict[str, str]:
        """Each metric as ir-measures names it. The first is the headline."""
        measures = {"ndcg_at_10": "nDCG({})@10", "ndcg_at_5": "nDCG({})@5"}
        for grade in range(2, min(self._settings["highest_grade"], _HIGHEST_GRADE_SHOWN) + 1):
            measures[f"precision_at_5_grade_{grade}"] = f"P(rel={grade},{{}})@5"
        found = {name: measure.format("judged_only=False") for name, measure in measures.items()}
        # Where only relevant documents are listed, leaving the others out would leave a perfect ranking.
        if self._settings["lists_irrelevant"]:
            found |= {f"{name}_judged": measure.format("judged_only=True") for name, measure in measures.items()}
        return found | {"recall_at_10": "R@10", "mrr": "RR", "judged_at_10": "Judged@10"}

    def _ranking_counts(self, graded: Mapping[str, int], ranking: Sequence[str]) -> dict[str, float]:
        import ir_measures

        if not ranking:
            return {}
        measures = {name: ir_measures.parse_measure(text) for name, text in self._measures.items()}
        run = {"query": {name: float(len(ranking) - rank) for rank, name in enumerate(ranking)}}
        values = ir_measures.calc_aggregate(measures.values(), {"query": dict(graded)}, run)
        return {name: values[measure] for name, measure in measures.items()}
