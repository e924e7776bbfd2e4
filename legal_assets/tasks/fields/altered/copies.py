"""The split `generated` of a review table.

`generate` stores only a recipe. The copies are made whenever the table is read, so they follow its edits.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from pydantic import BaseModel, ValidationError

from legal_assets.core.errors import InputError
from legal_assets.core.records import Item, TaskSplit
from legal_assets.files.text import read_text
from legal_assets.tasks.base import ItemSet, Source
from legal_assets.tasks.fields.altered.scorer import ALTERED

RECIPE_KIND, RECIPE_SUFFIX = "altered_copies", ".altered"


class CopiesRecipe(BaseModel):
    original: TaskSplit
    seed: int
    # For each contract.
    limit: int
    # What `generate` made at the time, as rows of the table `generated_questions`.
    made: list[dict[str, str | int]] = []


@dataclass
class Copies:
    """Those of one contract."""

    items: list[Item] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)


def read_recipe(path: Path) -> CopiesRecipe:
    try:
        return CopiesRecipe.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(path, "is damaged; run 'legal-assets generate' again") from error


def recipe_among(wanted: TaskSplit, sources: Sequence[Source]) -> CopiesRecipe | None:
    return next((read_recipe(each.path) for each in sources if each.kind == RECIPE_KIND and wanted in each.feeds), None)


def copies_by_contract(items: Sequence[Item], recipe: CopiesRecipe) -> dict[str, Copies]:
    from legal_assets.tasks.fields.altered.altering import altered_item
    from legal_assets.tasks.fields.altered.edits import LeftOutError

    by_contract: dict[str, Copies] = defaultdict(Copies)
    for item in items:
        copies = by_contract[item.metadata["document"]]
        try:
            copies.items += [altered_item(item, recipe.seed)] if item.answer and not item.excluded else []
        except LeftOutError as reason:
            copies.left_out[str(reason)] += 1
    for copies in by_contract.values():
        drawn = sorted(copies.items, key=lambda item: Random(f"{recipe.seed} limit {item.item_id}").random())
        kept = {item.item_id for item in drawn[: recipe.limit]}
        copies.items = [item for item in copies.items if item.item_id in kept]
    return by_contract


def altered_copies(original: ItemSet, recipe: CopiesRecipe) -> ItemSet:
    items = [item for copies in copies_by_contract(original.items, recipe).values() for item in copies.items]
    return replace(original, items=items, settings=original.settings | {ALTERED: True} if items else {})
