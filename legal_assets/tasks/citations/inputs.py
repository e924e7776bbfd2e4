"""The data and the extractor that a command names."""

from contextlib import suppress
from pathlib import Path

from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.core.records import Form
from legal_assets.files.json_files import read_json
from legal_assets.models.base import ModelSpec
from legal_assets.models.registry import open_backend, resolve_model
from legal_assets.store.store import Store
from legal_assets.tasks.citations.choosing import Choice, choose_in_folder, choose_remembered, given_folder
from legal_assets.tasks.stored import stored_sources

DEFAULT_ENGINE = "refex"
# The benchmark's own harness has these names for models that it does not ship.
_UNSHIPPED = ("crf", "transformer", "regex+crf", "regex+transformer")


def choose_data(home: Home, option: Path | None, split: str | None, default_split: str) -> Choice:
    if folder := given_folder(option):
        return choose_in_folder(folder, split, default_split)
    if not (home.root / "ledger").is_dir():
        return choose_remembered([], split, default_split)
    return choose_remembered(stored_sources(Store(home)), split, default_split)


def choose_engine(home: Home, engine: str | None, predictions: Path | None) -> ModelSpec:
    if engine and predictions:
        raise ConfigError("Give either --engine or --predictions, not both.")
    if engine in _UNSHIPPED:
        raise ConfigError(
            f"The engine {engine!r} needs a trained model. Name a token classifier as ner:ID_OR_FOLDER, "
            "or any other extractor as python:MODULE:FUNCTION."
        )
    name = f"predictions:{predictions}" if predictions else DEFAULT_ENGINE if engine in (None, "regex") else str(engine)
    spec = resolve_model(name, home)
    if spec.backend == "hf" and _classifies_tokens(spec):
        spec = resolve_model(f"ner:{spec.target}", home)
    backend = open_backend(spec, home)
    if Form.SPANS not in backend.forms:
        raise ConfigError(f"The model {name} cannot extract citations.")
    return spec


def _classifies_tokens(spec: ModelSpec) -> bool:
    from huggingface_hub import hf_hub_download

    # Whatever is wrong with the model is left to its back end to name.
    with suppress(Exception):
        config = Path(spec.target, "config.json")
        if not config.is_file():
            config = Path(hf_hub_download(spec.target, "config.json", revision=spec.settings.get("revision")))
        return any(name.endswith("ForTokenClassification") for name in read_json(config)["architectures"])
    return False
