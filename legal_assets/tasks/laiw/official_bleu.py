"""BLEU as LAiW's scorer computes it: for each row, over raw characters, without smoothing."""

import math
from collections import Counter

# The weights of BLEU-3 are the scorer's own: it gives trigrams none.
BLEU_WEIGHTS = {"bleu1": (1.0,), "bleu2": (0.5, 0.5), "bleu3": (0.333, 0.333), "bleu4": (0.25, 0.25, 0.25, 0.25)}


def _ngrams(text: str, order: int) -> Counter[str]:
    return Counter([text[start : start + order] for start in range(len(text) - order + 1)])


def official_bleu(output: str, reference: str) -> dict[str, float]:
    precisions = [
        (_ngrams(output, order) & _ngrams(reference, order)).total() / max(len(output) - order + 1, 1)
        for order in (1, 2, 3, 4)
    ]
    brevity = math.exp(min(0.0, 1 - len(reference) / max(len(output), 1)))
    return {name: brevity * math.prod(map(pow, precisions, weights)) for name, weights in BLEU_WEIGHTS.items()}
