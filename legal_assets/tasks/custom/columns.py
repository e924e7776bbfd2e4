"""Which column of a table plays which part."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from legal_assets.core.errors import InputError
from legal_assets.core.regexes import lazy_regex
from legal_assets.files.keys import find_key, fold_key, has_keys
from legal_assets.files.tables import Table
from legal_assets.scoring.letters import option_letters
from legal_assets.tasks.custom.definition import Definition, listed
from legal_assets.tasks.custom.prose import holds_prose, is_prose
from legal_assets.tasks.custom.templates import placeholders
from legal_assets.tasks.custom.turns import MESSAGES, messages_column

_QUESTION = ("question", "question_text", "stem", "frage", "问题", "题目", "题干")
_OPTIONS = ("choices", "options", "answer_choices", "answer_options", "optionen", "选项")
_ANSWER = (
    *("answer", "gold", "correct_answer", "right_answer", "gold_answer", "reference_answer", "expected_answer"),
    *("answer_key", "correct_option", "correct_choice", "answer_index", "answer_idx", "gold_label"),
    *("correct_answers", "correct_options"),
    *("antwort", "richtige_antwort", "答案", "正确答案"),
)
# These can also mean a topic, an explanation or a verdict, so they count only where none of the above is there.
_ANSWER_PERHAPS = ("correct", "label", "target", "solution", "key", "lösung")
_CONTEXT = ("context", "passage", "facts", "fact_pattern", "sachverhalt")
# These can also hold a name or a number, so they are shown only where they hold prose.
_CONTEXT_PERHAPS = (
    *("scenario", "background", "case_facts", "fact", "hypothetical", "excerpt", "paragraph", "premise", "clause"),
    *("contract", "document", "statute", "input", "kontext", "案情", "材料", "背景"),
)
_INSTRUCTION = ("instruction", "instructions", "anweisung", "指令")
# Only a task of kind open reads the files that these name.
ATTACHMENTS = ("attachments", "attachment", "attachment(s)", "anlagen", "anlage", "附件")
_INPUT, _OUTPUT = "input", "output"
# The options of a quiz, or else the accepted answers.
_ANSWERS = "answers"
# Beside `answers`, these hold the question.
_QUIZ_QUESTION = ("text", "prompt")
_ID = ("id", "item_id", "question_id")
_CLUSTER = ("cluster", "cluster_id", "case_id")
# The layouts of public benchmarks, whose files hold a few rows that have no key.
_PUBLISHED_LAYOUTS = (("passage", "question", "options", "label", "answer"), ("instruction", "input", "answer"))
_OPTION_COLUMN = lazy_regex(r"(?:(option|opt|choice|answer|antwort|选项)_?)?\(?([a-z]|\d{1,2})[.):]?")


@dataclass(frozen=True)
class Roles:
    question: str
    # None where the options say of themselves which are right.
    answer: str | None
    # One column that holds all the options, one column for each, or none.
    options: tuple[str, ...]
    instruction: str | None
    context: tuple[str, ...]
    id: str | None
    cluster: str | None
    messages: str | None = None

    @property
    def used(self) -> set[str | None]:
        return {self.question, self.answer, *self.options, self.instruction, *self.context, self.id, self.messages}


def is_meant_to_be_shown(column: str) -> bool:
    return bool(find_key([column], *_INSTRUCTION, *_CONTEXT, *ATTACHMENTS))


def is_published_layout(table: Table) -> bool:
    is_json = table.path.suffix.lower() in (".json", ".jsonl")
    return is_json and any(has_keys(table.columns, *names) for names in _PUBLISHED_LAYOUTS)


def _quiz_question(names: Sequence[str]) -> str | None:
    return find_key(names, *_QUIZ_QUESTION) if has_keys(names, _ANSWERS) else None


def is_plain_header(names: Sequence[str]) -> bool:
    """Whether a table with these columns holds questions, even if it then turns out to lack something."""
    has_rest = find_key(names, *_ANSWER, *_ANSWER_PERHAPS, *_OPTIONS, _ANSWERS) or len(_option_columns(names)) > 1
    if find_key(names, *_QUESTION) or _quiz_question(names):
        return bool(has_rest)
    if has_keys(names, MESSAGES) and find_key(names, *_ANSWER):
        return True
    # Without an instruction, `input` beside `output` is more likely the record of a model's replies.
    return has_keys(names, _INPUT) and bool(find_key(names, *_INSTRUCTION) if has_keys(names, _OUTPUT) else has_rest)


def mentions_question(head: bytes) -> bool:
    """For a file that cannot be decoded: whether its start may hold the header of a question table."""
    start = head.replace(b"\0", b"").lower()
    names = (*_QUESTION, f'"{_INPUT}"')
    return any(name.encode(encoding) in start for name in names for encoding in ("utf-8", "gb18030"))


def missing_header(names: Sequence[str]) -> str | None:
    """The cause to report, where the row that was taken for the header reads like a question."""
    marks = option_letters(max(0, len(names) - 2))
    is_choice = len(marks) > 1 and names[-1].upper() in marks
    if not (is_choice or any(is_prose(name) or name.endswith(("?", "？")) for name in names[:2])):
        return None
    example = ",".join(["question", *(marks if is_choice else ()), "answer"])
    return f"has no header row above {names[0][:40]!r}; add a first line that names the columns, such as {example}"


def is_header(definition: Definition, names: Sequence[str]) -> bool:
    given = definition.settings.columns
    shown = placeholders(definition.settings.prompt or "")
    usual = [*_QUESTION, *shown, _INPUT, MESSAGES, *filter(None, [_quiz_question(names)])]
    if not find_key(names, *([given.question] if given.question else usual)):
        return False
    rest = (given.answer or "answer", *listed(given.options), *_ANSWER, *_ANSWER_PERHAPS, _ANSWERS)
    return is_plain_header(names) or bool(find_key(names, *rest))


def find_roles(definition: Definition, table: Table, *, examples: bool = False) -> Roles:
    """Worked examples may call a column by its part, such as `question`, whatever the data calls it."""
    given, names = definition.settings.columns, table.columns

    def named(role: str, name: str | None) -> str | None:
        if name is None or ((found := find_key(names, name)) is None and (examples or role == "ignore")):
            return None
        if found is None and (cause := missing_header(names)):
            raise InputError(table.path, cause)
        if found is None:
            close = difflib.get_close_matches(name, names, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"its columns are {', '.join(names)}"
            raise definition.error(f"{table.path.name} has no column {name!r}; {hint}", "columns", role)
        return found

    def all_named(role: str) -> tuple[str, ...]:
        return tuple(filter(None, (named(role, name) for name in listed(getattr(given, role)))))

    options, context, ignored = all_named("options"), all_named("context"), all_named("ignore")
    if len(set(options)) < len(options):
        raise definition.error("`options` names one column twice", "columns", "options")
    free = [name for name in names if name not in ignored and name not in context]
    if not options and definition.settings.kind in (None, "choice", "multi") and not definition.is_legalbench:
        options = _plain_options(definition, table, [name for name in free if name != named("answer", given.answer)])
    free = [name for name in free if name not in options]
    answer = named("answer", given.answer) or _plain_answer(definition, table, free, options)
    if answer in context:
        raise definition.error(f"the prompt would show the answer: {answer}", "columns", "context")
    free = [name for name in free if name != answer]
    shown = reversed(placeholders(definition.settings.prompt or ""))
    question = named("question", given.question) or find_key(free, *_QUESTION, *shown, _INPUT) or _quiz_question(names)
    messages = messages_column(table, free)
    if (question := question or messages) is None:
        raise lacks(definition, table, "question")
    id_column = named("id", given.id) or find_key([name for name in free if name != question], *_ID)
    cluster = named("cluster", given.cluster) or find_key([name for name in free if name != question], *_CLUSTER)
    free = [name for name in free if name != question]
    if definition.settings.prompt:
        instruction, context = None, context or tuple(filter(None, [find_key(free, *_CONTEXT)]))
    else:
        instruction = instruction_column(table, free)
        context = context or _plain_context(table, free, question)
    return Roles(question, answer, options, instruction, context, id_column, cluster, messages)


def adopt_shared_fields(definition: Definition, table: Table) -> None:
    """A passage or an instruction that a JSON file states once, beside its list of questions, belongs to each."""
    wanted = [*listed(definition.settings.columns.context), *placeholders(definition.settings.prompt or "")]
    for name, text in table.shared.items():
        if find_key([name], *wanted, *_INSTRUCTION, *_CONTEXT, *_CONTEXT_PERHAPS) and not find_key(table.columns, name):
            table.columns.append(name)
            for row in table.rows:
                row.cells[name] = text


def instruction_column(table: Table, names: Sequence[str]) -> str | None:
    return _filled(table, [name for name in names if find_key([name], *_INSTRUCTION)])


def _filled(table: Table, names: Sequence[str]) -> str | None:
    return next((name for name in names if any(row.cells[name] for row in table.rows)), None)


def _plain_context(table: Table, names: Sequence[str], question: str) -> tuple[str, ...]:
    first = find_key(names, *_CONTEXT)

    def is_context(name: str) -> bool:
        if find_key([name], *_CONTEXT):
            return name == first or any(row.cells[name] not in ("", row.cells[first or name]) for row in table.rows)
        return holds_prose(table, name, [question, first or question])

    # In a fixed order, so that moving a column changes no prompt.
    known = dict.fromkeys(filter(None, (find_key(names, name) for name in (*_CONTEXT, *_CONTEXT_PERHAPS))))
    return tuple(filter(is_context, known))


def lacks(definition: Definition, table: Table, role: str) -> InputError:
    advice = definition.column_advice(**{role: "NAME"})
    cause = missing_header(table.columns) or f"has no {role} column among {', '.join(table.columns)}; {advice}"
    return InputError(table.path, cause)


def _plain_answer(definition: Definition, table: Table, names: Sequence[str], options: Sequence[str]) -> str | None:
    groups = [[name for name in names if find_key([name], *known)] for known in (_ANSWER, _ANSWER_PERHAPS)]
    for group in groups:
        # A layout that serves several kinds of task leaves the answer columns of the other kinds empty.
        found = [name for name in group if _filled(table, [name])]
        if any(row.cells[name] != row.cells[found[0]] for name in found[1:] for row in table.rows):
            advice = definition.column_advice(answer=found[0])
            cause = f"the answer could be in {' or '.join(map(repr, found))}; {advice}, or name the other"
            raise InputError(table.path, cause)
        if found:
            return found[0]
    if len(options) == 1 and _holds_objects(table, options[0]):
        return None
    if last := next((group[0] for group in groups if group), None) or find_key(names, _ANSWERS, _OUTPUT):
        return last
    raise lacks(definition, table, "answer")


def _holds_objects(table: Table, column: str) -> bool:
    return any(re.match(r"\[\s*\{", str(row.cells[column])) for row in table.rows)


def _option_columns(names: Sequence[str]) -> dict[int, str]:
    """The longest series such as `A`, `B`, `C` or `option 1`, `option 2`, by each column's number in it."""
    series: dict[tuple[str, bool], dict[int, str]] = {}
    for name in names:
        if found := _OPTION_COLUMN.fullmatch(fold_key(name)):
            prefix, mark = found.groups()
            number = int(mark) if mark.isdigit() else ord(mark) - ord("a") + 1
            series.setdefault((prefix, mark.isdigit()), {})[number] = name
    return max((each for each in series.values() if min(each) <= 1), key=len, default={})


def _plain_options(definition: Definition, table: Table, names: Sequence[str]) -> tuple[str, ...]:
    series = _option_columns(names)
    if len(series) < 2:
        if name := find_key(names, *_OPTIONS):
            return (name,)
        name = find_key(names, _ANSWERS)
        has_key = definition.settings.columns.answer or find_key(names, *_ANSWER, *_ANSWER_PERHAPS)
        has_lists = name and all(isinstance(cell := row.cells[name], list) and cell[1:] for row in table.rows[:20])
        return (name,) if name and (_holds_objects(table, name) or (has_key and has_lists)) else ()
    end = next(number for number in range(min(series), max(series) + 2) if number not in series)
    if end + 1 in series or end - min(series) < 2:
        advice = definition.column_advice(options=[series[number] for number in sorted(series)])
        raise InputError(table.path, f"the option column after {series[end - 1]!r} is missing; add it, or {advice}")
    return tuple(series[number] for number in range(min(series), end))
