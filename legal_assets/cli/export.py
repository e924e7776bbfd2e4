"""`legal-assets export`."""

from pathlib import Path
from typing import Annotated

import typer

import legal_assets as la
from legal_assets.cli._options import HomeOption, SplitOption, TaskOption
from legal_assets.cli._printing import say


def export(
    export_format: Annotated[
        str, typer.Option("--format", help="scotus, questions, altered-contracts, hf, duckdb, csv or parquet.")
    ],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Where to write it.")] = None,
    model: Annotated[list[str] | None, typer.Option(help="Only this model. Repeatable.")] = None,
    task: TaskOption = None,
    split: SplitOption = None,
    history: Annotated[
        bool, typer.Option("--history", help="Also replaced and outdated results, and those on forgotten data.")
    ] = False,
    push: Annotated[str | None, typer.Option(help="With hf: also upload to this OWNER/NAME on the Hub.")] = None,
    public: Annotated[bool, typer.Option("--public", help="Let the Hub dataset be public.")] = False,
    home: HomeOption = None,
) -> None:
    """Write stored items or results as files.

    Example: legal-assets export --format scotus -o results/
    """
    exported = la.export(
        export_format,
        output,
        models=model or (),
        tasks=task or (),
        split=split,
        history=history,
        push=push,
        public=public,
        home=home,
    )
    for warning in exported.warnings:
        say(f"warning: {warning}")
    say(f"Wrote {exported.path}")
    if exported.pushed_to:
        say(f"Pushed to {exported.pushed_to}")


def register(app: typer.Typer) -> None:
    app.command()(export)
