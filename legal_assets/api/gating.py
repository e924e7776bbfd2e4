"""`gate`: whether a model's results are good enough to release."""

from legal_assets.analysis.gate import Gate, check
from legal_assets.api.arguments import HomeArgument, Names, texts
from legal_assets.api.comparing import checked_protocol
from legal_assets.api.staleness import Status, status
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.scoring.counts import Protocol
from legal_assets.store.partitions import Key, Selection
from legal_assets.store.reading import existing_store
from legal_assets.store.store import Store

SOURCE_GONE = "its source is gone"


def gate(
    model: str,
    *,
    min: float | None = None,
    against: str | None = None,
    total: bool = False,
    tasks: Names = (),
    split: str | None = None,
    protocol: Protocol = "official",
    home: HomeArgument = None,
) -> Gate:
    """Check a model's stored results. An incomplete or stale result never passes. No model is asked.

    Args:
        model: A model with stored results, or a variant as `MODEL+NAME`.
        min: The lowest score, from 0 to 100, that passes on each task.
        against: A model against which there must be no significant drop, on any task or on a benchmark's total.
        total: Apply `min` to each benchmark's total in place of each task.

    Returns:
        A `Gate` with `passed`, and each condition with its reason. It is true only if it passed.

    Example:
        assert gate("python:app.py:answer", min=70, against="python:app.py:released").passed
    """
    check_conditions(model, min, against)
    if total and (min is None or tasks):
        raise ConfigError(
            "--total applies --min to the total of all of a benchmark's tasks. Give --min, and no --task."
        )
    store, selection = existing_store(Home.locate(home)), Selection((), texts("tasks", tasks), split)
    protocol = checked_protocol(protocol)
    now = status(home=store.home.root)
    stale = _stale(store, now)
    found = check(store, model, stale, now.unchecked, selection, protocol, floor=min, against=against, total=total)
    found.warnings += floor_warnings(min)
    return found


def floor_warnings(floor: float | None) -> list[str]:
    if floor is None or not 0 < floor <= 1:
        return []
    return [f"Scores run from 0 to 100, so --min {floor:g} is a very low floor. Did you mean {100 * floor:g}?"]


def check_conditions(model: str, floor: object, against: str | None) -> None:
    if not isinstance(model, str) or not isinstance(against, str | None) or against == "":
        raise ConfigError("Give each model by the name under which its results are stored.")
    if floor is not None and not (isinstance(floor, int | float) and 0 <= floor <= 100):
        raise ConfigError(f"--min takes a score from 0 to 100, not {floor!r}.")
    if against == model:
        raise ConfigError(
            f"--against names {model} itself. "
            "Run earlier options with --variant, or earlier code from a copy of its file."
        )


def _stale(store: Store, found: Status) -> dict[Key, str]:
    # A file that went bad keeps its earlier items, so the planner has no work, but nobody knows what it holds now.
    unreadable = {problem.path: problem for problem in found.problems if not problem.warning}
    stale = {
        result.key: str(unreadable[file["path"]])
        for result in store.all("metrics")
        for file in result.meta["input_files"]
        if file["path"] in unreadable
    }
    stale |= {work.key._replace(part=""): work.reason for work in found.stale}
    return stale | dict.fromkeys(found.orphaned, SOURCE_GONE)
