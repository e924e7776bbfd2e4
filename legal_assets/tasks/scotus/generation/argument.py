"""A transcript as question files show it: labelled conversations, and sentences that know what precedes them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from legal_assets.scoring.words import squeezed, words
from legal_assets.tasks.audit.shortcuts import vocabulary
from legal_assets.tasks.scotus.context import EARLIER_CONVERSATIONS
from legal_assets.tasks.scotus.dialogue import Speech, one_line, render_dialogue
from legal_assets.tasks.scotus.generation.sentences import is_fluent, is_quotable, sentences
from legal_assets.tasks.scotus.speakers import is_justice
from legal_assets.tasks.scotus.transcripts.transcript import ANONYMOUS_JUSTICE, UNKNOWN_SPEAKER, Role, Transcript, Turn


@dataclass(frozen=True, slots=True)
class Passage:
    """One or more whole sentences of one turn."""

    conversation: int
    # The turn's index in its conversation, and the passage's offset in the turn.
    turn: int
    start: int
    text: str
    speaker: str
    role: Role

    @property
    def place(self) -> tuple[int, int, int]:
        return self.conversation, self.turn, self.start

    @property
    def is_named(self) -> bool:
        return self.speaker != ANONYMOUS_JUSTICE


class Quotable(NamedTuple):
    """A sentence, alone and joined to each neighbour that is quotable too."""

    sentence: Passage
    with_previous: Passage | None
    with_next: Passage | None


@dataclass(frozen=True, slots=True)
class Shown:
    """What a question's prompts show beside its options."""

    # Everything of mode 3, in comparable form.
    letters: str
    words_by_mode: tuple[frozenset[str], ...]

    def holds(self, text: str) -> bool:
        """Stricter than the leak check: part of a word counts, and so does the singular of a plural."""
        return re.sub("(?:ies|es|s)$", "", squeezed(text)) in self.letters


class Argument:
    def __init__(self, transcript: Transcript) -> None:
        self.case = transcript.case
        self.background = one_line(transcript.background or "")
        self.conversations: dict[int, list[Speech]] = {}
        self._roles: dict[tuple[int, int], Role] = {}
        turns = [turn for turn in transcript.turns if turn.text.strip()]
        presiding = turns[0].speaker if len(turns) > 1 and "chief justice" in turns[1].text[:60].lower() else None
        for turn in turns:
            speeches = self.conversations.setdefault(turn.conversation_id, [])
            self._roles[turn.conversation_id, len(speeches)] = turn.role
            speeches.append(Speech(_label(turn, presiding), one_line(turn.text)))
        self.spoken = squeezed("\n".join(turn.text for turn in turns))
        self.word_counts = Counter(word for turn in turns for word in words(turn.text))

    @cached_property
    def turns(self) -> list[list[Passage]]:
        """Each turn's sentences."""
        return [
            [
                Passage(number, index, each.start, each.text, speech.speaker, self._roles[number, index])
                for each in sentences(speech.text)
            ]
            for number, speeches in self.conversations.items()
            for index, speech in enumerate(speeches)
        ]

    def quotable(self, role: Role) -> Iterator[Quotable]:
        for turn in self.turns:
            clean = [each if each.role == role and self._is_clean(each.text) else None for each in turn]
            for previous, sentence, following in zip([None, *clean], clean, [*clean[1:], None], strict=False):
                if sentence:
                    yield Quotable(sentence, _joined(previous, sentence), _joined(sentence, following))

    def _is_clean(self, text: str) -> bool:
        counts = self.word_counts
        # Some sources split words ("statut ory"), which shows as a piece that occurs nowhere else.
        rare = ((a, b) for a, b in pairwise(words(text)) if len(a) > 1 and (counts[a] == 1 or counts[b] == 1))
        return is_quotable(text) and not any(a + b in counts for a, b in rare)

    def before(self, passage: Passage) -> list[Speech]:
        """Its conversation up to the passage."""
        speeches = self.conversations[passage.conversation]
        own = speeches[passage.turn]
        said = own.text[: passage.start].strip()
        return [*speeches[: passage.turn], *([Speech(own.speaker, said)] if said else [])]

    def shown(self, passage: Passage, stem: str) -> Shown:
        numbers = range(passage.conversation - EARLIER_CONVERSATIONS, passage.conversation)
        earlier = [speech for number in numbers for speech in self.conversations.get(number, ())]
        parts = (f"{self.background}\n{stem}", render_dialogue(self.before(passage)), render_dialogue(earlier))
        first, second, third = map(vocabulary, parts)
        return Shown("|".join(map(squeezed, parts)), (first, first | second, first | second | third))


def _joined(first: Passage | None, second: Passage | None) -> Passage | None:
    if first is None or second is None or not is_fluent(text := f"{first.text} {second.text}"):
        return None
    return replace(first, text=text)


def _label(turn: Turn, presiding: str | None) -> str:
    """Question files have no roles, so a justice must be known by the label."""
    name = one_line(turn.speaker).rstrip(":") or UNKNOWN_SPEAKER
    if turn.role != "justice" or is_justice(name):
        return name
    return f"{'Chief Justice' if turn.speaker == presiding else 'Justice'} {name}"
