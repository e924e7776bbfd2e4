"""Items whose answer their own prompt gives away, because they are among its worked examples."""

from legal_assets.core.records import Item
from legal_assets.scoring.words import holds, occurrences, squeezed
from legal_assets.tasks.custom.answers import right_texts
from legal_assets.tasks.custom.definition import Asking
from legal_assets.tasks.custom.prompts import item_values
from legal_assets.tasks.custom.templates import fixed_text, placeholders

ANSWER_IN_PROMPT = "answer_in_prompt"

# How far after a question in the prompt's own text its answer is looked for, beyond the item's own length.
_REACH = 200


def same_question(one: Item, other: Item) -> bool:
    """Whatever the order of the options."""
    return squeezed(one.question) == squeezed(other.question) and _rest(one) == _rest(other)


def _rest(item: Item) -> list[str]:
    return sorted(map(squeezed, (*item.options, *item.context.values())))


class LeakFinder:
    def __init__(self, asking: Asking) -> None:
        self._examples = [Item(**example) for example in asking.examples]
        self._fixed = f"{asking.instruction or ''}\n{fixed_text(asking.template or '')}"
        self._squeezed = squeezed(self._fixed)
        self._shown = placeholders(asking.template) if asking.template else ["context", "question"]

    def leaks(self, item: Item) -> bool:
        return any(same_question(item, example) for example in self._examples) or self._is_in_fixed_text(item)

    def _is_in_fixed_text(self, item: Item) -> bool:
        values = item_values(item)
        shown = [values[name] for name in self._shown if values.get(name) and name != "options"]
        if not shown or not all(squeezed(text) in self._squeezed for text in (*shown, *item.options)):
            return False
        answers = [item.answer, *right_texts(item)]
        reach = sum(map(len, (*shown, *item.options, item.answer))) + _REACH
        return any(
            holds(self._fixed[start : start + reach], answer)
            for start in occurrences(max(shown, key=len), self._fixed)
            for answer in answers
        )
