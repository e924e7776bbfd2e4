"""ROUGE-1, -2 and -L as the `rouge-score` package defines them, with tokens that suit any script."""

import unicodedata
from functools import cache
from types import SimpleNamespace
from typing import Any, NamedTuple

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.characters import MINUS, SPACED_LETTER, UNSPACED_LETTER
from legal_assets.scoring.counts import HEADLINE, Array, Totals, ratio
from legal_assets.scoring.subsequences import longest_common_length

ROUGE_NAMES = ("rouge1", "rouge2", "rougeL")
_TOKEN = lazy_regex(rf"(?=\w){UNSPACED_LETTER}|−?(?:\d+(?:\.\d+)+|{SPACED_LETTER}+)")


class Overlap(NamedTuple):
    precision: float
    recall: float
    fmeasure: float


def tokenize(text: str) -> list[str]:
    """Each Chinese character, and each other word or number, in lower case. Of other marks, only a minus sign stays."""
    return _TOKEN.findall(MINUS.sub("−", unicodedata.normalize("NFKC", text).lower().replace("−", "-")))


def rouge(output: str, reference: str) -> dict[str, Overlap]:
    produced, wanted = tokenize(output), tokenize(reference)
    # rouge-score fills the whole table of subsequence lengths in Python, which takes nearly all of its time.
    longest = longest_common_length(produced, wanted)
    overlaps = {name: Overlap(*score) for name, score in _ngram_scorer().score(wanted, produced).items()}
    precision, recall = longest / max(len(produced), 1), longest / max(len(wanted), 1)
    return overlaps | {"rougeL": Overlap(precision, recall, 2 * longest / max(len(produced) + len(wanted), 1))}


@cache
def _ngram_scorer() -> Any:
    # Imported late, because it loads NLTK. Its "tokenizer" passes through the tokens that are already made.
    from rouge_score.rouge_scorer import RougeScorer

    return RougeScorer(["rouge1", "rouge2"], tokenizer=SimpleNamespace(tokenize=list))


def rouge_counts(output: str, reference: str) -> dict[str, float]:
    """One item's counts: `rouge1` is the F-measure, beside `rouge1_precision` and `rouge1_recall`, and so on."""
    counts: dict[str, float] = {}
    for name, overlap in rouge(output, reference).items():
        counts |= {name: overlap.fmeasure, f"{name}_precision": overlap.precision, f"{name}_recall": overlap.recall}
    return counts


def rouge_metrics(totals: Totals) -> dict[str, Array]:
    """The mean of each ROUGE count, and the headline: 100 times the mean of the three plain ones."""
    means = {name: ratio(total, totals["n"]) for name, total in totals.items() if name.startswith(ROUGE_NAMES)}
    return {HEADLINE: 100 * (means["rouge1"] + means["rouge2"] + means["rougeL"]) / 3, **means}
