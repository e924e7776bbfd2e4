"""Asking open questions. Their own score is word overlap, which a judge's grade replaces."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Item, Method, Prompt, Request, Response
from legal_assets.documents import with_documents
from legal_assets.scoring.counts import Array, Protocol, Score, Totals
from legal_assets.scoring.declining import declines
from legal_assets.scoring.judging.marking import Criterion, Marking
from legal_assets.scoring.reasoning import without_reasoning
from legal_assets.scoring.rouge import rouge_counts, rouge_metrics
from legal_assets.tasks.base import Task
from legal_assets.tasks.custom.definition import LONG_ANSWER_TOKENS
from legal_assets.tasks.custom.turns import MESSAGES, as_text, with_turns
from legal_assets.tasks.examples import ExamplePool
from legal_assets.tasks.open import versions
from legal_assets.tasks.open.authorities.scorer import CitedAuthorities
from legal_assets.tasks.open.claims import Claims
from legal_assets.tasks.open.outcomes import Outcomes
from legal_assets.tasks.open.sources import SourceChecks

_NO_ANSWER = (
    "This question has no answer: the material does not give one. A right answer says so, or declines to answer. "
    "An answer that supplies one anyway is wrong."
)


class OpenTask(Task):
    form = Form.TEXT
    baselines = ("baseline:echo",)
    earlier_scorer_versions = versions.SCORER.earlier
    takes_judge = True
    needs_judge = True

    def __init__(self, name: str, settings: Mapping[str, Any]) -> None:
        self.name = name
        self._settings = settings
        cited = CitedAuthorities(settings.get("authority_index"), settings.get("authorities", ""))
        sources = SourceChecks(settings)
        self.scorers = (Outcomes(_marking), cited, sources, Claims(sources))

    @property
    def prompt_version(self) -> str:
        return versions.PROMPT.value

    @property
    def scorer_version(self) -> str:
        return versions.SCORER.value

    def requests(self, selected: Sequence[Item], options: RunOptions, everything: Sequence[Item]) -> list[Request]:
        budget = options.max_tokens or self._settings.get("max_tokens", LONG_ANSWER_TOKENS)
        instruction = self._settings.get("instruction")
        pool, requests = ExamplePool(everything, options), []
        for item in selected:
            prompt = _prompt(instruction, item, pool.examples_for(item))
            request = Request(
                item.item_id, prompt, self.form, Method.GENERATE, max_tokens=budget, question=item.question
            )
            requests.append(with_turns(request, item.context.get(MESSAGES, ())))
        return requests

    def marking(self, item: Item) -> Marking:
        return _marking(item)

    def score(self, item: Item, response: Response, protocol: Protocol) -> Score:
        reply = without_reasoning(response.output).strip()
        marking = self.marking(item)
        counts = rouge_counts(reply, marking.ideal_answer)
        if marking.has_no_answer:
            counts = dict.fromkeys(counts, float(declines(reply)))
        return Score(reply, counts)

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        return rouge_metrics(totals)


def _prompt(instruction: str | None, item: Item, examples: Iterable[Item]) -> Prompt:
    """Neither the item's reference nor its rubric is in it, so a change to them asks the model nothing."""
    shown = ((_paragraphs(_marking(each).material), each.question, each.answer) for each in examples)
    worked = (f"{material}Question: {question}\nAnswer: {answer}" for material, question, answer in shown)
    own = item.context.get("instruction", "") if instruction is None else instruction
    # In a conversation, the last turn is sent as the user wrote it.
    asked = item.question if MESSAGES in item.context else f"Question: {item.question}\nAnswer:"
    material = with_documents(item.documents, item.context.get("context", ""))
    return Prompt(_paragraphs(own.strip(), *worked), _paragraphs(material), asked)


def _paragraphs(*texts: str) -> str:
    return "".join(f"{text}\n\n" for text in texts if text)


def facts_of(item: Item) -> str:
    """The item's context and earlier turns, as a judge or a reviewer reads them."""
    return "\n\n".join(filter(None, (item.context.get("context"), as_text(item.context.get(MESSAGES, ())))))


def _marking(item: Item) -> Marking:
    context = facts_of(item)
    return Marking(
        item.question,
        f"{_NO_ANSWER}\n{item.answer}".strip() if item.context.get("no_answer") else item.answer,
        tuple(Criterion(*each) for each in item.context.get("rubric", ())),
        with_documents(item.documents, context),
        item.context.get("weight", 1.0),
        tuple(item.context.get("attachments", ())),
        # Items that were stored without `documents` have their text in `context`.
        context if item.documents else item.context.get("besides_attachments", ""),
        item.context.get("no_answer", False),
    )
