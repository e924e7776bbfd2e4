"""One case's questions for one task."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from legal_assets.core.hashing import file_sha256, fingerprint
from legal_assets.scoring.words import squeezed
from legal_assets.tasks.scotus import versions
from legal_assets.tasks.scotus.dialogue import render_dialogue
from legal_assets.tasks.scotus.generation.argument import Argument
from legal_assets.tasks.scotus.generation.balance import balance, can_be_asked
from legal_assets.tasks.scotus.generation.distractors import with_written_distractors
from legal_assets.tasks.scotus.generation.drafts import QuestionDraft
from legal_assets.tasks.scotus.generation.generator import Generator
from legal_assets.tasks.scotus.generation.intention import IntentionWriter
from legal_assets.tasks.scotus.generation.keywords import keyword_drafts
from legal_assets.tasks.scotus.generation.layout import Chosen, question_document
from legal_assets.tasks.scotus.generation.prediction import prediction_drafts
from legal_assets.tasks.scotus.generation.vocabulary import VOCABULARY_FILE
from legal_assets.tasks.scotus.generation.wording import WORDING_FILE, GenerationWording, load_generation_wording
from legal_assets.tasks.scotus.items import build_items
from legal_assets.tasks.scotus.kinds import ADVOCATE, INTENTION, PREDICTION, Kind
from legal_assets.tasks.scotus.prompts import load_wording
from legal_assets.tasks.scotus.question_files import parse_question_file


@dataclass(frozen=True)
class CaseQuestions:
    document: dict[str, Any]
    count: int
    # Of the questions that a generator was asked to write or to give options: those kept, and the others by reason.
    written: int
    rejected: Counter[str]


def generation_version() -> str:
    return fingerprint(versions.GENERATION.value, file_sha256(VOCABULARY_FILE), file_sha256(WORDING_FILE))


def generate_questions(
    kind: Kind, argument: Argument, seed: int, limit: int, generator: Generator | None = None
) -> CaseQuestions:
    """Intention needs the generator. For another task, a generator writes the wrong options."""
    wording = load_generation_wording()
    generator = generator and replace(generator, rejected=Counter())
    if kind is INTENTION:
        drafts = IntentionWriter(argument, generator, seed, wording).drafts(limit) if generator else []
    else:
        drafts = list(islice(filter(can_be_asked, _from_speech(kind, argument, seed, wording)), limit))
        drafts = with_written_distractors(argument, drafts, generator, wording) if generator else drafts
    askable = list(filter(can_be_asked, drafts))
    balanced = balance(askable)
    sound = _without_flags(kind, argument, balanced)
    written = [
        sum(draft.generator is not None for draft in stage)
        for stage in (drafts, askable, [draft for draft, _ in balanced], [draft for draft, _ in sound])
    ]
    rejected = Counter(generator.rejected if generator else {})
    for reason, before, after in zip(("alike_options", "unbalanced", "flagged"), written, written[1:], strict=False):
        rejected[reason] += before - after
    provenance = {"labelled_by": "model-labelled", "generator": generator.name} if generator and written[-1] else {}
    return CaseQuestions(question_document(kind, argument, sound, seed, provenance), len(sound), written[-1], +rejected)


def _from_speech(kind: Kind, argument: Argument, seed: int, wording: GenerationWording) -> Iterator[QuestionDraft]:
    if kind is PREDICTION:
        return prediction_drafts(argument, seed, wording)
    return keyword_drafts(argument, "advocate" if kind is ADVOCATE else "justice", seed, wording)


def _without_flags(kind: Kind, argument: Argument, chosen: Sequence[Chosen]) -> list[Chosen]:
    """Read the questions back as a run will, and leave out any that it would flag or cut at another place."""
    ordered = sorted(chosen, key=lambda each: each[0].passage.place)
    file = parse_question_file(Path(argument.case), question_document(kind, argument, ordered, 0, {}))
    items = build_items(kind, file, [], load_wording())
    return [
        each
        for each, item in zip(ordered, items, strict=True)
        if not item.flags
        and squeezed(item.context["current"]) == squeezed(render_dialogue(argument.before(each[0].passage)))
    ]
