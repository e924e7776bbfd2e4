"""The methods paragraph of a comparison."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from typing import Any

from legal_assets.core.options import RunOptions
from legal_assets.scoring.counts import Protocol
from legal_assets.scoring.intervals import RESAMPLES
from legal_assets.scoring.paired import SIGNIFICANCE
from legal_assets.store.partitions import Partition

_HASH_DIGITS = 12
_LONGEST_VALUE = 200


def methods_paragraph(
    results: Sequence[Partition], protocol: Protocol, mode: int | None, tests: int, *, has_totals: bool
) -> str:
    tasks = _described((str(result.key.task_split), _task_facts(result)) for result in results)
    models = _described((result.key.model, _model_facts(result)) for result in results)
    sampled = any(_options(result).samples > 1 for result in results)
    sentences = [
        f"Scores were compared with legal-assets {version('legal-assets')} under the {protocol} protocol"
        + ("." if mode is None else f", in context mode {mode}."),
        f"Tasks: {tasks}.",
        f"Models: {models}.",
        "The samples of an item are averaged and count as one observation." if sampled else "",
        f"Intervals are 95% intervals from a wild bootstrap over clusters (cases, documents or single items), "
        f"with {RESAMPLES:,} resamples.",
        "Each two models were compared on the items that both answered, by a two-sided paired t-test over clusters.",
        f"The p-values were corrected by Holm's method for {tests} {'test' if tests == 1 else 'tests'}, "
        f"and a difference counts as significant below {SIGNIFICANCE}.",
        "The tests on a benchmark's total were corrected as a family of their own." if has_totals else "",
    ]
    return " ".join(filter(None, sentences))


def _described(facts: Iterable[tuple[str, str]]) -> str:
    """Each name once. Where its results were made in several ways, all of them are given."""
    by_name: dict[str, dict[str, None]] = defaultdict(dict)
    for name, its_facts in facts:
        by_name[name][its_facts] = None
    return "; ".join(f"{name} ({' or '.join(its)})" for name, its in by_name.items())


def _task_facts(result: Partition) -> str:
    versions = {"dataset": result.asking.dataset_version, "prompt": result.asking.prompt_version}
    versions["scorer"] = result.scorer_version
    named = (f"{name} {_short(value)}" for name, value in versions.items() if value)
    return ", ".join([f"{result.dataset.askable:,} items", *named])


def _model_facts(result: Partition) -> str:
    identity, options = result.asking.identity, _options(result)
    chosen = options.shaping() | ({"limit": options.limit} if result.asking.limited else {})
    chosen |= {"seed": options.seed} if options.samples > 1 or options.temperature or options.fewshot else {}
    chosen |= {"fewshot": 0} if chosen.pop("no_examples", False) else {}
    chosen = {name: value for name, value in chosen.items() if name not in result.asking.unused_options}
    chosen |= {"judges": result.judges} if result.grading is not None else {}
    revision = [f"revision {_short(identity['revision'])}"] if identity["revision"] else []
    return ", ".join([*revision, *_settings((identity["settings"] or {}) | chosen)]) or "default settings"


def _options(result: Partition) -> RunOptions:
    return result.options.over(result.asking.entry_options)


def _settings(settings: Mapping[str, Any]) -> list[str]:
    texts = {
        name: json.dumps(value, ensure_ascii=False, default=str)
        for name, value in settings.items()
        if value not in (None, {}, [], "")
    }
    return [
        f"{name} {text if len(text) <= _LONGEST_VALUE else 'as in the table lineage'}" for name, text in texts.items()
    ]


def _short(value: str) -> str:
    return value[:_HASH_DIGITS] if re.fullmatch("[0-9a-f]{32,}", value) else value
