"""ROUGE as LAiW's scorer computes it: over sets of characters, with sentences that end at ASCII full stops."""

from collections.abc import Set
from itertools import chain, pairwise

from legal_assets.scoring.subsequences import Subsequences

# The one token of a sentence with no characters. Real tokens are never whitespace.
_BLANK = " "


def _sentences(text: str) -> list[str]:
    pieces = (text or _BLANK).split(".")
    first, last = int(not pieces[0]), len(pieces) - int(not pieces[-1])
    return ["".join(piece.split()) or _BLANK for piece in pieces[first:last]]


def official_rouge(output: str, reference: str) -> dict[str, float]:
    """`rouge1`, `rouge2` and `rougeL` are the recalls, each with a `_precision` and an `_f1` beside it."""
    produced, wanted = _sentences(output), _sentences(reference)
    produced_tokens, wanted_tokens = set(chain(*produced)), set(chain(*wanted))
    produced_pairs, wanted_pairs = set(pairwise(chain(*produced))), set(pairwise(chain(*wanted)))
    shared_tokens = produced_tokens & wanted_tokens
    in_sequence = _subsequence_tokens(set(produced), set(wanted), shared_tokens)
    return (
        _measures("rouge1", len(shared_tokens), len(produced_tokens), len(wanted_tokens))
        | _measures("rouge2", len(produced_pairs & wanted_pairs), len(produced_pairs), len(wanted_pairs))
        | _measures("rougeL", len(in_sequence), len(produced_tokens), len(wanted_tokens))
    )


def _subsequence_tokens(produced: Set[str], wanted: Set[str], shared_tokens: Set[str]) -> set[str]:
    unfound = set(shared_tokens)
    for sentence in produced:
        # Only a token that is still unfound can raise the score.
        if not unfound.isdisjoint(sentence):
            subsequences = Subsequences(sentence)
            for other in wanted:
                unfound -= subsequences.longest_tokens(other)
    return set(shared_tokens) - unfound


def _measures(name: str, shared: int, produced: int, wanted: int) -> dict[str, float]:
    precision, recall = shared / max(produced, 1), shared / max(wanted, 1)
    f1 = 2 * precision * recall / (precision + recall + 1e-8)
    return {name: recall, f"{name}_precision": precision, f"{name}_f1": f1}
