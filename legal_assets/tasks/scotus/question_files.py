"""The published JSON layout of question files."""

import re
import string
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, PrivateAttr, ValidationError, field_validator, model_validator

from legal_assets.core.errors import InputError, Problem
from legal_assets.files.json_files import read_json
from legal_assets.tasks.scotus.case_names import case_name
from legal_assets.tasks.scotus.dialogue import Speech, one_line, parse_dialogue
from legal_assets.tasks.scotus.kinds import ADVOCATE, INTENTION, JUSTICE, KINDS, PREDICTION, Kind


class Question(BaseModel, coerce_numbers_to_str=True, str_strip_whitespace=True):
    question: str = Field(min_length=1)
    options: dict[str, str]
    answer: str
    metadata: dict[str, Any] = Field(default_factory=dict)
    target_justice: str | None = None
    _broken_options: list[str] = PrivateAttr(default_factory=list)

    @field_validator("metadata", mode="before")
    @classmethod
    def _null_is_empty(cls, metadata: object) -> object:
        return metadata or {}

    @model_validator(mode="after")
    def _answer_names_an_option(self) -> "Question":
        # Only the right option carries the PDF's line breaks, which would give it away.
        self._broken_options = [letter.upper() for letter, text in self.options.items() if "\n" in text]
        self.options = dict(sorted((letter.upper(), one_line(text)) for letter, text in self.options.items()))
        self.answer = self.answer.upper()
        if len(self.options) < 2 or not string.ascii_uppercase.startswith("".join(self.options)):
            raise ValueError("the options must be lettered A, B, C and so on")
        if not self.options.get(self.answer):
            raise ValueError(f"the answer {self.answer!r} names no option")
        return self

    @property
    def broken_options(self) -> list[str]:
        """The letters of the options that the file gives with a line break."""
        return self._broken_options

    @property
    def statement(self) -> Mapping[str, Any]:
        """A keyword question's `speaker` and `original_statement`."""
        info = self.metadata.get("context_info")
        return info if isinstance(info, dict) else {}


class _Conversation(BaseModel):
    conversation_id: int
    dialogue: str | None = Field(None, validation_alias=AliasChoices("dialogue", "target_dialogue"))
    questions: list[Any] | None = None


class _Layout(BaseModel):
    source_file: str | None = None
    background: str | None = None
    conversations: list[_Conversation]


@dataclass(frozen=True)
class QuestionFile:
    path: Path
    case: str
    background: str
    conversations: dict[int, tuple[Speech, ...]] = field(default_factory=dict)
    # By conversation id and position in the conversation, from 0.
    questions: dict[tuple[int, int], Question] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


def read_question_file(path: Path) -> QuestionFile:
    return parse_question_file(path, read_json(path))


def parse_question_file(path: Path, document: object) -> QuestionFile:
    """A faulty question becomes a problem of the result; a faulty file raises InputError."""
    try:
        layout = _Layout.model_validate(document)
    except ValidationError as error:
        raise InputError(path, f"is not a question file: {_cause(error)}") from error
    name = layout.source_file or re.sub("|".join(f"^{kind.file_prefix}" for kind in KINDS.values()), "", path.name)
    file = QuestionFile(path, case_name(name), layout.background or "")
    for conversation in layout.conversations:
        number = conversation.conversation_id
        if number in file.conversations:
            raise InputError(path, f"holds conversation {number} twice")
        file.conversations[number] = parse_dialogue(conversation.dialogue or "")
        for index, question in enumerate(conversation.questions or []):
            try:
                file.questions[number, index] = Question.model_validate(question)
            except ValidationError as error:
                file.problems.append(
                    Problem(str(path), f"conversation {number}, question {index + 1}: {_cause(error)}")
                )
    return file


def _cause(error: ValidationError) -> str:
    first = error.errors()[0]
    place, message = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message


def kind_of(path: Path, document: Mapping[str, Any]) -> Kind:
    """The task of a question file: as it declares, else by its published name, else by its questions."""
    for kind in KINDS.values():
        if document.get("task_type") == kind.task_type:
            return kind
    for kind in KINDS.values():
        if path.name.lower().startswith(kind.file_prefix):
            return kind
    questions = list(read_question_file(path).questions.values())
    if not questions:
        raise InputError(path, "holds no usable question, so its task cannot be told")
    if any(question.target_justice for question in questions):
        return PREDICTION
    speakers = [str(question.statement.get("speaker", "")) for question in questions if question.statement]
    if not speakers:
        return INTENTION
    # The published files hold some statements by the wrong role, so the majority decides.
    return JUSTICE if 2 * sum("Justice" in speaker for speaker in speakers) > len(speakers) else ADVOCATE
