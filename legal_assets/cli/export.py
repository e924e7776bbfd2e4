"""`legal-assets export`."""

from pathlib import Path
from typing import Annotated

import typer

from legal_assets.cli._options import HomeOption, SplitOption, TaskOption
from legal_assets.cli._printing import say
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home


def export(
    export_format: Annotated[str, typer.Option("--format", help="scotus, questions, hf, duckdb, csv or parquet.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Where to write it.")] = None,
    model: Annotated[list[str] | None, typer.Option(help="Only this model. Repeatable.")] = None,
    task: TaskOption = None,
    split: SplitOption = None,
    push: Annotated[str | None, typer.Option(help="With hf: also upload to this OWNER/NAME on the Hub.")] = None,
    public: Annotated[bool, typer.Option("--public", help="Make a new Hub dataset public, not private.")] = False,
    home: HomeOption = None,
) -> None:
    """Write stored items or results as files.

    Example: legal-assets export --format scotus -o results/
    """
    from legal_assets.pipeline.exports import Selection, exporter
    from legal_assets.store.reading import existing_store

    write = exporter(export_format)
    if push and export_format != "hf":
        raise ConfigError("--push goes with --format hf only.")
    written = write(existing_store(Home.locate(home)), Selection(model or [], task or [], split), output)
    say(f"Wrote {written}")
    if push:
        from legal_assets.pipeline.exports import hf_format

        say(f"Pushed to {hf_format.push(written, push, public=public)}")


def register(app: typer.Typer) -> None:
    app.command()(export)
