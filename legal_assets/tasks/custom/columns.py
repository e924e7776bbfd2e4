"""Which column of a table plays which part."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from legal_assets.core.errors import InputError
from legal_assets.files.keys import find_key, fold_key, has_keys
from legal_assets.files.tables import Table
from legal_assets.tasks.custom.definition import Definition
from legal_assets.tasks.custom.templates import placeholders

_QUESTION = ("question", "question_text", "stem", "frage", "问题", "题目", "题干")
_OPTIONS = ("choices", "options", "answer_choices", "answer_options", "optionen", "选项")
_ANSWER = (
    *("answer", "gold", "correct_answer", "right_answer", "gold_answer", "reference_answer", "expected_answer"),
    *("answer_key", "correct_option", "correct_choice", "answer_index", "answer_idx", "gold_label"),
    *("antwort", "richtige_antwort", "答案", "正确答案"),
)
# These can also mean a topic, an explanation or a verdict, so they count only where none of the above is there.
_ANSWER_PERHAPS = ("correct", "label", "target", "solution", "key", "lösung")
_CONTEXT = ("context", "passage", "facts", "fact_pattern", "sachverhalt")
_ID = ("id", "item_id", "question_id")
_CLUSTER = ("cluster", "cluster_id", "case_id")
_OPTION_COLUMN = re.compile(r"(?:(option|opt|choice|answer|antwort|选项)_?)?\(?([a-z]|\d{1,2})[.):]?")


@dataclass(frozen=True)
class Roles:
    question: str
    answer: str
    # One column that holds all the options, one column for each, or none.
    options: tuple[str, ...]
    context: str | None
    id: str | None
    cluster: str | None

    @property
    def used(self) -> set[str | None]:
        return {self.question, self.answer, *self.options, self.context, self.id}


def is_plain_header(names: Sequence[str]) -> bool:
    """Whether a table with these columns holds questions, even if it then turns out to lack something."""
    has_rest = find_key(names, *_ANSWER, *_ANSWER_PERHAPS, *_OPTIONS) or len(_option_columns(names)) > 1
    return bool(find_key(names, *_QUESTION) and has_rest)


def mentions_question(head: bytes) -> bool:
    """For a file that cannot be decoded: whether its start may hold the header of a question table."""
    start = head.replace(b"\0", b"").lower()
    return any(name.encode(encoding) in start for name in _QUESTION for encoding in ("utf-8", "gb18030"))


def is_header(definition: Definition, names: Sequence[str]) -> bool:
    given = definition.settings.columns
    asked = [given.question] if given.question else [*_QUESTION, *placeholders(definition.settings.prompt or "")]
    if not find_key(names, *asked):
        return False
    return is_plain_header(names) or bool(find_key(names, given.answer or "answer", *_ANSWER, *_ANSWER_PERHAPS))


def find_roles(definition: Definition, table: Table, *, examples: bool = False) -> Roles:
    """Worked examples may call a column by its part, such as `question`, whatever the data calls it."""
    given, names = definition.settings.columns, table.columns

    def named(role: str, name: str | None) -> str | None:
        if name is None or ((found := find_key(names, name)) is None and examples):
            return None
        if found is None:
            close = difflib.get_close_matches(name, names, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"its columns are {', '.join(names)}"
            raise definition.error(f"{table.path.name} has no column {name!r}; {hint}", "columns", role)
        return found

    listed = [given.options] if isinstance(given.options, str) else given.options or []
    options = tuple(filter(None, (named("options", name) for name in listed)))
    if len(set(options)) < len(options):
        raise definition.error("`options` names one column twice", "columns", "options")
    if not options and definition.settings.kind in (None, "choice") and not definition.is_legalbench:
        options = _plain_options(definition, table)
    free = [name for name in names if name not in options]
    answer = named("answer", given.answer) or _plain_answer(definition, table, free)
    free = [name for name in free if name != answer]
    shown = reversed(placeholders(definition.settings.prompt or ""))
    question = named("question", given.question) or find_key(free, *_QUESTION, *shown)
    if question is None:
        raise _lacks(definition, table, "question")
    free = [name for name in free if name != question]
    return Roles(
        question,
        answer,
        options,
        named("context", given.context) or find_key(free, *_CONTEXT),
        named("id", given.id) or find_key(free, *_ID),
        named("cluster", given.cluster) or find_key(free, *_CLUSTER),
    )


def _lacks(definition: Definition, table: Table, role: str) -> InputError:
    advice = definition.advice(f"`columns: {{{role}: NAME}}`")
    return InputError(table.path, f"has no {role} column among {', '.join(table.columns)}; {advice}")


def _plain_answer(definition: Definition, table: Table, names: Sequence[str]) -> str:
    for known in (_ANSWER, _ANSWER_PERHAPS):
        found = [name for name in names if any(has_keys([name], each) for each in known)]
        if any(row.cells[name] != row.cells[found[0]] for name in found[1:] for row in table.rows):
            advice = definition.advice(f"`columns: {{answer: {found[0]}}}` or the other")
            raise InputError(table.path, f"the answer could be in {' or '.join(map(repr, found))}; {advice}")
        if found:
            return found[0]
    raise _lacks(definition, table, "answer")


def _option_columns(names: Sequence[str]) -> dict[int, str]:
    """The longest series such as `A`, `B`, `C` or `option 1`, `option 2`, by each column's number in it."""
    series: dict[tuple[str, bool], dict[int, str]] = {}
    for name in names:
        if found := _OPTION_COLUMN.fullmatch(fold_key(name)):
            prefix, mark = found.groups()
            number = int(mark) if mark.isdigit() else ord(mark) - ord("a") + 1
            series.setdefault((prefix, mark.isdigit()), {})[number] = name
    return max((each for each in series.values() if min(each) <= 1), key=len, default={})


def _plain_options(definition: Definition, table: Table) -> tuple[str, ...]:
    series = _option_columns(table.columns)
    if len(series) < 2:
        return (name,) if (name := find_key(table.columns, *_OPTIONS)) else ()
    end = next(number for number in range(min(series), max(series) + 2) if number not in series)
    if end + 1 in series or end - min(series) < 2:
        advice = definition.advice("`columns: {options: [NAME, NAME]}`")
        raise InputError(table.path, f"the option column after {series[end - 1]!r} is missing; add it, or {advice}")
    return tuple(series[number] for number in range(min(series), end))
