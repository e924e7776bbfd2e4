"""Summed counts to metrics."""

from legal_assets.scoring.counts import HEADLINE, Array, Protocol, Totals, ratio
from legal_assets.tasks.citations.scoring.fields import FIELDS_OF_TYPE, STRUCTURE
from legal_assets.tasks.citations.spans.records import TYPES

MATCHES = ("exact", "overlap", *(f"{kind}_{match}" for match in ("exact", "overlap") for kind in TYPES), "relation")
# Each field's score, and the count that says whether there was a pair of citations to compare it on.
FIELD_PAIRS = {
    **{field: f"{kind}_pairs" for kind, fields in FIELDS_OF_TYPE.items() for field in fields},
    **{f"{field}_overlap": f"{kind}_overlap_tp" for kind, fields in FIELDS_OF_TYPE.items() for field in fields},
    STRUCTURE: "law_pairs",
}


def citation_metrics(totals: Totals, protocol: Protocol) -> dict[str, Array]:
    metrics = {}
    for match in MATCHES:
        hits = totals[f"{match}_tp"]
        precision, recall = ratio(hits, hits + totals[f"{match}_fp"]), ratio(hits, hits + totals[f"{match}_fn"])
        metrics[f"{match}_precision"], metrics[f"{match}_recall"] = precision, recall
        metrics[f"{match}_f1"] = ratio(2 * precision * recall, precision + recall)
    for field, pairs in FIELD_PAIRS.items():
        if totals[pairs].any():
            correct, omitted = totals[f"{field}_correct"], totals[f"{field}_gold_only"]
            compared = correct + totals[f"{field}_incorrect"]
            metrics[f"{field}_accuracy"] = ratio(correct, compared if protocol == "official" else compared + omitted)
            if protocol == "corrected":
                metrics[f"{field}_recall"] = ratio(correct, totals[f"{field.removesuffix('_overlap')}_gold"])
    return {
        HEADLINE: 100 * metrics["exact_f1"],
        **metrics,
        "invented": ratio(totals["invented"], totals["total_pred"]),
        "errored": ratio(totals["errored"], totals["n"]),
    }
