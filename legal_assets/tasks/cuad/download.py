"""`fetch cuad`: the archive in CUAD's repository, unpacked."""

import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from legal_assets.core.downloads import Download, PoliteClient
from legal_assets.core.github import PublishedSet

_ARCHIVE = "data.zip"


@dataclass(frozen=True)
class ZippedSet(PublishedSet):
    def fetch(
        self, client: PoliteClient, mirror: str | None, folder: Path, term: int | None, docket: str | None
    ) -> Download:
        """Only the test split is unpacked beside it, because a run of the folder asks every split that it finds."""
        download = super().fetch(client, mirror, folder, term, docket)
        if not download.problems:
            with zipfile.ZipFile(folder / _ARCHIVE) as archive:
                for member in archive.namelist():
                    if (name := PurePosixPath(member).name) == "test.json" and not (folder / name).exists():
                        download.save(folder / name, archive.read(member))
        return download


CUAD = ZippedSet(
    "TheAtticusProject/cuad",
    "67faa0e",
    _ARCHIVE,
    "CUAD is by The Atticus Project (Hendrycks, Burns, Chen and Ball, arXiv:2103.06268), under CC BY 4.0.",
)
