"""Files that are input because another file refers to them, such as the data that a task file describes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.home import Home
from legal_assets.files.tables import TABLE_SUFFIXES
from legal_assets.files.text import source_sha256
from legal_assets.store import locations
from legal_assets.tasks.base import REFERRED, Source


def referred_sources(
    home: Home,
    sources: Mapping[Path, Source],
    references: Mapping[Path, Sequence[str]],
    earlier: Mapping[Path, Source],
    refresh: bool,
) -> tuple[dict[Path, Source], list[Problem]]:
    """Each such file as a source that feeds what its referrers feed, and what went wrong in finding them."""
    found: dict[Path, Source] = {}
    problems = []

    def add(source: Source, referrer: Source) -> None:
        # A table with a task file beside it stays that task's when another task file names it too.
        known = found.get(source.path) or (sources.get(source.path) if references.get(source.path) else None)
        feeds = tuple(dict.fromkeys([*(known.feeds if known else ()), *referrer.feeds]))
        # A file that the home holds anyway keeps the location under which the user gave it.
        placed = replace(sources.get(source.path, source), sha256=source.sha256, readable=source.readable)
        found[source.path] = replace(placed, benchmark=referrer.benchmark, kind=REFERRED, feeds=feeds)

    for referrer in sources.values():
        for location in references.get(referrer.path, ()) if referrer.readable else ():
            known = [source for source in earlier.values() if source.location == location]
            try:
                files = _files_at(home, location, known, refresh)
            except InputError as error:
                # A copy from the Hub still serves while the Hub is out of reach.
                usable = bool(known) and all(source.path.exists() for source in known)
                problems.append(Problem(str(referrer.path), f"its data {error}", warning=usable))
                files = [replace(source, readable=usable) for source in known]
            for source in files:
                if source.path != referrer.path:
                    add(source, referrer)
    # While a referrer cannot be read, its files stay with it and do not become tasks of their own.
    for referrer in (source for source in sources.values() if not source.readable):
        for source in earlier.values():
            if source.kind == REFERRED and source.path not in found and set(source.feeds) & set(referrer.feeds):
                add(replace(source, readable=False), referrer)
    return found, problems


def _files_at(home: Home, location: str, known: list[Source], refresh: bool) -> list[Source]:
    if not locations.is_remote(location):
        root, revision = Path(location), None
    elif known and not refresh and all(source.path.exists() for source in known):
        return known
    else:
        root, revision = locations.download(location)
    paths = (
        path for path in locations.files_under(root, home) if path == root or path.suffix.lower() in TABLE_SUFFIXES
    )
    return [Source(path, source_sha256(path), "", REFERRED, location=location, revision=revision) for path in paths]
