"""Question files to items."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from legal_assets.core.records import Item
from legal_assets.tasks.scotus.context import build_context, earlier_conversations
from legal_assets.tasks.scotus.dialogue import one_line
from legal_assets.tasks.scotus.kinds import Kind
from legal_assets.tasks.scotus.leaks import prompt_leaks
from legal_assets.tasks.scotus.prompts import Wording
from legal_assets.tasks.scotus.question_files import QuestionFile


def build_items(kind: Kind, file: QuestionFile, same_case: Sequence[QuestionFile], wording: Wording) -> Iterator[Item]:
    earlier = {number: earlier_conversations(file, number, same_case) for number in {key[0] for key in file.questions}}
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
            },
            context={
                "background": context.background,
                "earlier": list(context.earlier),
                "current": context.current,
                "file_metadata": question.metadata,
            },
        )
        # The answer can also stand in the instruction, or arise where two safe parts meet.
        exclusion = context.exclusion or ("answer_in_prompt" if prompt_leaks(wording, item) else None)
        yield replace(item, flags=(exclusion,), excluded=True) if exclusion else item
