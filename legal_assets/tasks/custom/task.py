"""Asking and scoring a user's choice, multi-choice, label or free-text task."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from legal_assets.core.errors import ConfigError
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Item, Method, Prompt, Request, Response
from legal_assets.files.keys import lookup
from legal_assets.scoring.answers import extract_label, extract_labels, without_reasoning
from legal_assets.scoring.characters import MINUS
from legal_assets.scoring.counts import HEADLINE, Array, Protocol, Score, Totals, ratio
from legal_assets.scoring.judging.marking import Marking
from legal_assets.scoring.judging.rubrics import RUBRIC_COLUMNS, RubricError, read_rubric
from legal_assets.scoring.labels import label_counts, label_metrics
from legal_assets.scoring.rouge import rouge_counts, rouge_metrics
from legal_assets.scoring.words import as_read, words
from legal_assets.tasks.audit.checks import flag_check
from legal_assets.tasks.base import Check, Task
from legal_assets.tasks.choice import ChoiceTask, letters, majority_answer
from legal_assets.tasks.custom import versions
from legal_assets.tasks.custom.answers import right_letters, written_answer
from legal_assets.tasks.custom.definition import Asking
from legal_assets.tasks.custom.leaks import LeakFinder, same_question
from legal_assets.tasks.custom.multi import multi_counts, multi_metrics
from legal_assets.tasks.custom.prompts import build_prompt
from legal_assets.tasks.custom.turns import MESSAGES, as_text, with_turns
from legal_assets.tasks.examples import ExamplePool


class _OwnTask(Task):
    earlier_scorer_versions = versions.SCORER.earlier
    default_method = Method.GENERATE
    default_max_tokens = 256

    def __init__(self, name: str, asking: Asking) -> None:
        self.name = name
        self.asking = asking
        self.examples = [Item(**example) for example in asking.examples]

    @property
    def prompt_version(self) -> str:
        # What the user wrote is part of the dataset's version.
        return versions.PROMPT.value

    @property
    def scorer_version(self) -> str:
        return versions.SCORER.value

    def requests(self, selected: Sequence[Item], options: RunOptions, everything: Sequence[Item]) -> list[Request]:
        method = Method.GENERATE if self.form in (Form.TEXT, Form.MULTI) else options.method or self.default_method
        blank = Request(
            item_id="",
            prompt=Prompt(),
            form=self.form,
            method=method,
            max_tokens=options.max_tokens or self.asking.max_tokens or self.default_max_tokens,
            majority="" if self.form is Form.TEXT else majority_answer(everything),
        )
        examples_for = self._examples(options, everything)
        return [
            replace(
                with_turns(blank, _turns(item)),
                item_id=item.item_id,
                prompt=build_prompt(self.asking, item, method, examples_for(item)),
                labels=self.asking.labels or letters(item),
                question=item.question,
                options=item.options or self.asking.labels,
                extra=self._extra(item, method),
            )
            for item in selected
        ]

    def _extra(self, item: Item, method: Method) -> dict[str, str]:
        return {}

    def _examples(self, options: RunOptions, everything: Sequence[Item]) -> Callable[[Item], Sequence[Item]]:
        if self.asking.exact and (options.fewshot or options.no_examples):
            cause = f"--fewshot cannot change the examples of {self.name}, which are written into its base_prompt.txt"
            raise ConfigError(f"{cause}. Leave the option out, or edit that file.")
        if not self.examples:
            return ExamplePool(everything, options, same_question).examples_for
        if options.fewshot > len(self.examples):
            raise ConfigError(f"--fewshot is {options.fewshot}, but {self.name} has {len(self.examples)} examples.")
        return lambda item: [] if options.no_examples else self.examples[: options.fewshot or None]

    def checks(self, items: Sequence[Item]) -> list[Check]:
        """Leaking rows are excluded, so the check passes as long as others are left to ask."""
        finder = LeakFinder(self.asking)
        asked = [item for item in items if not item.excluded] or items
        leaking = tuple(item.item_id for item in asked if finder.leaks(item))
        summary = f"{len(leaking)} of {len(asked)} items are worked examples in their own prompt"
        return [Check("no_answer_leaks", leaking, summary), *super().checks(items)]


class OwnChoiceTask(_OwnTask, ChoiceTask):
    default_method = Method.LETTER

    def prompt(self, item: Item, mode: int | None, method: Method) -> Prompt:
        return build_prompt(self.asking, item, method, self.examples)

    def _extra(self, item: Item, method: Method) -> dict[str, str]:
        return {"answer_prefix": self.answer_prefix(item)} if method is Method.OPTION_TEXT else {}


class OwnMultiTask(_OwnTask):
    form = Form.MULTI
    baselines = ("baseline:random", "baseline:majority", "baseline:all", "baseline:longest")

    def score(self, item: Item, response: Response, protocol: Protocol) -> Score | None:
        if protocol == "corrected" and item.flags:
            return None
        marks = letters(item)
        chosen = extract_labels(
            response.output, marks, question=item.question, options=item.options, cut_off=response.cut_off
        )
        predicted = written_answer(list(map(marks.index, chosen)), len(marks)) or None
        return Score(predicted, multi_counts(chosen, set(right_letters(item))))

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        found = multi_metrics(totals)
        return {HEADLINE: 100 * found[self.asking.metric], **found}

    def checks(self, items: Sequence[Item]) -> list[Check]:
        return [*super().checks(items), flag_check(items)]


class OwnLabelTask(_OwnTask):
    form = Form.LABEL
    baselines = ("baseline:random", "baseline:majority")
    default_max_tokens = 64

    def score(self, item: Item, response: Response, protocol: Protocol) -> Score | None:
        if protocol == "corrected" and item.flags:
            return None
        if self.asking.exact and protocol == "official":
            reply = _bare(response.output.strip().partition("\n")[0])
            predicted = next((label for label in self.asking.labels if _bare(label) == reply), None)
        else:
            predicted = extract_label(
                response.output, self.asking.labels, question=item.question, cut_off=response.cut_off
            )
        return Score(predicted, label_counts(predicted, item.answer))

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        present = (label for label in self.asking.labels if f"true:{label}" in totals)
        recalls = [ratio(totals[f"hit:{label}"], totals[f"true:{label}"]) for label in present]
        found = label_metrics(totals) | {"balanced_accuracy": np.mean(recalls, axis=0)}
        found["unreadable"] = found.pop("missing")
        return {HEADLINE: 100 * found[self.asking.metric], **found}


class OwnTextTask(_OwnTask):
    form = Form.TEXT
    baselines = ("baseline:echo",)

    def __init__(self, name: str, asking: Asking) -> None:
        super().__init__(name, asking)
        self.takes_judge = asking.metric == "rouge"

    def marking(self, item: Item) -> Marking:
        try:
            criteria = read_rubric(lookup(item.metadata, *RUBRIC_COLUMNS, default=""))
        except RubricError as error:
            raise ConfigError(f"{item.source}: the rubric of the item {item.item_id} {error}.") from error
        material = {**item.context, MESSAGES: as_text(_turns(item))}.values()
        return Marking(item.question, item.answer, criteria, "\n\n".join(filter(None, material)))

    def score(self, item: Item, response: Response, protocol: Protocol) -> Score:
        reply = without_reasoning(response.output).strip()
        same = float(as_read(reply) == as_read(item.answer))
        verdict = {"correct": same} if self.asking.metric == "exact_match" else {}
        return Score(reply, rouge_counts(reply, item.answer) | {"exact_match": same} | verdict)

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        found = rouge_metrics(totals) | {"exact_match": ratio(totals["exact_match"], totals["n"])}
        return found | ({HEADLINE: 100 * found["exact_match"]} if self.asking.metric == "exact_match" else {})


def _turns(item: Item) -> list[list[str]]:
    return list(json.loads(item.context.get(MESSAGES, "[]")))


def _bare(text: str) -> list[str]:
    """Without letter case and punctuation. A number's sign is no punctuation."""
    return words(MINUS.sub("minus ", text))


def own_task(name: str, asking: Asking) -> Task:
    kinds: dict[str, Callable[[str, Asking], Task]] = {
        "choice": OwnChoiceTask,
        "multi": OwnMultiTask,
        "label": OwnLabelTask,
        "text": OwnTextTask,
    }
    return kinds[asking.kind](name, asking)
