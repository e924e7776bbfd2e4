"""Finished questions in the published JSON layout."""

from collections.abc import Mapping, Sequence
from typing import Any

from legal_assets.tasks.base import GENERATED_SPLIT
from legal_assets.tasks.scotus.dialogue import write_dialogue
from legal_assets.tasks.scotus.generation.argument import Argument
from legal_assets.tasks.scotus.generation.drafts import Option, QuestionDraft, draw
from legal_assets.tasks.scotus.kinds import PREDICTION, Kind

_LETTERS = "ABCD"
# By how many wrong options share the right one's category.
_DIFFICULTY = ("easy", "medium", "medium", "hard")

Chosen = tuple[QuestionDraft, Sequence[Option]]


def question_document(
    kind: Kind, argument: Argument, chosen: Sequence[Chosen], seed: int, provenance: Mapping[str, Any]
) -> dict[str, Any]:
    """Every conversation is written, so that mode 3 meets no gap."""
    questions: dict[int, list[dict[str, Any]]] = {}
    answers = _dealt_letters(len(chosen), (seed, argument.case, kind.name))
    for (draft, wrong), answer in zip(sorted(chosen, key=lambda each: each[0].passage.place), answers, strict=True):
        questions.setdefault(draft.passage.conversation, []).append(_question(kind, draft, wrong, answer, seed))
    return {
        "source_file": f"{argument.case}.md",
        "split": GENERATED_SPLIT,
        "task_type": kind.task_type,
        "seed": seed,
        **provenance,
        "background": argument.background,
        "conversations": [
            {
                "conversation_id": number,
                kind.dialogue_key: write_dialogue(speeches),
                "questions": questions.get(number, []),
            }
            for number, speeches in argument.conversations.items()
        ],
    }


def _dealt_letters(count: int, seed: object) -> list[str]:
    """Each letter equally often, in an order that tells nothing."""
    first = int(draw(seed) * len(_LETTERS))
    order = sorted(range(count), key=lambda index: draw(seed, index))
    return [_LETTERS[(first + index) % len(_LETTERS)] for index in order]


def _question(kind: Kind, draft: QuestionDraft, wrong: Sequence[Option], answer: str, seed: int) -> dict[str, Any]:
    texts = sorted((option.text for option in wrong), key=lambda text: draw(seed, draft.passage.text, "order", text))
    texts.insert(_LETTERS.index(answer), draft.right.text)
    metadata = {**draft.metadata, "labelled_by": "transcript"}
    if draft.generator:
        metadata |= {"labelled_by": "model-labelled", "generator": draft.generator}
    if kind.has_blank:
        metadata |= {
            "correct_phrase": draft.right.text,
            "category": draft.right.category,
            "difficulty": _DIFFICULTY[sum(option.category == draft.right.category for option in wrong)],
            "context_info": {"speaker": draft.passage.speaker, "original_statement": draft.passage.text},
        }
    question = {"question": draft.stem, "options": dict(zip(_LETTERS, texts, strict=True)), "answer": answer}
    return question | ({"target_justice": draft.passage.speaker} if kind is PREDICTION else {}) | {"metadata": metadata}
