"""A LAiW task."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from legal_assets.core.errors import ConfigError
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Item, Method, Prompt, Request, Response
from legal_assets.scoring.counts import Array, Protocol, Score, Totals
from legal_assets.tasks.base import Task
from legal_assets.tasks.choice import majority_answer
from legal_assets.tasks.laiw import versions
from legal_assets.tasks.laiw.catalog import DEFINITIONS
from legal_assets.tasks.laiw.datasets import read_rows
from legal_assets.tasks.laiw.prompts import PromptSettings, build_prompt, draw_examples
from legal_assets.tasks.laiw.scorers import scorer_for

_MAX_TOKENS = 256


class LaiwTask(Task):
    has_official_limits = True
    earlier_scorer_versions = versions.SCORER.earlier

    def __init__(self, name: str, settings: Mapping[str, Any]) -> None:
        self.name = name
        self._settings = settings
        self._labels = DEFINITIONS[name].labels
        self._scorer = scorer_for(DEFINITIONS[name])
        self.form = Form.LABEL if self._labels else Form.TEXT
        self.baselines = ("baseline:random", "baseline:majority") * bool(self._labels) + ("baseline:echo",)

    @property
    def prompt_version(self) -> str:
        return versions.PROMPT.value

    @property
    def scorer_version(self) -> str:
        return versions.SCORER.value

    def requests(self, selected: Sequence[Item], options: RunOptions, everything: Sequence[Item]) -> list[Request]:
        settings, majority = PromptSettings.model_validate(options.task_settings), majority_answer(everything)
        examples: Iterable[Sequence[Item]] = [()] * len(selected)
        if options.fewshot:
            train = self._train_rows(settings)
            examples = draw_examples(self.name, selected, everything, train, options.fewshot, options.seed)
        return [
            Request(
                item_id=item.item_id,
                # All of it is context, because LAiW cuts a long prompt from its very start.
                prompt=Prompt(context=build_prompt(self.name, item, its_examples, settings)),
                form=self.form,
                method=Method.GENERATE,
                labels=self._labels,
                max_tokens=options.max_tokens or self._settings.get("max_tokens", _MAX_TOKENS),
                chat=False,
                question=item.question,
                majority=majority,
            )
            for item, its_examples in zip(selected, examples, strict=True)
        ]

    def _train_rows(self, settings: PromptSettings) -> list[Item]:
        if train := self._settings.get("train"):
            return read_rows(self.name, [Path(each["path"]) for each in train]).items
        if not settings.examples_from_test:
            raise ConfigError(
                f"LAiW draws few-shot examples from the train split, and {self.name} has none (only the test rows are"
                f" public). Give {self.name}/train.jsonl with --data, or use 'legal-assets run --fewshot', which draws"
                " them from the other test rows."
            )
        return []

    def score(self, item: Item, response: Response, protocol: Protocol) -> Score:
        if protocol == "official":
            return self._scorer.official(response.output, item.answer)
        return self._scorer.corrected(response, item)

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        return self._scorer.metrics(totals, protocol)
