"""Which tables hold open questions, and which of their columns plays which part."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from legal_assets.documents import names_files
from legal_assets.files.keys import find_key, has_keys
from legal_assets.files.tables import Table
from legal_assets.scoring.judging.rubrics import RUBRIC_COLUMNS
from legal_assets.tasks.custom.columns import ATTACHMENTS, instruction_column, is_plain_header, lacks
from legal_assets.tasks.custom.definition import Definition, listed
from legal_assets.tasks.custom.turns import MESSAGES, messages_column
from legal_assets.tasks.retrieval.sheets import GOLD_DOCUMENT, GOLD_PASSAGES, corpus_place

_QUESTION = ("question", "question_text", "frage", "问题", "题目", "prompt", MESSAGES)
_REFERENCE = ("reference", "model_answer", "ideal_answer", "musterlösung", "参考答案")
# A table with one of these is a free-text task, unless it has attachments or its task file says `kind: open`.
ANSWER = ("reference_answer", "answer", "expected_answer", "gold_answer", "correct_answer", "antwort", "答案")
_CONTEXT = ("context", "passage", "facts", "fact_pattern", "sachverhalt")
# These hold either the names of files or the text itself.
_DOCUMENTS = ("document(s)", "documents", "document", "files", "file", "file_name", "contract", "dokument", "dokumente")
_AUTHORITIES = ("authorities", "known_authorities")
_ANSWERABLE = ("answerable", "has_answer")
UNANSWERABLE = ("unanswerable", "no_answer", "is_impossible")


@dataclass(frozen=True)
class Roles:
    question: str
    reference: str | None
    rubric: str | None
    context: tuple[str, ...]
    attachments: str | None
    authorities: str | None
    id: str | None
    cluster: str | None
    instruction: str | None
    messages: str | None
    # Says by yes or no whether the question has an answer, or whether it has none.
    answerable: str | None
    # What a system should find. No model is shown them.
    gold_passages: str | None
    gold_document: str | None


def is_prbench(names: Sequence[str]) -> bool:
    return has_keys(names, "prompt_0", "rubric")


def is_plawbench(names: Sequence[str]) -> bool:
    return has_keys(names, "label", "context", "question", "rubrics")


def is_oab(names: Sequence[str]) -> bool:
    return has_keys(names, "question_id", "statement", "turns", "values")


def is_header(definition: Definition, names: Sequence[str]) -> bool:
    given = definition.settings.columns
    standards = filter(None, (given.reference, given.rubric, given.answer, *_REFERENCE, *RUBRIC_COLUMNS, *ANSWER))
    is_plain = find_key(names, *([given.question] if given.question else _QUESTION)) and find_key(names, *standards)
    return bool(is_plain) or is_prbench(names) or is_oab(names)


def is_open_header(definition: Definition, names: Sequence[str]) -> bool:
    """Whether the header alone shows open questions. A table with an answer column or options is not taken."""
    if not is_header(definition, names) or find_key(names, *ANSWER):
        return False
    # Beside a rubric, a `label` is the question's topic.
    has_rubric = find_key(names, *RUBRIC_COLUMNS)
    return not is_plain_header([name for name in names if not (has_rubric and find_key([name], "label"))])


def may_have_attachments(names: Sequence[str], *, surely_open: bool) -> bool:
    return bool(find_key(names, *ATTACHMENTS, *_CONTEXT, *(_DOCUMENTS if surely_open else ())))


def corpus_of(definition: Definition, names: Sequence[str]) -> Path | None:
    """A folder `corpus` that no task file names counts only for a table that says what should be found in it."""
    settings = definition.settings
    is_meant = settings.corpus or settings.columns.passages or find_key(names, *GOLD_PASSAGES, *GOLD_DOCUMENT)
    return corpus_place(definition) if is_meant else None


def may_lack_answers(names: Sequence[str]) -> bool:
    return bool(find_key(names, *_ANSWERABLE, *UNANSWERABLE))


def needs_open_task(table: Table, roles: Roles) -> bool:
    """A free-text task would ask these questions without their documents, or want an answer where there is none."""
    attachments = roles.attachments and find_key([roles.attachments], *ATTACHMENTS, *_CONTEXT)
    if not (roles.reference and (attachments or roles.answerable)):
        return False
    has_options = is_plain_header([name for name in table.columns if name != roles.reference])
    given = [str(cell).casefold().rstrip(".") for row in table.rows if (cell := row.cells[roles.reference])]
    are_labels = set(given) <= {"yes", "no", "true", "false"} or len(given) >= 2 * len(set(given)) > 2
    is_named = any(row.cells[name] for row in table.rows for name in (attachments, roles.answerable) if name)
    return is_named and not has_options and not are_labels


def find_roles(definition: Definition, table: Table) -> Roles:
    given, free = definition.settings.columns, list(table.columns)

    def named(role: str, name: str) -> str:
        if (found := find_key(free, name)) is None:
            cause = f"{table.path.name} has no column {name!r}; its columns are {', '.join(table.columns)}"
            raise definition.error(cause, "columns", role)
        free.remove(found)
        return found

    single = given.model_dump(exclude={"options", "context", "ignore"})
    chosen = {role: name and named(role, name) for role, name in single.items()}
    context = [named("context", name) for name in listed(given.context)]
    free[:] = [name for name in free if not find_key([name], *listed(given.ignore))]

    def column(role: str, *names: str) -> str | None:
        if not chosen.get(role) and (found := find_key(free, *names)):
            chosen[role] = found
            free.remove(found)
        return chosen.get(role)

    question = column("question", *_QUESTION)
    reference = chosen["answer"] or column("reference", *_REFERENCE, *ANSWER)
    rubric = column("rubric", *RUBRIC_COLUMNS)
    if question is None or not (reference or rubric):
        raise lacks(definition, table, "reference" if question else "question")
    context = context or [name for name in free if find_key([name], *_CONTEXT)]
    texts = [*context, *(name for name in free if find_key([name], *_DOCUMENTS))]
    with_files = (name for name in texts if names_files([row.cells[name] for row in table.rows]))
    attachments = column("attachments", *ATTACHMENTS) or next(with_files, None)
    has_documents = attachments or corpus_place(definition)
    return Roles(
        question,
        reference,
        rubric,
        tuple(name for name in texts if name != attachments),
        attachments,
        find_key(free, *_AUTHORITIES),
        column("id", "id", "item_id", "question_id", "prompt_id", "number"),
        column("cluster", "cluster", "cluster_id", "case_id"),
        instruction_column(table, free),
        messages_column(table, free),
        find_key(free, *_ANSWERABLE, *UNANSWERABLE),
        column("passages", *GOLD_PASSAGES) if has_documents else chosen["passages"],
        find_key(free, *GOLD_DOCUMENT) if has_documents else None,
    )
