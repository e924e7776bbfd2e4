"""Tasks whose answer is phrases from the text, compared by their characters."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from legal_assets.core.records import Item, Response
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.counts import Score
from legal_assets.tasks.lawbench.scoring.replies import own_words, without_heading, without_instruction
from legal_assets.tasks.lawbench.scoring.scorer import Scorer, credit

_OFFICIALLY_ABSENT = ("无", "未提及")
_ABSENT = lazy_regex(
    r"[无空/—-]?|n/?a|none|null|暂无|没有.*|不[适详明].{0,3}|未(?:知|提|给出|明确|指|说明|涉及|出现).*"
    r"|无(?:明确|相关|具体|法确定).*|无.*信息|无\(.*",
    re.IGNORECASE,
)
_BETWEEN_TRIGGERS = lazy_regex(r"[;；,，、。\s]+")
_TRIGGER_HEADING = lazy_regex(r"\A[^;；\n]*[:：]")


def character_f1(reply: str, gold: str) -> float:
    given, wanted = (Counter(c for c in text.lower() if c.isalpha() or c.isdigit()) for text in (reply, gold))
    if not given or not wanted:
        return float(given == wanted)
    return 2 * (given & wanted).total() / (given.total() + wanted.total())


def _soft_f1(overlap: float, given: int, wanted: int) -> float:
    precision, recall = overlap / max(given, 1), overlap / max(wanted, 1)
    return 2 * precision * recall / (precision + recall + 1e-10)


def _narrow(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


class Comprehension(Scorer):
    metric = "character_f1"

    def official(self, reply: str, gold: str, item: Item) -> Score:
        return credit(character_f1(reply, gold))

    def corrected(self, response: Response, gold: str, item: Item) -> Score:
        reply = without_heading(without_instruction(response, item))
        return credit(character_f1(_narrow(reply), _narrow(gold)), abstains=not reply)


class Triggers(Scorer):
    metric = "soft_f1"

    def official(self, reply: str, gold: str, item: Item) -> Score:
        given, wanted = reply.split(";"), gold.split(";")
        return credit(_soft_f1(sum(map(character_f1, given, wanted)), len(given), len(wanted)))

    def corrected(self, response: Response, gold: str, item: Item) -> Score:
        from scipy.optimize import linear_sum_assignment

        reply = _TRIGGER_HEADING.sub("", without_heading(without_instruction(response, item)))
        given, wanted = ([word for word in _BETWEEN_TRIGGERS.split(text) if word] for text in (reply, gold))
        if not given or not wanted:
            return credit(float(given == wanted), abstains=bool(wanted))
        table = [[character_f1(word, other) for other in wanted] for word in given]
        pairs = zip(*linear_sum_assignment(table, maximize=True), strict=True)
        return credit(
            _soft_f1(sum(table[row][column] for row, column in pairs), len(given), len(wanted)), ";".join(given)
        )


class Entities(Scorer):
    metric = "soft_f1"

    def official(self, reply: str, gold: str, item: Item) -> Score:
        found = {}
        for kind in self.definition.labels:
            for place in re.finditer(f"{kind}[:：](?=..)", reply, re.DOTALL):
                value = re.split("[ \n]", reply[place.end() :].strip(), maxsplit=1)[0].strip()
                if value not in _OFFICIALLY_ABSENT:
                    found[kind] = value
        return _paired_by_type(found, gold)

    def corrected(self, response: Response, gold: str, item: Item) -> Score:
        reply = re.sub('[*"]', "", own_words(response, item))
        _, *parts = re.split(f"({'|'.join(self.definition.labels)}) ?[:：]", reply)
        values: dict[str, list[str]] = {}
        for kind, rest in zip(parts[::2], parts[1::2], strict=True):
            value = re.split("[;；\n]", rest.strip(), maxsplit=1)[0].strip(" ,，。:[]{}")
            if any(map(str.isalnum, value)) and not _ABSENT.fullmatch(_narrow(value)):
                values.setdefault(kind, []).append(value)
        return _paired_by_type({kind: "、".join(dict.fromkeys(each)) for kind, each in values.items()}, gold)


def _paired_by_type(found: Mapping[str, str], gold: str) -> Score:
    predicted = ";".join(f"{kind}:{value}" for kind, value in found.items())
    wanted = dict(pair.split(":", 1) for pair in gold.split(";") if ":" in pair)
    if not wanted:
        return credit(float(not found), predicted)
    overlap = sum(character_f1(value, wanted[kind]) for kind, value in found.items() if kind in wanted)
    return credit(_soft_f1(overlap, len(found), len(wanted)), predicted)
