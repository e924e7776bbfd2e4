"""`legal-assets export`."""

from pathlib import Path
from typing import Annotated

import typer

from legal_assets.cli._options import HomeOption, SplitOption, TaskOption
from legal_assets.cli._printing import say
from legal_assets.core.home import Home


def export(
    export_format: Annotated[str, typer.Option("--format", help="What to write, such as scotus.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Where to write it.")] = None,
    model: Annotated[list[str] | None, typer.Option(help="Only this model. Repeatable.")] = None,
    task: TaskOption = None,
    split: SplitOption = None,
    home: HomeOption = None,
) -> None:
    """Write stored items or results as files.

    Example: legal-assets export --format scotus -o results/
    """
    from legal_assets.pipeline.exports import Selection, exporter
    from legal_assets.store.reading import existing_store

    write = exporter(export_format)
    written = write(existing_store(Home.locate(home)), Selection(model or [], task or [], split), output)
    say(f"Wrote {written}")


def register(app: typer.Typer) -> None:
    app.command()(export)
