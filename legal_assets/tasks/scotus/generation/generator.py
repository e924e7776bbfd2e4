"""A model that writes options, and the count of what it wrote badly."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.records import Form, Method, Prompt, Request, Response, Status
from legal_assets.tasks.scotus.dialogue import Speech, render_dialogue
from legal_assets.tasks.scotus.generation.argument import Argument, Passage
from legal_assets.tasks.scotus.generation.wording import GenerationWording

_WORDS_BEFORE = 150
_WORDS_AFTER = 100


class GeneratorFailure(LegalAssetsError):
    """A request got no reply, so the case's questions would not be the ones that the seed gives."""


@dataclass(frozen=True)
class Generator:
    name: str
    answer: Callable[[Sequence[Request]], Sequence[Response]]
    # An output budget for every request, for models that reason first. Unset, each request has its own.
    max_tokens: int | None = None
    # Questions that were lost, by reason.
    rejected: Counter[str] = field(default_factory=Counter)

    def write(self, prompts: Sequence[Prompt], max_tokens: int) -> Sequence[Response]:
        budget = self.max_tokens or max_tokens
        return self._ask([Request("", prompt, Form.TEXT, Method.GENERATE, max_tokens=budget) for prompt in prompts])

    def choose(self, prompts: Sequence[tuple[Prompt, tuple[str, ...]]]) -> Sequence[Response]:
        """Each prompt comes with the letters of its options."""
        budget = self.max_tokens or 256
        return self._ask(
            [
                Request("", text, Form.CHOICE, Method.LETTER, labels=labels, max_tokens=budget)
                for text, labels in prompts
            ]
        )

    def _ask(self, requests: Sequence[Request]) -> Sequence[Response]:
        responses = self.answer(requests) if requests else []
        if failed := [each for each in responses if each.status is Status.FAILED]:
            raise GeneratorFailure(
                f"{len(failed)} of {len(requests)} requests to {self.name} failed: {failed[0].error}"
            )
        return responses


def exchange_prompt(
    argument: Argument, passage: Passage, wording: GenerationWording, request: str, *, with_sequel: bool
) -> Prompt:
    """The request after the end of what was said before the passage, and perhaps the start of what follows."""
    speeches = argument.conversations[passage.conversation]
    previous = argument.conversations.get(passage.conversation - 1, [])
    shown = _clipped([*previous, *argument.before(passage)][::-1], _WORDS_BEFORE, from_end=True)[::-1]
    if with_sequel:
        rest = Speech(passage.speaker, speeches[passage.turn].text[passage.start :])
        shown += _clipped([rest, *speeches[passage.turn + 1 :]], len(passage.text.split()) + _WORDS_AFTER)
    head, _, after = wording.exchange.partition("{exchange}")
    return Prompt(head, render_dialogue(shown), f"{after}\n\n{request}")


def _clipped(speeches: Sequence[Speech], budget: int, *, from_end: bool = False) -> list[Speech]:
    kept = []
    for speech in speeches:
        if budget <= 0:
            break
        spoken = speech.text.split()
        clipped = ["...", *spoken[-budget:]] if from_end else [*spoken[:budget], "..."]
        kept.append(Speech(speech.speaker, " ".join(clipped)) if len(spoken) > budget else speech)
        budget -= len(spoken)
    return kept
