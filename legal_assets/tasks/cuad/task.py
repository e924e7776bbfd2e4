"""A review table whose replies also get CUAD's own scores."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from legal_assets.core.records import Item, Response
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.counts import HEADLINE, OUT_OF, Array, Protocol, Score, Totals, ratio
from legal_assets.scoring.values import ValueType
from legal_assets.tasks.cuad import versions
from legal_assets.tasks.cuad.nbest import ranked_texts
from legal_assets.tasks.cuad.spans import curve_metrics, marked_spans, point_metrics, span_counts
from legal_assets.tasks.fields.outcomes import Finding
from legal_assets.tasks.fields.task import FieldsTask

# An empty line within a sentence is a page break.
_BETWEEN_CLAUSES = lazy_regex(r"(?<=[.\"”)])\s*\n\s*\n\s*(?![a-z])")


class CuadTask(FieldsTask):
    @property
    def scorer_version(self) -> str:
        return f"{super().scorer_version}+{versions.SCORER.value}"

    def score(self, item: Item, response: Response, protocol: Protocol) -> Score:
        own, (finding, _) = super().score(item, response, protocol), self.judged(item, response)
        spans, counts = marked_spans(item), dict(own.counts)
        if (ranked := ranked_texts(response)) is not None:
            counts |= {"ranked": 1.0, **span_counts(item, ranked, protocol)}
        else:
            given = [(text, 1.0) for text in _quoted(item, finding)]
            counts |= {name: count for name, count in span_counts(item, given, protocol).items() if "@" not in name}
        said = " ".join(" ".join([finding.text, *finding.passages]).split())
        holds_all = finding.has_value and all(" ".join(span.split()) in said for span in spans)
        counts["every_span"] = float(holds_all if spans else not finding.has_value)
        return replace(own, counts={name: float(count) for name, count in counts.items()})

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        """A curve needs a probability for every prediction."""
        own = dict(super().metrics(totals, protocol))
        own |= {"f1": own[HEADLINE] / 100, "f1" + OUT_OF: own[HEADLINE + OUT_OF]}
        own |= {"false_no_clause_rate" + ending: own["missed_rate" + ending] for ending in ("", OUT_OF)}
        own |= {"every_span_accuracy": ratio(totals["every_span"], totals["n"]), **point_metrics(totals)}
        return own | (curve_metrics(totals, protocol) if np.allclose(totals["ranked"], totals["n"]) else {})


def _quoted(item: Item, finding: Finding) -> Sequence[str]:
    """The texts that a reply gives as the contract's. Of the parties, CUAD marks just the names."""
    if not finding.has_value:
        return ()
    if item.metadata["type"] == ValueType.NAMES:
        return finding.text.split("; ")
    return [part for text in finding.passages or [finding.text] for part in _BETWEEN_CLAUSES.split(text)]
