"""`legal-assets status`."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

import legal_assets as la
from legal_assets.cli._options import HomeOption, JsonOption
from legal_assets.cli._printing import print_json, print_problems, print_table, say

if TYPE_CHECKING:
    from legal_assets.api.staleness import Status

_COLUMNS = ("model", "task", "split", "reason", "automation")
_BY_WORK = {
    "evaluate": "will evaluate it",
    "grade": "will grade it",
    "rescore": "will score it",
    "retire": "will move it to the history",
    "retry": "will retry it at night",
}


def status(
    remote: Annotated[bool, typer.Option("--remote", help="Also fetch new revisions of Hub datasets.")] = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Say which results are stale, why, and what automation will do about each. It asks no model.

    Example: legal-assets status --json
    """
    with redirect_stdout(sys.stderr):
        found = la.status(remote=remote, home=home)
    rows = _rows(found)
    if as_json:
        files = [{"path": path, "change": change} for path, change in found.files.items()]
        problems = [asdict(problem) for problem in found.problems]
        unchecked = [
            {"model": key.model, "task": key.task, "split": key.split, "reason": reason}
            for key, reason in found.unchecked.items()
        ]
        print_json(
            {"current": found.current, "stale": rows, "unchecked": unchecked, "files": files, "problems": problems}
        )
        return
    if found.files:
        print_table(("change", "file"), ((change, path) for path, change in found.files.items()), "Files not read yet")
    if rows:
        print_table(_COLUMNS, ([row[column] for column in _COLUMNS] for row in rows), "Stale results")
    print(f"Results: {found.current} current, {len(rows)} stale.")
    if rows:
        print("Automation works while 'legal-assets ui' is running. 'legal-assets run' does the same work now.")
    for doubt in dict.fromkeys(found.unchecked.values()):
        say(doubt)
    print_problems(found.problems)


def _rows(found: "Status") -> list[dict[str, object]]:
    return [
        {
            "model": each.key.model,
            "task": each.key.task,
            "split": each.key.split,
            "reason": each.reason,
            "held": each.held is not None,
            "automation": f"leaves it: {each.held}" if each.held else _BY_WORK[each.action],
        }
        for each in found.stale
    ]


def register(app: typer.Typer) -> None:
    app.command()(status)
