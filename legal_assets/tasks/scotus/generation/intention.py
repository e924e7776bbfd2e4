"""Intention questions, written by a generator.

A model that is asked for one right and three wrong answers writes the right one longer and with more care. Here it
words each possible aim in a request of its own, which does not say whether that aim is the true one.
"""

import math
import string
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from legal_assets.core.records import Prompt, Response
from legal_assets.scoring.answers import extract_label
from legal_assets.tasks.scotus.generation.argument import Argument, Passage
from legal_assets.tasks.scotus.generation.drafts import WRONG_OPTIONS, Option, QuestionDraft, draw
from legal_assets.tasks.scotus.generation.generator import Generator, exchange_prompt
from legal_assets.tasks.scotus.generation.prediction import justices_questions
from legal_assets.tasks.scotus.generation.replies import lengths_match, purpose_fault, purpose_in
from legal_assets.tasks.scotus.generation.sentences import content_words
from legal_assets.tasks.scotus.generation.wording import GenerationWording

_PURPOSE_TOKENS = 56
_LARGEST_LIKENESS = 0.6


class IntentionWriter:
    def __init__(self, argument: Argument, generator: Generator, seed: int, wording: GenerationWording) -> None:
        self._argument, self._generator, self._seed, self._wording = argument, generator, seed, wording

    def drafts(self, limit: int) -> list[QuestionDraft]:
        """Every question that does not become a draft is counted in the generator's rejections."""
        argument, rejected = self._argument, self._generator.rejected
        questions = sorted(justices_questions(argument), key=lambda each: draw(self._seed, argument.case, each.place))
        picked = self._pick(dict.fromkeys(questions[:limit], self._wording.aims))
        aims = {question: aim for question, aim in picked.items() if aim}
        rejected.update("no_aim_picked" for aim in picked.values() if aim is None)
        drafts = []
        for question, purposes in self._word(list(aims)).items():
            if isinstance(draft := self._draft(question, aims[question], purposes, Counter(aims.values())), str):
                rejected[draft] += 1
            else:
                drafts.append(draft)
        # The generator must pick the same aim again, now among the finished sentences.
        again = self._pick({each.passage: [o.text for o in (each.right, *each.candidates)] for each in drafts})
        rejected.update("label_not_confirmed" for each in drafts if again[each.passage] != each.right.text)
        return [each for each in drafts if again[each.passage] == each.right.text]

    def _prompt(self, question: Passage, template: str, **values: str) -> Prompt:
        request = template.format(justice=_asker(question), question=question.text, **values)
        return exchange_prompt(self._argument, question, self._wording, request, with_sequel=True)

    def _pick(self, offered: Mapping[Passage, Sequence[str]]) -> dict[Passage, str | None]:
        lettered = {
            question: dict(
                zip(
                    string.ascii_uppercase,
                    sorted(texts, key=lambda t: draw(self._seed, question.text, t)),
                    strict=False,
                )
            )
            for question, texts in offered.items()
        }
        prompts = [
            (self._prompt(question, self._wording.pick, options=_listed(options)), tuple(options))
            for question, options in lettered.items()
        ]
        return {
            question: options.get(extract_label(response.output, tuple(options), cut_off=response.cut_off) or "")
            for (question, options), response in zip(lettered.items(), self._generator.choose(prompts), strict=True)
        }

    def _word(self, questions: Sequence[Passage]) -> dict[Passage, dict[str, tuple[str, str | None]]]:
        """Each aim of each question as a sentence, with its fault if it has one."""
        asked = [(question, aim) for question in questions for aim in self._wording.aims]
        prompts = [self._prompt(question, self._wording.word_aim, aim=aim) for question, aim in asked]
        worded: dict[Passage, dict[str, tuple[str, str | None]]] = {}
        responses = self._generator.write(prompts, _PURPOSE_TOKENS)
        for (question, aim), prompt, response in zip(asked, prompts, responses, strict=True):
            purpose = purpose_in(response.output)
            fault = purpose_fault(purpose, prompt.text, _is_cut_off(response, purpose))
            worded.setdefault(question, {})[aim] = purpose, fault
        return worded

    def _draft(
        self, question: Passage, aim: str, purposes: Mapping[str, tuple[str, str | None]], popularity: Counter[str]
    ) -> QuestionDraft | str:
        """The draft, or why there is none."""
        if fault := purposes[aim][1]:
            return fault
        # As a frequency, an aim's popularity is balanced, so that always guessing the commonest aim gains nothing.
        options = {
            each: Option(text, frozenset(content_words(text)), popularity[each], each)
            for each, (text, fault) in purposes.items()
            if not fault
        }
        right, stem = (
            options.pop(aim),
            self._wording.intention_stem.format(justice=_asker(question), question=question.text),
        )
        shown = self._argument.shown(question, stem)
        candidates = tuple(
            replace(option, mismatch=abs(math.log(len(option.text) / len(right.text))))
            for option in options.values()
            if lengths_match(option.text, right.text)
            and len(option.meaning & right.meaning) <= _LARGEST_LIKENESS * len(option.meaning | right.meaning)
        )
        if len(candidates) < WRONG_OPTIONS:
            return "too_few_distractors"
        return QuestionDraft(question, stem, shown, right, candidates, self._generator.name, {"aim": aim})


def _asker(question: Passage) -> str:
    return question.speaker if question.is_named else "the justice"


def _listed(options: Mapping[str, str]) -> str:
    return "\n".join(f"{letter}. {text}" for letter, text in options.items())


def _is_cut_off(response: Response, purpose: str) -> bool:
    """Whether the budget ran out within the first sentence."""
    ending = purpose.rstrip(".")[-20:]
    return response.detail.get("finish_reason") == "length" and response.output.rstrip().endswith(ending)
