"""`legal-assets gate`."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

import legal_assets as la
from legal_assets.cli._options import DataOption, HomeOption, JsonOption, SplitOption, TaskOption
from legal_assets.cli._printing import print_json, print_table, say
from legal_assets.cli._stopping import (
    SeedOption,
    StopEarlyOption,
    finish_early,
)
from legal_assets.cli.compare import ProtocolName
from legal_assets.core.errors import ConfigError

_MOST_LISTED = 200


def gate(
    model: Annotated[str, typer.Argument(help="A model with stored results, or any model with --data.")],
    floor: Annotated[float | None, typer.Option("--min", help="The lowest passing score, from 0 to 100.")] = None,
    require: Annotated[list[str] | None, typer.Option(help="A condition on a metric, as 'recall_at_10>=0.8'.")] = None,
    baseline: Annotated[Path | None, typer.Option(help="Fail if items score less than in this saved file.")] = None,
    max_newly_wrong: Annotated[
        int | None, typer.Option(min=0, help="How many items may score less. Default with --baseline: 0.")
    ] = None,
    save: Annotated[Path | None, typer.Option(help="If the gate passes, write each item's score here.")] = None,
    against: Annotated[str | None, typer.Option(help="Fail on a significant drop against this model.")] = None,
    total: Annotated[bool, typer.Option("--total", help="Apply --min to each total, not to each task.")] = False,
    task: TaskOption = None,
    split: SplitOption = None,
    protocol: Annotated[ProtocolName, typer.Option(help="Which scoring to check.")] = ProtocolName.OFFICIAL,
    stop_early: StopEarlyOption = False,
    data: DataOption = None,
    seed: SeedOption = 0,
    judge: Annotated[
        list[str] | None, typer.Option(help="With --data or --stop-early: the model that grades open answers.")
    ] = None,
    max_cost: Annotated[float | None, typer.Option(min=0, help="Spend at most this many US dollars.")] = None,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Exit with 1 if a score is below a floor or has dropped. An incomplete or stale result never passes.

    A function or endpoint with no revision is asked afresh first. With --data, any model is run on that data first.

    Example: legal-assets gate python:app.py:answer --min 70 --baseline baseline.json
    """
    scope: dict[str, Any] = {"tasks": task or (), "split": split, "protocol": protocol.value, "home": home}
    scope |= {"min": floor, "against": against, "data": data or (), "max_cost": max_cost}
    if stop_early:
        whole = {"--total": total, "--require": require, "--baseline": baseline, "--save": save}
        whole |= {"--max-newly-wrong": max_newly_wrong is not None}
        if given := [name for name, value in whole.items() if value]:
            raise ConfigError(f"--stop-early asks only a part of each task, so it does not go with {given[0]}.")
        finish_early(la.gate_early(model, judge=judge or (), seed=seed, **scope), as_json)
    if seed:
        raise ConfigError("--seed goes with --stop-early.")
    scope |= {"require": require or (), "baseline": baseline, "max_newly_wrong": max_newly_wrong, "save": save}
    with redirect_stdout(sys.stderr):
        found = la.gate(model, total=total, judge=judge or None, **scope)
    if as_json:
        print_json({"passed": found.passed, "protocol": protocol, **asdict(found)})
    else:
        rows = (
            ["pass" if each.passed else "FAIL", f"{each.task}/{each.split}", each.kind, each.detail]
            for each in found.conditions
        )
        print_table(["result", "task", "condition", "detail"], rows)
        if found.newly_wrong:
            listed = found.newly_wrong[:_MOST_LISTED]
            print_table(
                ["newly wrong", "task", "condition", "before", "now"],
                ([x.item_id, f"{x.task}/{x.split}", x.kind, f"{x.before:g}", f"{x.after:g}"] for x in listed),
            )
            if left_out := len(found.newly_wrong) - len(listed):
                print(f"--json lists {left_out} more.")
        if save and found.passed:
            print(f"Saved the baseline {save}.")
        failed = f"fails {len(found.failures)} of {len(found.conditions)} conditions"
        print(f"{model} {'passes' if found.passed else failed}.")
    for warning in found.warnings:
        say(f"warning: {warning}")
    raise typer.Exit(found.exit_status)


def register(app: typer.Typer) -> None:
    app.command()(gate)
