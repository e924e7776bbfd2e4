"""`fetch`: download transcripts or a published set."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from legal_assets.api.arguments import Location, path_or_none
from legal_assets.core.downloads import PoliteClient, Unreachable
from legal_assets.core.errors import ConfigError, Problem, unknown_name
from legal_assets.tasks.registry import benchmarks


@dataclass(frozen=True)
class Fetched:
    folder: Path
    terms: str
    saved: int
    already_there: int
    problems: list[Problem]
    # The command that takes these files. None if the download broke off, and the counts are then not known.
    next_command: str | None


def fetch(
    source: str = "oyez",
    output: Location | None = None,
    *,
    term: int | None = None,
    docket: str | None = None,
    pause: float = 1.0,
    base_url: str | None = None,
    show_terms: Callable[[str], object] | None = None,
) -> Fetched:
    """Download transcripts, or a benchmark's published set at its pinned commit. Call it again to resume.

    Args:
        output: The folder. Default: `data/SOURCE`.
        term: The year in which the Court's term began.
        docket: One case, such as 24-362.
        pause: Seconds between requests.
        base_url: A mirror to ask instead of the usual server.
        show_terms: Called with the terms of use before anything is downloaded.

    Example:
        fetch("oyez", term=2024, docket="24-362").folder
    """
    sources = {name: download for each in benchmarks().values() for name, download in each.downloads().items()}
    if source not in sources:
        raise unknown_name("source", source, sources)
    download, mirror = sources[source], base_url and base_url.rstrip("/")
    folder = path_or_none(output) or Path("data", source)
    if mirror and not mirror.startswith(("http://", "https://")):
        raise ConfigError("--base-url must start with http:// or https://.")
    if folder.is_file():
        raise ConfigError(f"{folder} is a file. --output must be a folder.")
    if show_terms:
        show_terms(download.terms)
    with PoliteClient(pause) as client:
        try:
            done = download.fetch(client, mirror or None, folder, term, docket)
        except Unreachable as error:
            return Fetched(folder, download.terms, 0, 0, [Problem(source, str(error))], None)
    return Fetched(folder, download.terms, done.saved, done.already_there, done.problems, download.next_command)
