"""Asking open questions. Their own score is word overlap, which a judge's grade replaces."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from legal_assets.core.hashing import fingerprint
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Item, Method, Prompt, Request, Response
from legal_assets.documents import with_documents
from legal_assets.scoring.counts import Array, Protocol, Score, Totals, ratio
from legal_assets.scoring.judging.marking import Criterion, Marking
from legal_assets.scoring.reasoning import without_reasoning
from legal_assets.scoring.rouge import rouge_counts, rouge_metrics
from legal_assets.tasks.base import Task
from legal_assets.tasks.open import versions
from legal_assets.tasks.open.authorities import Authority, Finding, authorities_in, check, known_authorities

_MAX_TOKENS = 4096
# An answer is looked at once for each protocol, and once more for its rows in `cited`.
_cited_in = lru_cache(maxsize=1)(authorities_in)


class OpenTask(Task):
    form = Form.TEXT
    baselines = ("baseline:echo",)
    earlier_scorer_versions = versions.SCORER.earlier
    takes_judge = True
    needs_judge = True

    def __init__(self, name: str, settings: Mapping[str, Any]) -> None:
        self.name = name
        self._settings = settings

    @property
    def prompt_version(self) -> str:
        return versions.PROMPT.value

    @property
    def scorer_version(self) -> str:
        return versions.SCORER.value

    def requests(self, selected: Sequence[Item], options: RunOptions, everything: Sequence[Item]) -> list[Request]:
        budget = options.max_tokens or self._settings.get("max_tokens", _MAX_TOKENS)
        instruction = self._settings.get("instruction")
        # One fixed order, so that nearly all items get the same examples and share that prefix.
        pool = sorted((each for each in everything if each.answer), key=lambda each: fingerprint(each.item_id))
        requests = []
        for item in selected:
            apart = (each for each in pool if each.cluster_id != item.cluster_id and each.question != item.question)
            prompt = _prompt(instruction, item, islice(apart, options.fewshot))
            requests.append(
                Request(item.item_id, prompt, self.form, Method.GENERATE, max_tokens=budget, question=item.question)
            )
        return requests

    def marking(self, item: Item) -> Marking:
        return _marking(item)

    def score(self, item: Item, response: Response, protocol: Protocol) -> Score:
        reply = without_reasoning(response.output).strip()
        counts = rouge_counts(reply, self.marking(item).ideal_answer)
        findings = [finding for _, finding, _ in self._checked(item, reply) if finding is not Finding.UNCHECKED]
        if findings:
            counts |= {"cited": len(findings), "cited_matched": findings.count(Finding.MATCHED)}
        return Score(reply, counts)

    def metrics(self, totals: Totals, protocol: Protocol) -> Mapping[str, Array]:
        """Where nothing is cited there is no share of citations."""
        listed = {"cited_in_list": ratio(totals["cited_matched"], totals["cited"])} if "cited" in totals else {}
        return rouge_metrics(totals) | listed

    def details(self, item: Item, response: Response) -> Iterator[tuple[str, dict[str, Any]]]:
        for cited, finding, line in self._checked(item, without_reasoning(response.output).strip()):
            named = {"citation": cited.text, "authority": "; ".join(cited.keys) or None, "kind": cited.kind}
            yield "cited", named | {"mentions": cited.mentions, "status": finding.value, "listed_as": line}

    def _checked(self, item: Item, reply: str) -> Iterator[tuple[Authority, Finding, str | None]]:
        own = item.context.get("authorities", "").replace(";", "\n")
        lists: list[Any] = [known_authorities(each) for each in (own, self._settings.get("authorities")) if each]
        return ((cited, *check(cited, ChainMap(*lists) if lists else None)) for cited in _cited_in(reply))


def _prompt(instruction: str | None, item: Item, examples: Iterable[Item]) -> Prompt:
    """Neither the item's reference nor its rubric is in it, so a change to them asks the model nothing."""
    worked = (f"{_prompt('', each, ()).text} {each.answer}" for each in examples)
    head = [(item.context.get("instruction", "") if instruction is None else instruction).strip(), *worked]
    before, context = ("".join(f"{text}\n\n" for text in texts if text) for texts in (head, [_marking(item).material]))
    return Prompt(before, context, f"Question: {item.question}\nAnswer:")


def _marking(item: Item) -> Marking:
    context = item.context.get("context", "")
    return Marking(
        item.question,
        item.answer,
        tuple(Criterion(*each) for each in item.context.get("rubric", ())),
        with_documents(item.documents, context),
        item.context.get("weight", 1.0),
        tuple(item.context.get("attachments", ())),
        # Items that were stored without `documents` have their text in `context`.
        context if item.documents else item.context.get("besides_attachments", ""),
    )
