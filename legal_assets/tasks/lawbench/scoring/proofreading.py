"""Proofreading: F0.5 of the reply's edits against the reference's, over the whole file."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import cache
from typing import Any

import numpy as np

from legal_assets.core.records import Item, Response
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.counts import Array, Score, Totals, ratio
from legal_assets.tasks.lawbench.scoring.edits import Edit, edits
from legal_assets.tasks.lawbench.scoring.replies import without_instruction
from legal_assets.tasks.lawbench.scoring.scorer import Scorer

_SOURCE_LINE = lazy_regex("句子：\n(.*)")
_NO_ERROR = "没有错误"
_LEAD_IN = lazy_regex(r"(?:修改|修正|纠正|更正|改正|正确|句子|答案|回答)[^:,。]{0,8}:")
_LEAST_LIKENESS = 0.6


def source_line(prompt: str) -> str | None:
    """The sentence as the official scorer finds it: with whatever a chat template has put on its line."""
    found = _SOURCE_LINE.search(prompt)
    return found[1] if found else None


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _simplified(text: str) -> str:
    return str(_converter().convert(_squeezed(text)))


def _comparable(text: str) -> str:
    """A full-width comma for an ASCII one, or a full stop added at the end, is no correction."""
    return _simplified(unicodedata.normalize("NFKC", text)).rstrip("。.")


def _edits(source: str, target: str) -> set[Edit]:
    return set() if target == _NO_ERROR else edits(source, target)


def _compared(source: str, reply: str, gold: str, *, abstains: bool = False) -> Score:
    made, wanted = _edits(source, reply), _edits(source, gold)
    counts = {"right_edits": len(made & wanted), "wrong_edits": len(made - wanted), "missed_edits": len(wanted - made)}
    return Score(reply, counts | {"unreadable": float(abstains)})


def _corrected_sentence(reply: str, source: str) -> str | None:
    """The last line that resembles the source, without a lead-in. An earlier one is often the source, quoted."""
    for line in map(_comparable, reversed(reply.splitlines())):
        lead_ins = [found for found in _LEAD_IN.finditer(line) if found[0] not in source]
        sentence = line[lead_ins[-1].end() :] if lead_ins else line
        if sentence[:1] in ('"', "“") and sentence[:1] != source[:1]:
            sentence = sentence[1 : max(sentence.rfind("”"), sentence.rfind('"'), 0) or None].rstrip("。.")
        if SequenceMatcher(None, source, sentence, autojunk=False).ratio() >= _LEAST_LIKENESS:
            return sentence
    return None


class Proofreading(Scorer):
    metric = "f0.5"

    def official(self, reply: str, gold: str, item: Item) -> Score:
        source = _squeezed(item.context.get("source_line") or item.question.partition("\n")[0])
        cut = re.sub("[\n\t]", "", reply)[: len(gold) + 5] or "无内容"
        return _compared(source, _simplified(cut) or "无", _simplified(gold) or "无")

    def corrected(self, response: Response, gold: str, item: Item) -> Score:
        source, reply = _comparable(item.question), without_instruction(response, item)
        sentence = _corrected_sentence(reply, source)
        if sentence is None and _NO_ERROR in reply:
            sentence = source
        # A reply that holds no version of the sentence is scored as one that deletes it.
        return _compared(source, sentence or "", _comparable(gold), abstains=sentence is None)

    def value(self, totals: Totals) -> Array:
        right = 1.25 * totals["right_edits"]
        every = right + 0.25 * totals["missed_edits"] + totals["wrong_edits"]
        return np.where(every == 0, 1.0, np.round(ratio(right, every), 4))
