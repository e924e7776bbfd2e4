"""`list_tasks` and `list_models`: the names that a call can use."""

from dataclasses import dataclass, field
from pathlib import Path

from legal_assets.api.arguments import HomeArgument
from legal_assets.core.bundled import RESOURCES
from legal_assets.core.errors import ConfigError, Problem
from legal_assets.core.home import Home
from legal_assets.models.baselines import RULES
from legal_assets.models.model_file import FILE_NAME, read_entries
from legal_assets.models.registry import backends
from legal_assets.store.reading import existing_store, query
from legal_assets.tasks.registry import benchmarks

_BACKENDS = {
    "hf": ("hf:ID_OR_FOLDER", "a Hugging Face model, in this process"),
    "vllm": ("vllm:ID_OR_FOLDER", "a model under vLLM, in this process"),
    "openai": ("openai:NAME", "a model behind an OpenAI-compatible server"),
    "refex": ("refex", "the rule-based citation extractor"),
    "python": ("python:MODULE:FUNCTION", "your own function from a prompt to a reply, or citation extractor"),
    "ner": ("ner:ID_OR_FOLDER", "a token classifier as citation extractor"),
    "predictions": ("predictions:FILE", "a table of ids and answers, or citations extracted elsewhere"),
    "http": ("http:NAME", "a JSON endpoint that an entry of models.yaml describes"),
}


@dataclass(frozen=True)
class ListedTask:
    task: str
    benchmark: str
    # The number of items in each split that this home has read.
    items: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class ListedModels:
    # What each name stands for.
    models: dict[str, str]
    problems: list[Problem]


def list_tasks(*, home: HomeArgument = None) -> list[ListedTask]:
    """The benchmarks' tasks, and those that the home has read.

    Example:
        [each.task for each in list_tasks() if each.items]
    """
    where = Home.locate(home)
    tasks = {
        task: ListedTask(task, each.name)
        for each in benchmarks().values()
        for task in (*each.task_names, *each.optional_tasks)
    }
    if where.database.is_symlink():
        for row in query(existing_store(where).home, "SELECT * FROM datasets ORDER BY task, split"):
            tasks.setdefault(row["task"], ListedTask(row["task"], row["benchmark"])).items[row["split"]] = row["items"]
    return list(tasks.values())


def list_models(*, home: HomeArgument = None) -> ListedModels:
    """The back ends, the baselines, the entries of each models.yaml, and the models that the home has run.

    Example:
        list_models().models["baseline:longest"]
    """
    where, problems = Home.locate(home), []
    models = dict(_BACKENDS.get(name, (f"{name}:NAME", target)) for name, target in backends().items())
    del models["baseline:NAME"]
    models |= {f"baseline:{name}": f"a baseline for {', '.join(sorted(rule.forms))}" for name, rule in RULES.items()}
    # In rising order of precedence.
    for folder in dict.fromkeys((RESOURCES, where.root, Path.cwd())):
        try:
            entries = read_entries(folder / FILE_NAME, backends(), backends())
        except ConfigError as error:
            problems.append(Problem(FILE_NAME, str(error), warning=True))
            continue
        origin = "bundled" if folder == RESOURCES else folder / FILE_NAME
        models |= {name: f"{entry.model} ({origin})" for name, entry in entries.items()}
    models |= {name: "run before in this home" for name in where.recall("models") if name not in models}
    return ListedModels(models, problems)
