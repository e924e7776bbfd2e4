"""Transcripts to dialogues and new questions, as the pipeline sees that."""

from pathlib import Path

from legal_assets.core.errors import InputError
from legal_assets.store.partitions import Draft
from legal_assets.store.store import Store
from legal_assets.tasks.hooks import Ask, IsGiven, QuestionMaker, Recipe
from legal_assets.tasks.scotus.dialogues import build_dialogues, dialogues_fingerprint, stored_transcripts
from legal_assets.tasks.scotus.generation.question_store import (
    build_generated_questions,
    drop_orphaned_questions,
    summary_of_questions,
)
from legal_assets.tasks.scotus.kinds import INTENTION, KINDS
from legal_assets.tasks.scotus.transcripts.reading import TRANSCRIPT_KINDS, read_transcript


class TranscriptQuestions(QuestionMaker):
    kinds = tuple(TRANSCRIPT_KINDS)
    written_by_model = (INTENTION.task,)

    def can_read(self, path: Path) -> bool:
        try:
            read_transcript(path)
        except InputError:
            return False
        return True

    def fingerprint(self, store: Store) -> str:
        return dialogues_fingerprint(store)

    def parse(self, store: Store) -> Draft:
        return build_dialogues(store)

    def cases(self, store: Store) -> dict[str, str]:
        dialogues = store.get("dialogues")
        rows = store.rows(dialogues, "cases", ["case_id", "source"]) if dialogues else ()
        return {row["case_id"]: row["source"] for row in rows}

    def generate(self, store: Store, recipe: Recipe, ask: Ask) -> Draft:
        return build_generated_questions(store, recipe, ask)

    def tasks(self, store: Store, is_given: IsGiven) -> list[str]:
        return list(KINDS) if any(map(is_given, stored_transcripts(store))) else []

    def summary(self, store: Store) -> Draft:
        return summary_of_questions(store)

    def drop_orphans(self, store: Store) -> bool:
        return drop_orphaned_questions(store)
