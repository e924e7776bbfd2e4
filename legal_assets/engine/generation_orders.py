"""Each finished `generate` is remembered, and repeated when the transcripts in its data change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.engine.planner import Goal, plan
from legal_assets.engine.selection import given_filter
from legal_assets.engine.settings import FILE_NAME, automation_settings
from legal_assets.models.registry import open_backend, recall_model
from legal_assets.store import locations
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store
from legal_assets.tasks.registry import question_maker
from legal_assets.tasks.stored import stored_sources

_NOTE = "generation_orders"


@dataclass(frozen=True)
class Regeneration:
    name: str
    # The asset's config, with the cases that the order's data holds today.
    config: dict[str, Any]
    dialogues_fingerprint: str
    held: str | None


def place_generation_order(store: Store, data: Sequence[str], config: Mapping[str, Any]) -> None:
    """`config` is what the asset ran with. What needs the generator is an order of its own, as it may cost money."""
    home, dialogues = store.home, store.get("dialogues")
    data = list(data or locations.remembered(home))
    config = {name: value for name, value in config.items() if value is not None and name != "cases"}
    config |= {name: value for name, value in home.recall("generation").items() if name in ("seed", "limit")}
    with home.editing(_NOTE) as note:
        for task in config["tasks"]:
            uses_generator = task in question_maker().written_by_model or config.get("write_distractors")
            if "generator" in config or not uses_generator:
                its_config = {name: value for name, value in config.items() if uses_generator or name != "generator"}
                note.pop(name := fingerprint(data, task), None)
                note[name] = {
                    "data": data,
                    "config": its_config | {"tasks": [task]},
                    "dialogues": dialogues and dialogues.fingerprint,
                }


def due_regenerations(store: Store) -> Iterator[Regeneration]:
    """Oldest first, so that of two orders for one case the later one applies."""
    if (dialogues := store.get("dialogues")) is None:
        return
    orders = store.home.recall(_NOTE)
    goals = (
        Goal(
            "generated_questions", Key(part=name), dialogues.fingerprint, order["dialogues"], "the transcripts changed"
        )
        for name, order in orders.items()
    )
    for work in plan(goals, store.get).work:
        order = orders[name := work.key.part]
        is_given = given_filter(order["data"], stored_sources(store))
        cases = [case for case, path in question_maker().cases(store).items() if order["data"] and is_given(path)]
        if cases:
            held = _obstacle(store, order["config"].get("generator"))
            yield Regeneration(name, order["config"] | {"cases": cases}, dialogues.fingerprint, held)


def note_regenerated(store: Store, done: Regeneration) -> None:
    with store.home.editing(_NOTE) as note:
        note[done.name]["dialogues"] = done.dialogues_fingerprint


def _obstacle(store: Store, generator: str | None) -> str | None:
    if generator is None:
        return None
    if automation_settings(store.home).ignores(generator):
        return f"{FILE_NAME} ignores the generator {generator}"
    try:
        allowed = open_backend(recall_model(generator, store.home), store.home).may_run_unattended
    except LegalAssetsError as error:
        return str(error)
    return None if allowed else f"the generator {generator} is paid, and has no entry with auto_spend: true"
