"""Question files to items."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from legal_assets.core.records import Item
from legal_assets.tasks.audit.flags import with_audit_flags
from legal_assets.tasks.audit.shortcuts import BROKEN_OPTIONS
from legal_assets.tasks.scotus.context import build_context, earlier_conversations
from legal_assets.tasks.scotus.dialogue import one_line, parse_dialogue
from legal_assets.tasks.scotus.kinds import Kind
from legal_assets.tasks.scotus.leaks import prompt_leaks
from legal_assets.tasks.scotus.prompts import Wording
from legal_assets.tasks.scotus.question_files import QuestionFile


def build_items(
    kind: Kind, file: QuestionFile, same_case: Sequence[QuestionFile], wording: Wording, file_flags: Sequence[str] = ()
) -> Iterator[Item]:
    earlier = {number: earlier_conversations(file, number, same_case) for number in {key[0] for key in file.questions}}
    background_is_dialogue = any(turn.speaker for turn in parse_dialogue(file.background))
    for (number, index), question in file.questions.items():
        context = build_context(kind, question, file, number, earlier[number])
        item = Item(
            item_id=f"{file.case}#{number}.{index}",
            cluster_id=file.case,
            question=one_line(question.question),
            answer=question.answer,
            options=tuple(question.options.values()),
            source=str(file.path),
            metadata={
                "conversation_id": number,
                "question_index": index,
                "speaker": context.target_speaker or question.target_justice or question.statement.get("speaker"),
                "category": question.metadata.get("category"),
                "difficulty": question.metadata.get("difficulty"),
                **{key: question.metadata[key] for key in ("labelled_by", "generator") if key in question.metadata},
            },
            context={
                "background": context.background,
                "earlier": list(context.earlier),
                "current": context.current,
                "file_metadata": question.metadata,
                "background_is_dialogue": background_is_dialogue,
                BROKEN_OPTIONS: question.broken_options,
            },
        )
        # The answer can also stand in the instruction, or arise where two safe parts meet.
        exclusion = context.exclusion or ("answer_in_prompt" if prompt_leaks(wording, item) else None)
        flags = (exclusion, "wrong_role" if context.wrong_role else None, *file_flags)
        yield with_audit_flags(replace(item, flags=tuple(filter(None, flags)), excluded=exclusion is not None))
