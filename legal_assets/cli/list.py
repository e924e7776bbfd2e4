"""`legal-assets list`."""

from dataclasses import asdict
from enum import StrEnum
from typing import Annotated, Any

import typer

import legal_assets as la
from legal_assets.cli._options import HomeOption, JsonOption
from legal_assets.cli._printing import print_json, print_problems, print_table


class Listing(StrEnum):
    TASKS = "tasks"
    MODELS = "models"


def list_names(
    what: Annotated[Listing | None, typer.Argument(help="Only tasks, or only models.")] = None,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Show the tasks and the models that you can name, and the data that this home has read.

    Example: legal-assets list tasks
    """
    found: dict[str, list[dict[str, Any]]] = {}
    if what is not Listing.MODELS:
        found["tasks"] = [asdict(each) for each in la.list_tasks(home=home)]
    if what is not Listing.TASKS:
        listed = la.list_models(home=home)
        found["models"] = [{"model": name, "description": text} for name, text in listed.models.items()]
        print_problems(listed.problems)
    if as_json:
        print_json(found)
        return
    if "tasks" in found:
        rows = (
            (row["task"], row["benchmark"], ", ".join(f"{split} ({count:,})" for split, count in row["items"].items()))
            for row in found["tasks"]
        )
        print_table(("task", "benchmark", "splits (items) in this home"), rows)
    if "models" in found:
        print_table(("model", "is"), (list(row.values()) for row in found["models"]))


def register(app: typer.Typer) -> None:
    app.command("list")(list_names)
