"""What a run would ask and cost, found without asking a model or changing a result."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from legal_assets.core.errors import Problem
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Request
from legal_assets.models.base import Backend
from legal_assets.models.prefix_tree import tree_size
from legal_assets.models.registry import open_backend, resolve_model
from legal_assets.models.token_estimate import estimate_tokens
from legal_assets.pipeline.main_job import Plan, prepare_data, takeable
from legal_assets.pipeline.model_pool import with_overrides
from legal_assets.pipeline.session import Session
from legal_assets.pipeline.stages.answering import cache_keys, response_cache
from legal_assets.pipeline.stages.items import require, task_of
from legal_assets.pipeline.stages.outputs import outputs_are_current, prepare
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store

_NOT_NEEDED_TO_READ_ITEMS = {"dagster", "responses", "catalogs", "history", "locks", "results.duckdb"}


@dataclass
class Forecast:
    """One model's counts, named as in the tally of a real run."""

    requests: int = 0
    computed: int = 0
    cached: int = 0
    prompt_tokens: int = 0
    # Of the requests to compute, with each shared prefix counted once.
    computed_tokens: int = 0
    max_output_tokens: int = 0
    # Of the prompts alone, and with every output as long as its budget. None where no price is known.
    prompt_cost_usd: float | None = 0.0
    max_cost_usd: float | None = 0.0
    tokens_estimated: bool = False


@dataclass
class DryRun:
    forecasts: dict[str, Forecast] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    sample: bool = False
    exit_status: int = 0


def dry_run(home: Home, plan: Plan) -> DryRun:
    """The forecast for each model of the plan, or for the baselines if it names none."""
    backends = {spec.name: open_backend(with_overrides(spec, plan.options), home) for spec in plan.models}
    for backend in backends.values():
        backend.identity()  # A wrong model is reported before the data is read.
    with _scratch_copy(home) as scratch, Session(scratch) as session:
        datasets, outcome = prepare_data(session, plan)
        result = DryRun(problems=outcome.problems, sample=outcome.sample, exit_status=outcome.exit_status)
        for name, backend in backends.items():
            its_datasets = takeable(backend, datasets, result.problems)
            result.forecasts[name] = _forecast(session.store, backend, its_datasets, plan.options)
        for name in () if backends else dict.fromkeys(name for items in datasets for name in task_of(items).baselines):
            its_datasets = [items for items in datasets if name in task_of(items).baselines]
            baseline = open_backend(resolve_model(name, home), home)
            result.forecasts[name] = _forecast(session.store, baseline, its_datasets, plan.options)
    return result


@contextmanager
def _scratch_copy(home: Home) -> Iterator[Home]:
    """In the home itself, new data would replace results and be remembered, and automation would then pay for it."""
    with tempfile.TemporaryDirectory(prefix="legal-assets-dry-run-") as folder:
        scratch = Home.locate(Path(folder) / "home")
        if home.root.is_dir():
            shutil.copytree(
                home.root,
                scratch.root,
                ignore=lambda parent, _: _NOT_NEEDED_TO_READ_ITEMS if Path(parent) == home.root else (),
                copy_function=_copy_or_link,
                ignore_dangling_symlinks=True,
            )
        yield scratch


def _copy_or_link(source: str, target: str) -> None:
    with suppress(FileNotFoundError):  # Another run's temporary file.
        if source.endswith(".parquet"):  # Large, and never written again.
            Path(target).symlink_to(source)
        else:
            shutil.copy2(source, target)


def _forecast(store: Store, backend: Backend, datasets: Sequence[Partition], options: RunOptions) -> Forecast:
    forecast = Forecast()
    requests: list[Request] = []
    for items in datasets:
        if outputs_are_current(store, backend, items, options):
            tally = require(store, "outputs", Key(*items.key.task_split, backend.spec.name)).meta["tally"]
            forecast.requests += tally["requests"]
            forecast.prompt_tokens += tally["prompt_tokens"]
        else:
            requests += prepare(store, items, options).requests

    keys = cache_keys(backend, requests)
    stored = response_cache(backend).lookup(keys) if options.use_cache else {}
    missing = {key: request for key, request in zip(keys, requests, strict=True) if key not in stored}
    lengths = {key: response.prompt_tokens for key, response in stored.items()}
    if missing and backend.counts_tokens:
        lengths |= zip(missing, _count(backend, list(missing.values()), forecast), strict=True)
    forecast.requests += len(requests)
    forecast.computed = len(missing)
    forecast.cached = forecast.requests - len(missing)
    forecast.prompt_tokens += sum(lengths.get(key, 0) for key in keys)
    return forecast


def _count(backend: Backend, requests: Sequence[Request], forecast: Forecast) -> list[int]:
    """Enter the tokens and cost of the requests into the forecast, and return the length of each prompt."""
    backend.check(requests)
    prompts = backend.tokenize(requests)
    if prompts is None:
        texts = [request.prompt.text for request in requests]
        lengths = [estimate_tokens(text) for text in texts]
        forecast.tokens_estimated = True
        forecast.computed_tokens = sum(
            estimate_tokens(text[len(os.path.commonprefix([before, text])) :])  # noqa: RUF071 - texts, not paths
            for before, text in pairwise(["", *sorted(texts)])
        )
    else:
        lengths = [len(prompt) for prompt in prompts]
        forecast.computed_tokens = tree_size([list(prompt) for prompt in prompts])
    forecast.max_output_tokens = sum(map(backend.output_budget, requests))
    # Whether a provider's prefix cache will hit cannot be known, so every prompt token is priced in full.
    forecast.prompt_cost_usd = backend.price(sum(lengths), 0)
    forecast.max_cost_usd = backend.price(sum(lengths), forecast.max_output_tokens)
    return lengths
