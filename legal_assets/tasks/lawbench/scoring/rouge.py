"""Tasks whose answer is free text, scored by ROUGE-L over jieba's words."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

from legal_assets.core.records import Item, Response
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.counts import Score
from legal_assets.scoring.subsequences import Subsequences
from legal_assets.tasks.lawbench.scoring.replies import without_heading, without_instruction
from legal_assets.tasks.lawbench.scoring.scorer import Scorer, credit

_SENTENCE_END = lazy_regex(r"[。！？?]|\.{6}")
# The one token of a sentence with no words. Real tokens are never whitespace.
_BLANK = " "


@cache
def _segmenter() -> Any:
    import jieba

    segmenter = jieba.Tokenizer()
    # Its own start logs to stderr, and trusts a dictionary that any program may have left in the temporary folder.
    segmenter.FREQ, segmenter.total = segmenter.gen_pfdict(segmenter.get_dict_file())
    segmenter.initialized = True
    return segmenter


def official_tokens(text: str) -> list[str]:
    sentences = _SENTENCE_END.sub("\\g<0>\n", " ".join(_segmenter().cut(text))).rstrip().split("\n")
    return [token for sentence in sentences if sentence for token in sentence.split() or [_BLANK]]


def _words(text: str) -> list[str]:
    tokens = _segmenter().cut(unicodedata.normalize("NFKC", without_heading(text)).lower())
    return [token for token in tokens if any(map(str.isalnum, token))]


def _rouge_l(given: Sequence[str], wanted: Sequence[str]) -> float:
    longest = Subsequences(given).longest_length(wanted)
    precision, recall = longest / max(len(given), 1), longest / max(len(wanted), 1)
    return 2 * precision * recall / (precision + recall + 1e-8)


class RougeL(Scorer):
    metric = "rougeL"

    def official(self, reply: str, gold: str, item: Item) -> Score:
        return credit(_rouge_l(official_tokens(reply) if reply.strip() else ["无内容"], official_tokens(gold)))

    def corrected(self, response: Response, gold: str, item: Item) -> Score:
        given = _words(without_instruction(response, item))
        return credit(_rouge_l(given, _words(gold)), abstains=not given)
