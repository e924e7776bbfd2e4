"""Wrong options that a generator writes for keyword and prediction questions."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from legal_assets.core.records import Response
from legal_assets.core.regexes import lazy_regex
from legal_assets.tasks.scotus.generation.argument import Argument
from legal_assets.tasks.scotus.generation.balance import can_be_asked
from legal_assets.tasks.scotus.generation.drafts import Option, QuestionDraft
from legal_assets.tasks.scotus.generation.generator import Generator, exchange_prompt
from legal_assets.tasks.scotus.generation.keywords import BLANK
from legal_assets.tasks.scotus.generation.phrases import meaning, starts_with_vowel_sound
from legal_assets.tasks.scotus.generation.replies import lengths_match, reply_lines
from legal_assets.tasks.scotus.generation.sentences import content_words, is_quotable
from legal_assets.tasks.scotus.generation.wording import GenerationWording

_PHRASE_TOKENS = 64
_QUESTION_TOKENS = 400
_MOST_CANDIDATES = 8
_PHRASE = lazy_regex(r"(?!(?:the|an?) )[a-z]+(?:[ -][a-z]+)*", re.IGNORECASE)


def with_written_distractors(
    argument: Argument, drafts: Sequence[QuestionDraft], generator: Generator, wording: GenerationWording
) -> list[QuestionDraft]:
    """A draft whose written options are rejected keeps those from real speech."""
    has_blank = any(BLANK in draft.stem for draft in drafts)
    template = wording.keyword_distractors if has_blank else wording.prediction_distractors
    prompts = []
    for draft in drafts:
        answer = draft.right.text
        request = template.format(
            stem=draft.stem, justice=draft.passage.speaker, answer=answer, count=len(answer.split())
        )
        prompts.append(exchange_prompt(argument, draft.passage, wording, request, with_sequel=False))
    responses = generator.write(prompts, _PHRASE_TOKENS if has_blank else _QUESTION_TOKENS)
    result = []
    for draft, response in zip(drafts, responses, strict=True):
        candidates = tuple(_options(draft, response))[:_MOST_CANDIDATES]
        written = replace(draft, candidates=candidates, generator=generator.name)
        if not can_be_asked(written):
            generator.rejected["too_few_distractors"] += 1
        result.append(written if can_be_asked(written) else draft)
    return result


def _options(draft: QuestionDraft, response: Response) -> Iterator[Option]:
    lines, right = list(reply_lines(response.output)), draft.right
    whole = lines[:-1] if response.detail.get("finish_reason") == "length" else lines
    for line in dict.fromkeys(whole):
        option = _phrase(draft, line) if BLANK in draft.stem else _question(line)
        if (
            option
            and lengths_match(line, right.text)
            and not option.clashes_with(right)
            and not draft.shown.holds(line)
        ):
            yield replace(option, mismatch=abs(math.log(len(line) / len(right.text))))


def _phrase(draft: QuestionDraft, line: str) -> Option | None:
    right = draft.right.text
    text = line.rstrip(".").lower() if right.islower() else line.rstrip(".").title()
    after_a = re.search(rf"\b[Aa]n? {BLANK}", draft.stem) is not None
    if not _PHRASE.fullmatch(text) or abs(len(text.split()) - len(right.split())) > 1:
        return None
    if after_a and starts_with_vowel_sound(text) != starts_with_vowel_sound(right):
        return None
    # A written phrase is seldom spoken at all, and nobody who answers can count the unseen rest of the argument.
    return Option(text, meaning(text), draft.right.frequency)


def _question(line: str) -> Option | None:
    if line.endswith("?") and is_quotable(line):
        return Option(line, frozenset(content_words(line)))
    return None
