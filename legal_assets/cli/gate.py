"""`legal-assets gate`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

import legal_assets as la
from legal_assets.cli._options import DataOption, HomeOption, JsonOption, SplitOption, TaskOption
from legal_assets.cli._printing import print_json, print_table, say
from legal_assets.cli._stopping import (
    MaxCostOption,
    SeedOption,
    StopEarlyOption,
    finish_early,
    refuse_without_stop_early,
)
from legal_assets.cli.compare import ProtocolName
from legal_assets.core.errors import ConfigError


def gate(
    model: Annotated[str, typer.Argument(help="A model with stored results.")],
    floor: Annotated[float | None, typer.Option("--min", help="The lowest passing score, from 0 to 100.")] = None,
    against: Annotated[str | None, typer.Option(help="Fail on a significant drop against this model.")] = None,
    total: Annotated[bool, typer.Option("--total", help="Apply --min to each total, not to each task.")] = False,
    task: TaskOption = None,
    split: SplitOption = None,
    protocol: Annotated[ProtocolName, typer.Option(help="Which scoring to check.")] = ProtocolName.OFFICIAL,
    stop_early: StopEarlyOption = False,
    data: DataOption = None,
    seed: SeedOption = 0,
    max_cost: MaxCostOption = None,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Exit with 1 if a score is below a floor or has dropped. An incomplete or stale result never passes.

    Example: legal-assets gate openai:new --min 70 --against openai:old
    """
    scope: dict[str, Any] = {"tasks": task or (), "split": split, "protocol": protocol.value, "home": home}
    if stop_early:
        if total:
            raise ConfigError("--stop-early settles each task by itself, so it does not go with --total.")
        asking: dict[str, Any] = {"data": data or (), "seed": seed, "max_cost": max_cost}
        finish_early(la.gate_early(model, min=floor, against=against, **asking, **scope), as_json)
    refuse_without_stop_early(data, seed, max_cost)
    found = la.gate(model, min=floor, against=against, total=total, **scope)
    if as_json:
        print_json({"passed": found.passed, "protocol": protocol, **asdict(found)})
    else:
        rows = (
            ["pass" if each.passed else "FAIL", f"{each.task}/{each.split}", each.kind, each.detail]
            for each in found.conditions
        )
        print_table(["result", "task", "condition", "detail"], rows)
        failed = f"fails {len(found.failures)} of {len(found.conditions)} conditions"
        print(f"{model} {'passes' if found.passed else failed}.")
    for warning in found.warnings:
        say(f"warning: {warning}")
    raise typer.Exit(found.exit_status)


def register(app: typer.Typer) -> None:
    app.command()(gate)
