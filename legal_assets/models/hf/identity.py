"""Which weights a name stands for, found without importing torch."""

from dataclasses import dataclass
from pathlib import Path

from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import file_sha256, fingerprint
from legal_assets.core.home import Home
from legal_assets.models.hf.settings import HuggingFaceSettings

_MODEL_SUFFIXES = {".safetensors", ".bin", ".json", ".model", ".txt", ".jinja", ".py", ".tiktoken"}
# The files by which a folder of each kind is known.
_MARKERS = {
    "model": ("config.json",),
    "tokenizer": ("tokenizer_config.json", "tokenizer.json", "config.json"),
    "adapter": ("adapter_config.json",),
}


@dataclass(frozen=True, slots=True)
class Checkpoint:
    location: str
    # A Hub commit, or a hash of a folder's files.
    revision: str
    on_hub: bool


@dataclass(frozen=True, slots=True)
class Sources:
    weights: Checkpoint
    tokenizer: Checkpoint
    adapter: Checkpoint | None


def find_sources(target: str, settings: HuggingFaceSettings, home: Home) -> Sources:
    weights = find_checkpoint(target, settings.revision, home)
    tokenizer, adapter = weights, None
    if settings.tokenizer not in (None, "", target):
        tokenizer = find_checkpoint(str(settings.tokenizer), None, home, "tokenizer")
    if settings.peft:
        adapter = find_checkpoint(settings.peft, None, home, "adapter")
    return Sources(weights, tokenizer, adapter)


def find_checkpoint(target: str, revision: str | None, home: Home, kind: str = "model") -> Checkpoint:
    folder, markers = Path(target).expanduser(), _MARKERS[kind]
    if target and folder.is_dir():
        if not any((folder / marker).is_file() for marker in markers):
            raise ConfigError(f"{folder} is no {kind} folder: it has no {markers[0]}.")
        return Checkpoint(str(folder), _folder_hash(folder.absolute(), home), on_hub=False)
    if not target or folder.is_absolute() or target.startswith((".", "~")):
        raise ConfigError(f"There is no {kind} folder {target!r}. Give a folder or a Hub id.")
    return Checkpoint(target, _hub_commit(target, revision, markers[0]), on_hub=True)


def _hub_commit(repository: str, revision: str | None, marker: str) -> str:
    from huggingface_hub import hf_hub_download

    try:
        # This asks the Hub for the current commit, and falls back on the local cache when offline.
        return Path(hf_hub_download(repository, marker, revision=revision)).parent.name
    except Exception as error:  # The client raises HTTP, validation and OS errors with no common base.
        cause = str(error).strip().splitlines()[0]
        raise ConfigError(f"{repository!r} is neither a folder nor a model the Hub can serve: {cause}") from error


def _folder_hash(folder: Path, home: Home) -> str:
    """Hashing large weights takes minutes, so a file's hash is kept until the file system says that it changed."""
    hashes = {}
    with home.editing("weight_hashes") as known:
        for path in sorted(folder.iterdir()):
            if path.suffix in _MODEL_SUFFIXES and path.is_file():
                status = path.stat()
                stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
                if known.get(str(path), {}).get("stamp") != stamp:
                    known[str(path)] = {"stamp": stamp, "sha256": file_sha256(path)}
                hashes[path.name] = known[str(path)]["sha256"]
    return fingerprint(hashes)
