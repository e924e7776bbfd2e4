"""`legal-assets list`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from legal_assets.cli._options import HomeOption, JsonOption
from legal_assets.cli._printing import print_json, print_table, say
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home

_BACKENDS = {
    "hf": ("hf:ID_OR_FOLDER", "a Hugging Face model, in this process"),
    "vllm": ("vllm:ID_OR_FOLDER", "a model under vLLM, in this process"),
    "openai": ("openai:NAME", "a model behind an OpenAI-compatible server"),
    "refex": ("refex", "the rule-based citation extractor"),
    "python": ("python:MODULE:FUNCTION", "your own citation extractor"),
    "ner": ("ner:ID_OR_FOLDER", "a token classifier as citation extractor"),
    "predictions": ("predictions:FILE", "citations extracted elsewhere"),
}


class Listing(StrEnum):
    TASKS = "tasks"
    MODELS = "models"


def list_names(
    what: Annotated[Listing | None, typer.Argument(help="Only tasks, or only models.")] = None,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Show the tasks and the models that you can name, and the data that this home has read.

    Example: legal-assets list tasks
    """
    where = Home.locate(home)
    listers = {Listing.TASKS: _tasks, Listing.MODELS: _models}
    found = {name.value: lister(where) for name, lister in listers.items() if what in (None, name)}
    if as_json:
        print_json(found)
        return
    if "tasks" in found:
        rows = (
            (row["task"], row["benchmark"], ", ".join(f"{split} ({count:,})" for split, count in row["items"].items()))
            for row in found["tasks"]
        )
        print_table(("task", "benchmark", "splits (items) in this home"), rows)
    if "models" in found:
        print_table(("model", "is"), (list(row.values()) for row in found["models"]))


def _tasks(home: Home) -> list[dict[str, Any]]:
    from legal_assets.store.reading import existing_store, query
    from legal_assets.tasks.registry import benchmarks

    tasks: dict[str, dict[str, Any]] = {
        task: {"task": task, "benchmark": benchmark.name, "items": {}}
        for benchmark in benchmarks().values()
        for task in benchmark.task_names
    }
    if home.database.is_symlink():
        for row in query(existing_store(home).home, "SELECT * FROM datasets ORDER BY task, split"):
            entry = tasks.setdefault(row["task"], {"task": row["task"], "benchmark": row["benchmark"], "items": {}})
            entry["items"][row["split"]] = row["items"]
    return list(tasks.values())


def _models(home: Home) -> list[dict[str, Any]]:
    from legal_assets.core.bundled import RESOURCES
    from legal_assets.models.baselines import RULES
    from legal_assets.models.model_file import FILE_NAME, read_entries
    from legal_assets.models.registry import backends

    models = dict(_BACKENDS.get(name, (f"{name}:NAME", target)) for name, target in backends().items())
    del models["baseline:NAME"]
    models |= {f"baseline:{name}": f"a baseline for {', '.join(sorted(rule.forms))}" for name, rule in RULES.items()}
    # In rising order of precedence.
    for folder in dict.fromkeys((RESOURCES, home.root, Path.cwd())):
        try:
            entries = read_entries(folder / FILE_NAME, backends(), backends())
        except ConfigError as error:
            say(f"warning: {error}")
            continue
        origin = "bundled" if folder == RESOURCES else folder / FILE_NAME
        models |= {name: f"{entry.model} ({origin})" for name, entry in entries.items()}
    models |= {name: "run before in this home" for name in home.recall("models") if name not in models}
    return [{"model": name, "description": description} for name, description in models.items()]


def register(app: typer.Typer) -> None:
    app.command("list")(list_names)
