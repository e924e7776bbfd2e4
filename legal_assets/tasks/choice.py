"""What all multiple-choice tasks share."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from legal_assets.core import versions
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Item, Method, Prompt, Request, Response
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.answers import extract_label
from legal_assets.scoring.counts import HEADLINE, Array, Protocol, Score, Totals, ratio
from legal_assets.scoring.letters import option_letters
from legal_assets.tasks.audit.checks import flag_check, shortcut_check
from legal_assets.tasks.audit.shortcuts import Shortcut, find_shortcuts
from legal_assets.tasks.base import Check, Task

CHOICE_BASELINES = tuple(
    f"baseline:{name}" for name in ("random", "majority", "longest", "shortest", "central", "overlap")
)

_BLANK = lazy_regex(r"_{3,}")
# Such as `Fill in the blank: "`.
_BEFORE_QUOTATION = lazy_regex(r"""^[^"“:]{0,60}:\s*["“]""")


def letters(item: Item) -> tuple[str, ...]:
    return option_letters(len(item.options))


def right_option(item: Item) -> str:
    return item.options[letters(item).index(item.answer)]


def listed_options(item: Item) -> str:
    return "\n".join(f"{letter}. {option}" for letter, option in zip(letters(item), item.options, strict=True))


def majority_answer(items: Iterable[Item]) -> str:
    """The commonest answer among the items that are scored; of equals, the first in sort order."""
    counts = Counter(item.answer for item in items if not item.excluded)
    return min(counts, key=lambda answer: (-counts[answer], answer), default="")


class ChoiceTask(Task):
    earlier_scorer_versions = versions.CHOICE_SCORER.earlier
    form = Form.CHOICE
    baselines = CHOICE_BASELINES
    modes: tuple[int | None, ...] = (None,)

    @abstractmethod
    def prompt(self, item: Item, mode: int | None, method: Method) -> Prompt: ...

    def answer_prefix(self, item: Item) -> str:
        """The words before a blank. Options that are scored by their text continue them, as they would the sentence."""
        before, *after = _BLANK.split(item.question)
        if len(after) != 1:
            return ""
        return _BEFORE_QUOTATION.sub("", before, count=1).lstrip()

    @property
    def scorer_version(self) -> str:
        return versions.CHOICE_SCORER.value

    def requests(self, selected: Sequence[Item], options: RunOptions, everything: Sequence[Item]) -> list[Request]:
        method = options.method or Method.LETTER
        majority = majority_answer(everything)
        return [
            Request(
                item_id=item.item_id,
                prompt=self.prompt(item, mode, method),
                form=self.form,
                method=method,
                mode=mode,
                labels=letters(item),
                max_tokens=options.max_tokens or 256,
                question=item.question,
                options=item.options,
                majority=majority,
                extra={"answer_prefix": self.answer_prefix(item)} if method is Method.OPTION_TEXT else {},
            )
            for item in selected
            for mode in self.modes
        ]

    def score(self, item: Item, response: Response, protocol: Protocol) -> Score | None:
        if protocol == "corrected" and item.flags:
            return None
        predicted = extract_label(
            response.output, letters(item), question=item.question, options=item.options, cut_off=response.cut_off
        )
        return Score(predicted, {"correct": float(predicted == item.answer), "unreadable": float(predicted is None)})

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        accuracy = ratio(totals["correct"], totals["n"])
        return {HEADLINE: 100 * accuracy, "accuracy": accuracy, "unreadable": ratio(totals["unreadable"], totals["n"])}

    def shortcuts(self, items: Sequence[Item]) -> list[Shortcut]:
        def shown(item: Item, mode: int | None) -> str:
            return f"{self.prompt(item, mode, Method.LETTER).context}\n{item.question}"

        overlaps = {f"overlap_mode_{mode}" if mode else "overlap": partial(shown, mode=mode) for mode in self.modes}
        return find_shortcuts(items, overlaps)

    def checks(self, items: Sequence[Item]) -> list[Check]:
        return [shortcut_check(self.shortcuts(items)), flag_check(items)]
