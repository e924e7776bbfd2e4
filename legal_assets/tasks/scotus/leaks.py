"""The check of finished prompts. It knows nothing of how their context was cut."""

from legal_assets.core.records import Item, Method
from legal_assets.scoring.words import holds
from legal_assets.tasks.choice import right_option
from legal_assets.tasks.scotus.kinds import MODES
from legal_assets.tasks.scotus.prompts import Wording, build_prompt


def prompt_leaks(wording: Wording, item: Item) -> bool:
    """Whether the right option stands anywhere before the question, in any mode."""
    prompts = (build_prompt(wording, item, mode, Method.LETTER) for mode in MODES)
    return any(holds(prompt.head + prompt.context, right_option(item)) for prompt in prompts)
