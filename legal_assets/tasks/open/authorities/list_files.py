"""The files of a list of authorities, and the name of their index. Finding them must not import eyecite."""

from pathlib import Path

from legal_assets.core.hashing import fingerprint
from legal_assets.core.regexes import lazy_regex
from legal_assets.files.text import source_sha256
from legal_assets.tasks.open import versions

_BULK_FILE = lazy_regex(r"(?:citations|opinion-clusters)(-\d{4}-\d\d-\d\d\.csv(?:\.bz2)?)")


def list_files(path: Path) -> list[Path]:
    """The file itself, or CourtListener's two files where it is one of them."""
    bulk = _BULK_FILE.fullmatch(path.name)
    pair = [path.with_name(stem + bulk[1]) for stem in ("opinion-clusters", "citations")] if bulk else []
    return pair if pair and (path.suffix == ".bz2" or all(map(Path.exists, pair))) else [path]


def index_name(path: Path) -> str:
    return f"{fingerprint(versions.READER.value, path.suffix, [*map(source_sha256, list_files(path))])}.sqlite"
