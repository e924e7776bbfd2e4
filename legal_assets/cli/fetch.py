"""`legal-assets fetch`."""

import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from legal_assets.cli._options import HomeOption
from legal_assets.cli._printing import print_problems, say
from legal_assets.core.errors import ConfigError, any_failure


class Origin(StrEnum):
    OYEZ = "oyez"
    SCOTUS = "scotus"
    CITATIONS = "citations"


def fetch(
    source: Annotated[Origin, typer.Argument(help="oyez, or a published set: scotus or citations.")] = Origin.OYEZ,
    term: Annotated[int | None, typer.Option(min=1955, help="The year in which the Court's term began.")] = None,
    docket: Annotated[str | None, typer.Option(help="One case, such as 24-362.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The folder. Default: data/SOURCE.")] = None,
    pause: Annotated[float, typer.Option(min=0, help="Seconds between requests.")] = 1.0,
    base_url: Annotated[str | None, typer.Option(help="A mirror to ask instead of Oyez or GitHub.")] = None,
    home: HomeOption = None,
) -> None:
    """Download transcripts from Oyez, or a published set at its pinned commit. Run it again to resume.

    Example: legal-assets fetch oyez --term 2024 --docket 24-362
    """
    from legal_assets.pipeline.fetching import github, oyez
    from legal_assets.pipeline.fetching.client import PoliteClient

    folder, mirror = output or Path("data", source), base_url and base_url.rstrip("/")
    if mirror and not mirror.startswith(("http://", "https://")):
        raise ConfigError("--base-url must start with http:// or https://.")
    if folder.is_file():
        raise ConfigError(f"{folder} is a file. --output must be a folder.")
    with PoliteClient(pause) as client:
        if source is not Origin.OYEZ:
            if term or docket:
                raise ConfigError("--term and --docket go with the source oyez only.")
            published = github.ORAL_ARGUMENTS if source is Origin.SCOTUS else github.CITATIONS
            say(f"Terms: {published.terms}")
            download = github.fetch_set(client, mirror or github.API, mirror or github.RAW, published, folder)
        elif docket and (first_term := term or oyez.term_of(docket)):
            say(f"Terms: {oyez.TERMS}")
            terms = [term] if term else [first_term, first_term + 1]
            download = oyez.fetch_docket(client, mirror or oyez.API, terms, docket.strip(), folder)
        elif term:
            say(f"Terms: {oyez.TERMS}")
            download = oyez.fetch_term(client, mirror or oyez.API, term, folder)
        else:
            raise ConfigError("Give --term YEAR, and --docket NUMBER too for a single case.")
    print_problems(download.problems)
    next_step = "generate" if source is Origin.OYEZ else "run"
    say(f"{download.saved} files saved, {download.already_there} already there.")
    say(f"Next: legal-assets {next_step} --data {shlex.quote(str(folder))}")
    raise typer.Exit(int(any_failure(download.problems)))


def register(app: typer.Typer) -> None:
    app.command()(fetch)
