"""Which files make up a dataset, and which split they are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from legal_assets.core.errors import ConfigError, InputError
from legal_assets.core.regexes import lazy_regex
from legal_assets.files.candidate import Candidate
from legal_assets.files.columnar import read_columnar
from legal_assets.files.json_files import read_json
from legal_assets.files.keys import has_keys
from legal_assets.tasks.citations.conll import looks_like_conll
from legal_assets.tasks.split_names import SPLIT_OF_WORD

SPLITS = ("train", "validation", "test")
DOCUMENTS, ANNOTATIONS = "citation_documents", "citation_annotations"
# Files in which each document comes with its citations.
ANNOTATED, COLUMNAR, CONLL = "citation_records", "citation_table", "citation_conll"
SHARD_LIST = "citation_shard_list"

_PAIRED = lazy_regex(r"(.*?)(documents|annotations)(.*)\.(?:jsonl?|ndjson)", re.IGNORECASE)
_STATE = "state.json"


@dataclass(frozen=True)
class Dataset:
    """The files of one folder that are read together."""

    kind: str
    documents: tuple[Path, ...]
    annotations: Path | None = None

    @property
    def files(self) -> list[Path]:
        listing = self.documents[0].with_name(_STATE)
        extra = [self.annotations, listing if self.kind == COLUMNAR and listing.is_file() else None]
        return [*self.documents, *filter(None, extra)]


def kind_of(candidate: Candidate) -> str | None:
    path = candidate.path
    if path.suffix.lower() in (".arrow", ".parquet"):
        return COLUMNAR if _holds_documents(path) else None
    if path.name == _STATE:
        return SHARD_LIST if any(map(_holds_documents, path.parent.glob("*.arrow"))) else None
    if path.suffix.lower() == ".conll" or (not candidate.opens_object and looks_like_conll(candidate.head)):
        return CONLL
    paired = _PAIRED.fullmatch(path.name)
    if paired and (partner := _partner(path)):
        if paired[2].lower() == "documents":
            return DOCUMENTS if Candidate(partner).has_keys("doc_id") or candidate.has_keys("doc_id") else None
        return ANNOTATIONS if Candidate(partner).has_keys("doc_id") or candidate.has_keys("doc_id") else None
    if candidate.has_keys("doc_id", "text", "citations"):
        return ANNOTATED
    # Half a pair counts under its plain name only, so that its lack of the other half can be reported.
    if paired and not paired[1] + paired[3] and candidate.has_keys("doc_id"):
        return DOCUMENTS if paired[2].lower() == "documents" else ANNOTATIONS
    return None


def _holds_documents(path: Path) -> bool:
    _, row = next(read_columnar(path), (0, {}))
    return has_keys(row, "doc_id", "text") and not has_keys(row, "query")


def _partner(path: Path) -> Path | None:
    """`x_annotations.jsonl` for `x_documents.jsonl` beside it, and the reverse."""
    ours = _PAIRED.fullmatch(path.name.lower())
    for sibling in sorted(path.parent.iterdir()):
        theirs = _PAIRED.fullmatch(sibling.name.lower())
        if ours and theirs and theirs.group(1, 3) == ours.group(1, 3) and theirs[2] != ours[2]:
            return sibling
    return None


def split_of(path: Path) -> str | None:
    """The split that the file's name or else its folder's name states."""
    for word in [*reversed(re.split(r"[^a-z]+", path.stem.lower())), path.parent.name.lower()]:
        if word in SPLIT_OF_WORD:
            return SPLIT_OF_WORD[word]
    return None


def group_files(files: Iterable[tuple[Path, str]]) -> list[Dataset]:
    """Recognised files as datasets. Of one folder's several forms of its data, only the richest is taken."""
    folders: dict[Path, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for path, kind in files:
        folders[path.parent][kind].append(path)
    return [dataset for by_kind in folders.values() for dataset in _datasets(by_kind)]


def _datasets(by_kind: dict[str, list[Path]]) -> list[Dataset]:
    if documents := by_kind[DOCUMENTS]:
        plain = [path for path in documents if path.stem.lower() == "documents"]
        return [_pair(path, by_kind[ANNOTATIONS]) for path in plain or documents]
    for kind in (COLUMNAR, ANNOTATED, CONLL):
        if by_kind[kind]:
            return [Dataset(kind, _in_row_order(by_kind[kind]) if kind == COLUMNAR else tuple(by_kind[kind]))]
    lone = next(path for paths in by_kind.values() for path in paths)
    raise InputError(lone, "comes without its documents; give the folder that holds both")


def _pair(documents: Path, annotations: Sequence[Path]) -> Dataset:
    partner = _partner(documents)
    if partner is None:
        raise InputError(documents, "has no annotations.jsonl beside it, so there are no annotations to score against")
    if partner not in annotations:
        raise InputError(documents, f"comes without a readable {partner.name}; give the folder that holds both")
    return Dataset(DOCUMENTS, (documents,), partner)


def _in_row_order(shards: Sequence[Path]) -> tuple[Path, ...]:
    listing = shards[0].with_name(_STATE)
    if not listing.is_file():
        return tuple(sorted(shards))
    try:
        listed = tuple(listing.with_name(each["filename"]) for each in read_json(listing)["_data_files"])
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(listing, "does not list the dataset's files under _data_files") from error
    if missing := [path.name for path in listed if path not in shards]:
        raise InputError(listing, f"lists {missing[0]}, which is missing, damaged or was not given")
    return listed


def find_splits(root: Path) -> dict[str | None, list[tuple[Path, str]]]:
    """The recognised files of a file, a folder or its split folders, by split. None stands for no stated split."""
    if not root.exists():
        raise ConfigError(f"There is no file or folder {root}.")
    if root.is_dir():
        folders = [root, *(each for each in sorted(root.iterdir()) if each.name.lower() in SPLIT_OF_WORD)]
        paths = [path for folder in folders if folder.is_dir() for path in sorted(folder.iterdir())]
    else:
        paths = [root, *filter(None, [_partner(root)])]
    found: dict[str | None, list[tuple[Path, str]]] = defaultdict(list)
    for path in paths:
        if path.is_file() and not path.name.startswith("."):
            # A broken file that is none of ours, such as a cut-off predictions file, is no reason to stop.
            ours = path == root or path.suffix == ".arrow" or _PAIRED.fullmatch(path.name)
            with suppress(*(() if ours else (InputError,))):
                if kind := kind_of(Candidate(path)):
                    found[split_of(path)].append((path, kind))
    return found
