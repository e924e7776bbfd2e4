"""The order of rows and the text of prompts, as in LAiW's own evaluator."""

import random
from collections.abc import Iterator, Sequence
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Item

WRAPPERS = {"no_prompt": "{}", "finma_prompt": "Human: \n{}\n\nAssistant: \n"}
_SEED = 42

Row = TypeVar("Row")


class PromptSettings(BaseModel):
    """What LAiW reads from `RunOptions.task_settings`. Other keys are other benchmarks'."""

    model_config = ConfigDict(frozen=True, extra="ignore")

    descriptions: dict[str, str] = {}
    model_prompt: Literal["no_prompt", "finma_prompt"] = "no_prompt"
    # Whether other test rows may serve as examples where there is no train split.
    examples_from_test: bool = True


def shuffle(rows: list[Row]) -> random.Random:
    """Put the rows in evaluation order. The examples are then drawn from the generator that is returned."""
    generator = random.Random(_SEED)
    generator.shuffle(rows)
    return generator


def draw_examples(
    task: str, selected: Sequence[Item], everything: Sequence[Item], train: Sequence[Item], count: int, seed: int = 0
) -> Iterator[Sequence[Item]]:
    """The examples of each selected row. They do not depend on the limit. With seed 0 they are LAiW's own."""
    generator = random.Random(seed) if seed else shuffle(list(everything))
    for item in selected:
        # A row is never its own example, nor is another row that asks the same.
        pool = train or [other for other in everything if other.question != item.question]
        if len(pool) < count:
            raise ConfigError(f"{task} has {len(pool)} rows that can serve as examples, and {count} were asked for.")
        yield generator.sample(pool, count)


def build_prompt(task: str, item: Item, examples: Sequence[Item], settings: PromptSettings) -> str:
    description = settings.descriptions.get(task)
    parts = [*([description] if description else []), *(each.question + each.answer for each in examples)]
    return WRAPPERS[settings.model_prompt].format("\n\n".join([*parts, item.question]))
