"""What a question may be shown: its background, the conversations before it, and its own up to the answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.words import holds
from legal_assets.tasks.scotus.dialogue import Speech, cut_before, parse_dialogue, render_dialogue
from legal_assets.tasks.scotus.kinds import ADVOCATE, INTENTION, PREDICTION, Kind
from legal_assets.tasks.scotus.question_files import Question, QuestionFile
from legal_assets.tasks.scotus.speakers import spoken_by_justice

EARLIER_CONVERSATIONS = 3

_QUOTED = lazy_regex(r"""(?:^|[\s:])['"‘“](.+)""", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Context:
    background: str
    earlier: tuple[str, ...] = ()
    current: str = ""
    target_speaker: str | None = None
    wrong_role: bool = False
    # Why the question cannot be asked, if it cannot.
    exclusion: str | None = None


def earlier_conversations(
    file: QuestionFile, number: int, same_case: Sequence[QuestionFile]
) -> list[tuple[Speech, ...]]:
    """The conversations directly before this one, in spoken order, from whichever file has the longest unbroken run."""
    current = file.conversations[number]
    best = _run_before(file, number)
    for other in same_case:
        # Files number their conversations differently, by one at most, so the text decides which is the same one.
        twin = next((n for n in (number, number + 1, number - 1) if other.conversations.get(n) == current), None)
        if twin is not None and len(run := _run_before(other, twin)) > len(best):
            best = run
    return best


def _run_before(file: QuestionFile, number: int) -> list[tuple[Speech, ...]]:
    run: list[tuple[Speech, ...]] = []
    while len(run) < EARLIER_CONVERSATIONS and (previous := file.conversations.get(number - 1 - len(run))):
        run.insert(0, previous)
    return run


def build_context(
    kind: Kind, question: Question, file: QuestionFile, number: int, earlier: Sequence[Sequence[Speech]]
) -> Context:
    answer = question.options[question.answer]
    background = parse_dialogue(file.background)
    shown_background = render_dialogue(background)
    cut = cut_before(file.conversations[number], _target(kind, question))
    if cut is None:
        return Context(shown_background, exclusion="cut_not_found")
    said_before, index = cut
    turns, before = file.conversations[number], earlier[-1] if earlier else ()
    by_justice = spoken_by_justice([*before, *turns], len(before) + index, answer if kind.has_blank else "")
    context = Context(
        shown_background, target_speaker=turns[index].speaker, wrong_role=by_justice is (kind is ADVOCATE)
    )
    if _reveals(background, answer):
        return replace(context, exclusion="answer_in_background")
    if _reveals(said_before, answer):
        return replace(context, exclusion="answer_in_conversation")
    # Some files use the opening conversation as their background; it is shown once.
    safe = (turns for turns in earlier if tuple(turns) != background and not _reveals(turns, answer))
    return replace(context, earlier=tuple(map(render_dialogue, safe)), current=render_dialogue(said_before))


def _reveals(turns: Sequence[Speech], answer: str) -> bool:
    """An answer counts as shown even where a speaker's label interrupts it."""
    return holds(render_dialogue(turns), answer) or holds("\n".join(turn.text for turn in turns), answer)


def _target(kind: Kind, question: Question) -> str:
    """The words at whose start the current conversation is cut."""
    if kind is PREDICTION:
        return question.options[question.answer]
    if kind is INTENTION:
        quoted = _QUOTED.search(question.question)
        return quoted.group(1) if quoted else ""
    # Some statements are a whole labelled dialogue, whose labels are not speech.
    statement = parse_dialogue(str(question.statement.get("original_statement") or ""))
    return "\n".join(turn.text for turn in statement)
