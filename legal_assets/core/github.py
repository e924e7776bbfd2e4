"""Published sets, from their repositories at pinned commits."""

import hashlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from legal_assets.core.downloads import Download, PoliteClient
from legal_assets.core.errors import ConfigError, InputError
from legal_assets.core.progress import progress

API = "https://api.github.com"
RAW = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class PublishedSet:
    repository: str
    commit: str
    # Or a single file.
    folder: str
    terms: str
    next_command: str = "run"

    def fetch(
        self, client: PoliteClient, mirror: str | None, folder: Path, term: int | None, docket: str | None
    ) -> Download:
        if term or docket:
            raise ConfigError("--term and --docket choose transcripts, and do not go with a published set.")
        return fetch_set(client, mirror or API, mirror or RAW, self, folder)


def _blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


def fetch_set(client: PoliteClient, api: str, raw: str, published: PublishedSet, folder: Path) -> Download:
    """Every file is checked against its hash in the commit, both when it arrives and before it is skipped."""
    url = f"{api}/repos/{published.repository}/git/trees/{published.commit}?recursive=1"
    listing, _ = client.document(url)
    entries = listing.get("tree", ()) if isinstance(listing, dict) and not listing.get("truncated") else ()
    blobs = {
        path: entry["sha"]
        for entry in entries
        if entry["type"] == "blob"
        and (path := PurePosixPath(entry["path"])).is_relative_to(published.folder)
        and ".." not in path.parts
    }
    if not blobs:
        raise InputError(url, f"the reply does not list the files of {published.folder}")
    download = Download()
    with progress(published.repository, len(blobs), "files") as advance:
        for path, blob_id in blobs.items():
            target = folder / (path.name if str(path) == published.folder else path.relative_to(published.folder))
            source = f"{raw}/{published.repository}/{published.commit}/{quote(str(path))}"
            try:
                if target.is_file() and _blob_id(target.read_bytes()) == blob_id:
                    download.already_there += 1
                elif _blob_id(content := client.content(source)) == blob_id:
                    download.save(target, content)
                else:
                    raise InputError(source, "arrived with other content than the pinned commit holds")
            except InputError as error:
                download.problems.append(error.problem)
            advance(1)
    return download
