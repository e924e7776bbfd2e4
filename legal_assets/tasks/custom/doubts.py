"""Warnings about columns that no prompt shows, though the questions may need them."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.regexes import lazy_regex
from legal_assets.documents import Attachments, file_names, names_files
from legal_assets.files.keys import find_key, fold_key
from legal_assets.files.tables import Table
from legal_assets.scoring.judging.rubrics import RUBRIC_COLUMNS
from legal_assets.tasks.base import ItemSet
from legal_assets.tasks.custom.clusters import NAMES_A_DOCUMENT
from legal_assets.tasks.custom.columns import ATTACHMENTS, is_meant_to_be_shown
from legal_assets.tasks.custom.conflicts import CONFLICTING_ANSWERS
from legal_assets.tasks.custom.definition import Definition, listed
from legal_assets.tasks.custom.prose import holds_prose
from legal_assets.tasks.custom.rows import Entries, Entry

# Words in the names of columns that comment on a question, and are not needed to answer it.
_COMMENTARY = lazy_regex(
    r"explan|rationale|reason|solution|feedback|analysis|justif|hint|comment|remark|(?:^|_)notes?$|source|citation"
    r"|reference|title|topic|subject|course|categor|answer|output|ideal|canary|^other$|^meta"
    r"|erklärung|erläuterung|begründung|lösung|anmerkung|quelle|解析|解释|备注|来源|出处"
)


def report_unshown(
    definition: Definition,
    found: Entries | ItemSet,
    table: Table,
    shown: Collection[str | None],
    otherwise_used: Collection[str | None],
    context: Sequence[str],
) -> None:
    """`context` names the columns that the advice must keep under that key."""
    known = [name for name in (*shown, *otherwise_used) if name]
    # A judge reads the rubric.
    settled = [*known, *RUBRIC_COLUMNS, *listed(definition.settings.columns.ignore)]
    for column in (name for name in table.columns if not find_key([name], *settled)):
        is_meant = is_meant_to_be_shown(column) and any(
            row.cells[column] not in ("", *(row.cells[name] for name in shown if name)) for row in table.rows
        )
        if not definition.settings.prompt and _names_files_at_hand(table, column):
            ignore = definition.column_advice(ignore=[*listed(definition.settings.columns.ignore), column])
            cause = (
                f"no prompt shows the files that {column!r} names, so results are not complete. To ask open questions "
                f"on them, {definition.column_advice(attachments=column)}. If the model is not to see them, {ignore}"
            )
            found.problems.append(Problem(str(table.path), cause, warning=True))
            found.in_doubt = True
        elif is_meant or holds_prose(table, column, known):
            advice = _choice(definition, found, column, context)
            found.problems.append(Problem(str(table.path), f"no prompt shows the text in {column!r}{advice}", True))


def _names_files_at_hand(table: Table, column: str) -> bool:
    cells = [row.cells[column] for row in table.rows]
    if find_key([column], *ATTACHMENTS, *NAMES_A_DOCUMENT, "documents", "files") and names_files(cells):
        with suppress(InputError):
            return (
                Attachments(table.path.parent).find(next(name for cell in cells for name in file_names(cell))).exists()
            )
    return False


def report_conflicts(definition: Definition, entries: Entries, conflicts: Sequence[Sequence[Entry]]) -> None:
    if not definition.is_legalbench and (column := _telling_column(definition, conflicts)):
        advice = _choice(definition, entries, column, entries.context_columns)
        cause = f"rows with one question have other answers where {column!r} differs, but no prompt shows it{advice}"
        entries.problems.append(Problem(conflicts[0][0].item.source, cause, warning=True))
    for group in conflicts:
        rows = " and ".join(f"{entry.place} ({entry.item.answer[:40]!r})" for entry in group[:5])
        cause = f"{rows} give one question different answers (flag {CONFLICTING_ANSWERS})"
        entries.problems.append(Problem(group[0].item.source, cause, warning=True))


def _choice(definition: Definition, found: Entries | ItemSet, column: str, context: Sequence[str]) -> str:
    """The two settings that settle it. Until then the result is in doubt, unless the user wrote the prompt."""
    ignore = definition.column_advice(ignore=[*listed(definition.settings.columns.ignore), column])
    if definition.settings.prompt:
        return f". To show it, add {{{{{column}}}}} to `prompt`. If the model is not to see it, {ignore}"
    in_doubt = not _COMMENTARY.search(fold_key(column))
    found.in_doubt |= in_doubt
    effect = ", so results are not complete" if in_doubt else ""
    show = definition.column_advice(context=[*context, column])
    return f"{effect}. To show it, {show}. If the model is not to see it, {ignore}"


def _telling_column(definition: Definition, conflicts: Sequence[Sequence[Entry]]) -> str | None:
    """A column that tells the rows of every conflict apart, by values that recur as a jurisdiction's do."""
    for column in dict.fromkeys(name for group in conflicts for entry in group for name in entry.item.metadata):
        values = [[str(entry.item.metadata.get(column)) for entry in group] for group in conflicts]
        recurs = 2 * len({value for each in values for value in each}) <= sum(map(len, values))
        is_settled = column == "sheet" or find_key(listed(definition.settings.columns.ignore), column)
        if recurs and not is_settled and all(len(set(each)) == len(each) for each in values):
            return column
    return None
