"""`legal-assets report`."""

from pathlib import Path
from typing import Annotated

import typer

import legal_assets as la
from legal_assets.cli._options import HomeOption, TaskOption
from legal_assets.cli._printing import say


def report(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The HTML file. Default: report.html in the home.")
    ] = None,
    task: TaskOption = None,
    model: Annotated[list[str] | None, typer.Option(help="Only this model, by name or glob. Repeatable.")] = None,
    charts: Annotated[Path | None, typer.Option(help="Also save each chart in this folder, as PNG and SVG.")] = None,
    items: Annotated[bool, typer.Option(help="Include questions, prompts and replies.")] = True,
    home: HomeOption = None,
) -> None:
    """Write one HTML file that works offline: a memo on which system to choose, then scores and answers.

    With --task or --model, the file holds nothing of the other tasks and models. The baselines stay.

    Example: legal-assets report --task review -o report.html
    """
    written = la.report(output, models=model or (), tasks=task or (), charts=charts, items=items, home=home)
    sample = written.report.sample
    say(f"The report shows {sample.shown.total():,} of {sum(sample.asked.values()):,} items.")
    if charts:
        say(f"Saved {len(written.report.charts)} charts in {charts}")
    for warning in written.warnings:
        say(f"warning: {warning}")
    print(written.path)


def register(app: typer.Typer) -> None:
    app.command()(report)
