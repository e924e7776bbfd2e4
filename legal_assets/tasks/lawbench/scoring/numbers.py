"""Tasks whose answer is numbers: articles, a prison term or an amount of money."""

import math
import re
from decimal import Decimal

from legal_assets.core.records import Item, Response
from legal_assets.scoring.counts import Score
from legal_assets.tasks.lawbench.scoring.numerals import official_digits
from legal_assets.tasks.lawbench.scoring.replies import own_words
from legal_assets.tasks.lawbench.scoring.scorer import Scorer, credit, right_or_wrong, set_f1
from legal_assets.tasks.lawbench.scoring.stated import stated_amount, stated_articles, stated_months

_MONTHS_IN = (("个月", 1), ("月", 1), ("年", 12))
_WIDEST_DISTANCE = math.log(216)


def _plain(number: Decimal) -> str:
    """Numbers are held as Decimal, because `int` refuses the thousands of digits that a looping model writes."""
    return f"{number:f}"


class Articles(Scorer):
    metric = "f1"

    def official(self, reply: str, gold: str, item: Item) -> Score:
        found = set()
        for piece in reply.split("、"):
            shortened = re.sub("第(.*?)条", r"\1", re.sub("第.*?款", "", piece.replace("万元", "元")))
            if digits := re.search(r"\d+", official_digits(shortened)):
                found.add(_plain(Decimal(digits[0])))
        return set_f1(found, self._articles(gold))

    def corrected(self, response: Response, gold: str, item: Item) -> Score:
        return set_f1(set(map(_plain, stated_articles(own_words(response, item)))), self._articles(gold))

    def _articles(self, gold: str) -> set[str]:
        return {_plain(Decimal(number)) for number in gold.split(self.definition.separator)}


class Term(Scorer):
    metric = "log_closeness"

    def official(self, reply: str, gold: str, item: Item) -> Score:
        converted = official_digits(reply)
        for unit, months_in_unit in _MONTHS_IN:
            if digits := re.search(rf"(?<!\d)(\d+){unit}", converted):
                months = Decimal(digits[1]) * months_in_unit
                return credit(_closeness(months, gold), _plain(months))
        return credit(0.0, abstains=True)

    def corrected(self, response: Response, gold: str, item: Item) -> Score:
        months = stated_months(own_words(response, item))
        if months is None:
            return credit(0.0, abstains=True)
        return credit(max(_closeness(months, gold), 0.0), _plain(months.normalize()))


def _closeness(months: Decimal, gold: str) -> float:
    return 1 - abs(float((months + 1).ln()) - math.log(int(gold) + 1)) / _WIDEST_DISTANCE


class Amount(Scorer):
    metric = "accuracy"

    def official(self, reply: str, gold: str, item: Item) -> Score:
        numbers = re.findall(r"\d+(?:\.\d+)?", reply)
        return right_or_wrong(float(gold) in map(float, numbers), ";".join(dict.fromkeys(numbers)) or None)

    def corrected(self, response: Response, gold: str, item: Item) -> Score:
        amount = stated_amount(own_words(response, item))
        if amount is None:
            return right_or_wrong(False, None)
        return right_or_wrong(abs(amount - Decimal(gold)) < Decimal("0.005"), _plain(amount.normalize()))
