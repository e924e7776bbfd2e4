"""A LawBench task."""

import random
from collections.abc import Mapping, Sequence

from legal_assets.core.errors import ConfigError
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Item, Method, Prompt, Request, Response
from legal_assets.scoring.counts import Array, Protocol, Score, Totals
from legal_assets.tasks.base import Task
from legal_assets.tasks.choice import majority_answer
from legal_assets.tasks.lawbench import versions
from legal_assets.tasks.lawbench.catalog import Definition, Kind
from legal_assets.tasks.lawbench.items import prompt_text
from legal_assets.tasks.lawbench.scoring.labels import OneLabel, SeveralLabels
from legal_assets.tasks.lawbench.scoring.numbers import Amount, Articles, Term
from legal_assets.tasks.lawbench.scoring.phrases import Comprehension, Entities, Triggers
from legal_assets.tasks.lawbench.scoring.proofreading import Proofreading
from legal_assets.tasks.lawbench.scoring.rouge import RougeL
from legal_assets.tasks.lawbench.scoring.scorer import SKIPPED, Scorer

_SCORERS: Mapping[Kind, type[Scorer]] = {
    Kind.FREE_TEXT: RougeL,
    Kind.COMPREHENSION: Comprehension,
    Kind.PROOFREADING: Proofreading,
    Kind.ONE_LABEL: OneLabel,
    Kind.LABELS: SeveralLabels,
    Kind.ENTITIES: Entities,
    Kind.TRIGGERS: Triggers,
    Kind.ARTICLES: Articles,
    Kind.TERM: Term,
    Kind.AMOUNT: Amount,
}
_MAX_TOKENS = 1024


class LawBenchTask(Task):
    earlier_scorer_versions = versions.SCORER.earlier

    def __init__(self, definition: Definition) -> None:
        self.name = definition.name
        self._definition = definition
        self._scorer = _SCORERS[definition.kind](definition)
        has_labels = definition.kind in (Kind.ONE_LABEL, Kind.LABELS)
        self._labels = definition.labels if has_labels else ()
        self.form = Form.LABEL if has_labels else Form.TEXT
        self.baselines = (
            *("baseline:random", "baseline:majority") * has_labels,
            *("baseline:constant",) * bool(definition.example),
            "baseline:question",
        )

    @property
    def prompt_version(self) -> str:
        return versions.PROMPT.value

    @property
    def scorer_version(self) -> str:
        return versions.SCORER.value

    def requests(self, selected: Sequence[Item], options: RunOptions, everything: Sequence[Item]) -> list[Request]:
        majority, example = majority_answer(everything), self._definition.example
        return [
            Request(
                item_id=item.item_id,
                # The instruction is in the head, which a prompt that is too long keeps.
                prompt=Prompt(
                    head=self._examples(item, everything, options.fewshot, options.seed)
                    + prompt_text(_instruction(item), ""),
                    context=item.question,
                ),
                form=self.form,
                method=Method.GENERATE,
                labels=self._labels,
                max_tokens=options.max_tokens or _MAX_TOKENS,
                question=item.question,
                majority=majority,
                extra={"constant": example} if example else {},
            )
            for item in selected
        ]

    def _examples(self, item: Item, everything: Sequence[Item], count: int, seed: int) -> str:
        """Other rows with their references, as there is no train split."""
        if not count:
            return ""
        pool = [other for other in everything if other.question != item.question]
        if len(pool) < count:
            raise ConfigError(
                f"{self.name} has {len(pool)} rows that can serve as examples, and {count} were asked for."
            )
        drawn = random.Random(f"{seed} {item.item_id}" if seed else item.item_id).sample(pool, count)
        return "".join(f"{prompt_text(_instruction(each), each.question)}\n{each.answer}\n\n" for each in drawn)

    def score(self, item: Item, response: Response, protocol: Protocol) -> Score | None:
        if self._definition.skips(item.answer):
            # The official abstention rate is a share of all rows, so this one must still be counted.
            return Score(None, {SKIPPED: 1.0}) if protocol == "official" else None
        gold = self._definition.gold(item.answer)
        if protocol == "official":
            return self._scorer.official(response.output, gold, item)
        return self._scorer.corrected(response, gold, item)

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        return self._scorer.metrics(totals)


def _instruction(item: Item) -> str:
    return str(item.context["instruction"])
