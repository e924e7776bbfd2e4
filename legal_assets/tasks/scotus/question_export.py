"""Question files that give the same items without the other files of their case."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError
from legal_assets.files.json_files import read_json
from legal_assets.tasks.scotus.context import earlier_conversations
from legal_assets.tasks.scotus.dialogue import write_dialogue
from legal_assets.tasks.scotus.kinds import Kind
from legal_assets.tasks.scotus.question_files import QuestionFile, read_question_file


def standalone_documents(
    kind: Kind, wanted: Collection[Path], same_split: Sequence[Path]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each wanted file's case and content, with the gaps that mode 3 needs filled from the split's other files."""
    files: list[QuestionFile] = []
    for path in same_split:
        with suppress(InputError):  # Reading the items has reported it.
            files.append(read_question_file(path))
    for file in files:
        if file.path in wanted:
            yield file.case, _filled(kind, file, [other for other in files if other.case == file.case])


def _filled(kind: Kind, file: QuestionFile, same_case: Sequence[QuestionFile]) -> dict[str, Any]:
    document: Any = read_json(file.path)
    conversations = {int(each["conversation_id"]): each for each in document["conversations"]}
    for number in sorted({number for number, _ in file.questions}):
        for distance, turns in enumerate(reversed(earlier_conversations(file, number, same_case)), start=1):
            if not file.conversations.get(number - distance):
                entry = conversations.setdefault(
                    number - distance, {"conversation_id": number - distance, "questions": []}
                )
                entry.pop("dialogue", None)
                entry[kind.dialogue_key] = write_dialogue(turns)
    ordered = [conversations[number] for number in sorted(conversations)]
    return {**document, "source_file": document.get("source_file") or f"{file.case}.md", "conversations": ordered}
