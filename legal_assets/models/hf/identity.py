"""Which weights a name stands for, found without importing torch."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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

    def file(self, name: str) -> Path | None:
        """One of its files, downloaded if need be. None if it has no such file."""
        if not self.on_hub:
            return path if (path := Path(self.location, name)).is_file() else None
        from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

        # The cache also remembers which files a commit lacks, which saves a request in every run.
        if known := try_to_load_from_cache(self.location, name, revision=self.revision):
            return Path(known) if isinstance(known, str) else None
        try:
            return Path(hf_hub_download(self.location, name, revision=self.revision))
        except errors.EntryNotFoundError:
            return None
        except OSError as error:
            raise ConfigError(f"The Hub cannot serve {name} of {self.location}: {error}") from error

    def json(self, name: str) -> dict[str, Any]:
        """Empty for a file that is absent or damaged: its loader reports that."""
        path = self.file(name)
        try:
            content = json.loads(path.read_bytes()) if path else {}
        except ValueError:
            return {}
        return content if isinstance(content, dict) else {}

    def weight_files(self) -> list[Path]:
        for name in ("model.safetensors", "pytorch_model.bin"):
            shards = set(self.json(f"{name}.index.json").get("weight_map", {}).values()) or {name}
            if files := [path for shard in shards if (path := self.file(shard))]:
                return files
        return []


@dataclass(frozen=True, slots=True)
class Sources:
    weights: Checkpoint
    tokenizer: Checkpoint
    adapter: Checkpoint | None

    @property
    def is_quantized(self) -> bool:
        config = self.weights.json("config.json")
        return any(part.get("quantization_config") for part in (config, config.get("text_config") or {}))


def template_text(tokenizer: Checkpoint) -> str:
    """The source of the chat template, from any of the files that can hold one."""
    if path := tokenizer.file("chat_template.jinja"):
        return path.read_text(encoding="utf-8", errors="replace")
    templates = (tokenizer.json(name).get("chat_template") for name in ("tokenizer_config.json", "chat_template.json"))
    return str(next(filter(None, templates), ""))


def adds_tokens(sources: Sources) -> bool:
    """Whether the tokenizer may add tokens of its own to the bare prompt of a causal model."""
    if sources.weights.json("config.json").get("is_encoder_decoder"):
        return False
    config, pipeline = map(sources.tokenizer.json, ("tokenizer_config.json", "tokenizer.json"))
    last_step = pipeline.get("post_processor") or {"type": "ByteLevel"}
    steps = last_step.get("processors", [last_step])
    adding = any(step.get("type") != "ByteLevel" and step.get("special_tokens") != {} for step in steps)
    return bool(not pipeline or adding or config.get("add_bos_token") or config.get("add_eos_token"))


def find_sources(target: str, settings: HuggingFaceSettings, home: Home) -> Sources:
    weights, adapter = _model_or_adapter(target, settings.revision, home)
    tokenizer = adapter if adapter and adapter.file("tokenizer_config.json") else weights
    if settings.tokenizer not in (None, "", target):
        tokenizer = find_checkpoint(str(settings.tokenizer), None, home, "tokenizer")
    if settings.peft:
        if adapter:
            raise ConfigError(f"{target} is itself an adapter. Give its base as the model, and one adapter as peft.")
        adapter = find_checkpoint(settings.peft, None, home, "adapter")
    return Sources(weights, tokenizer, adapter)


def _model_or_adapter(target: str, revision: str | None, home: Home) -> tuple[Checkpoint, Checkpoint | None]:
    """The weights, and the adapter if that is what the target names."""
    try:
        named = find_checkpoint(target, revision, home)
        if named.on_hub or not named.file("adapter_config.json") or named.weight_files():
            return named, None
    except ConfigError as no_model:
        try:
            named = find_checkpoint(target, revision, home, "adapter")
        except ConfigError:
            raise no_model from no_model.__cause__
    config = named.json("adapter_config.json")
    try:
        return find_checkpoint(config.get("base_model_name_or_path") or "", config.get("revision"), home), named
    except ConfigError as error:
        raise ConfigError(
            f"{target} is an adapter whose base was not found. Give the base as the model, and the adapter as the "
            f"setting peft. {error}"
        ) from error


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
