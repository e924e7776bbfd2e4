"""Results of a user's own system that count as current only because its code cannot be checked."""

from collections.abc import Iterable
from contextlib import closing

from legal_assets.core.errors import LegalAssetsError
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.models.own.callables import PASSED, has_changed, passed_function
from legal_assets.store.partitions import Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.stored import require

_OWN_BACKENDS = ("python", "predictions", "http")


def unchecked_results(store: Store, current: Iterable[Key]) -> dict[Key, str]:
    """Each with a sentence that says why, and what to do."""
    by_model: dict[str, list[Partition]] = {}
    for outputs in (require(store, "outputs", key) for key in sorted(current)):
        if outputs.meta["identity"].get("backend") in _OWN_BACKENDS:
            by_model.setdefault(outputs.key.model, []).append(outputs)
    with closing(ModelPool(store.home)) as models:
        doubts = {model: _doubt(models, its[0]) for model, its in by_model.items()}
    return {each.key: doubt for model, its in by_model.items() if (doubt := doubts[model]) for each in its}


def _doubt(models: ModelPool, outputs: Partition) -> str | None:
    model = outputs.key.model
    try:
        backend = models.backend(model, outputs.options)
        if backend.spec.backend == "http" and backend.spec.settings.get("revision") is None:
            return f"A change behind the address of {model} cannot be seen. Give it a `revision` in models.yaml."
        if not (version := backend.spec.settings.get(PASSED)):
            backend.identity()
            return None
    except LegalAssetsError as error:
        return f"Whether {model} has changed since its result was made cannot be checked. {error}"
    if passed_function(version) is None:
        return (
            f"{model} was passed to evaluate() in another process, so whether its code has changed since cannot be "
            "checked. Evaluate it in this process first, or name it as python:FILE.py:FUNCTION."
        )
    if has_changed(version):
        return f"{model}, or a value that it refers to, has changed since it was passed to evaluate(). Pass it again."
    return None
