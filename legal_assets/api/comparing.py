"""`compare` and `rank`: which models are better than others."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from legal_assets.analysis import comparison, ranking, ranking_files
from legal_assets.analysis.results import matching_models, unread_edits
from legal_assets.api.arguments import HomeArgument, Location, Names, texts
from legal_assets.api.reading import checked_store
from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.core.records import TaskSplit
from legal_assets.scoring.counts import PROTOCOLS, Protocol
from legal_assets.store.partitions import Selection


def compare(
    a: Names,
    b: str | None = None,
    *more: str,
    tasks: Names = (),
    split: str | None = None,
    protocol: Protocol = "official",
    mode: int | None = None,
    modes: tuple[int, int] | None = None,
    output: Location | Iterable[Location] | None = None,
    home: HomeArgument = None,
) -> comparison.Comparison | ranking.Ranking:
    """Test models, or two context modes of one, on the items that each two answered.

    Args:
        a: A model or variant, or several. `b` and further arguments name more. See `rank` for globs.
        modes: A's context mode and B's. With one model, it tests whether more context helped.
        output: Files to write, as for `rank`.

    Returns:
        For two sides a `Comparison`, with the items that flipped. For more, the `Ranking` that `rank` gives.

    Example:
        compare("openai:m", "openai:m+five").tasks[0].significant
    """
    if modes and mode is not None:
        raise ConfigError("Give --mode or --modes, not both.")
    store = checked_store(home, names_a_leader=True)
    models = matching_models(store, [*texts("models", a), *texts("models", b), *texts("models", more)])
    if len(models) < 2 and not (models and modes):
        raise ConfigError("Name a second model, or two context modes with --modes.")
    if modes and (len(models) > 2 or output):
        raise ConfigError("--modes compares two sides, so it takes at most two models and no --output.")
    warnings = []
    if len(models) > 2 or output:
        ranked = rank(models, tasks=tasks, split=split, protocol=protocol, mode=mode, output=output, home=home)
        if len(models) > 2:
            return ranked
        warnings = ranked.warnings
    mode_a, mode_b = modes or (mode, mode)
    sides = comparison.Side(models[0], mode_a), comparison.Side(models[-1], mode_b)
    found = comparison.compare(store, *sides, Selection((), texts("tasks", tasks), split), checked_protocol(protocol))
    warnings += unread_edits(store, {TaskSplit(gap.task, gap.split) for gap in found.tasks})
    return replace(found, warnings=list(dict.fromkeys([*found.warnings, *warnings])))


def rank(
    *models: Names,
    tasks: Names = (),
    split: str | None = None,
    protocol: Protocol = "official",
    mode: int | None = None,
    output: Location | Iterable[Location] | None = None,
    home: HomeArgument = None,
) -> ranking.Ranking:
    """Put two or more models in order, test each pair, and correct the tests by Holm's method.

    Args:
        models: Models or variants. A name with no result of its own stands for its variants, or is a glob.
        output: Files to write: tables and the methods paragraph as `.md` or `.tex`, a plot as `.pdf` or `.svg`.

    Returns:
        For each task and total: the standings, the paired differences, the groups that cannot be told apart, and
        whether the order holds across variants.

    Example:
        rank("openai:m+*", "baseline:longest", output=["table.tex", "plot.pdf"]).tasks[0].groups
    """
    paths = [Path(path).expanduser() for path in texts("output", output)]
    for path in paths:
        ranking_files.check_path(path)
    store = checked_store(home, names_a_leader=True)
    named = list(dict.fromkeys(matching_models(store, [name for each in models for name in texts("models", each)])))
    if len(named) < 2:
        raise ConfigError("Name a second model.")
    found = ranking.rank(store, named, Selection((), texts("tasks", tasks), split), checked_protocol(protocol), mode)
    warnings = [warning for path in paths for warning in ranking_files.write(found, path)]
    warnings += unread_edits(store, {TaskSplit(each.task, each.split) for each in found.tasks})
    return replace(found, warnings=[*found.warnings, *warnings])


def checked_protocol(protocol: Protocol) -> Protocol:
    if protocol not in PROTOCOLS:
        raise unknown_name("protocol", protocol, PROTOCOLS)
    return protocol
