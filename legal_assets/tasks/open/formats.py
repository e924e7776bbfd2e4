"""A row as the questions that it asks: from a plain table, from PRBench or from OAB-Bench."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError
from legal_assets.core.regexes import lazy_regex
from legal_assets.documents import file_names
from legal_assets.files.json_files import read_records
from legal_assets.files.keys import find_key, fold_key, lookup
from legal_assets.files.tables import Row
from legal_assets.files.workbooks import FORMULA_ERRORS
from legal_assets.tasks.custom.options import RowError
from legal_assets.tasks.custom.turns import Turn, conversation_of
from legal_assets.tasks.open.columns import UNANSWERABLE, Roles, is_plawbench

_PRBENCH_TURNS = 10
_NO_ANSWER = lazy_regex(r"[\[(<]?(?:no[ _]answer|unanswerable|keine antwort|无答案)[\])>]?\.?", re.IGNORECASE)
_TRUTH = dict.fromkeys(("yes", "y", "true", "1", "x", "ja", "wahr", "是"), True)
_TRUTH |= dict.fromkeys(("no", "n", "false", "0", "nein", "falsch", "否"), False)


@dataclass(frozen=True)
class Question:
    text: str
    reference: str = ""
    rubric: Any = ""
    context: str = ""
    turns: list[Turn] = field(default_factory=list)
    # True where the right reply is that the question cannot be answered.
    has_no_answer: bool = False
    attachments: list[str] = field(default_factory=list)
    authorities: str = ""
    instruction: str = ""
    weight: float = 1.0
    # True where a criterion can be met in part.
    partial_credit: bool = False
    id: str = ""
    cluster: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)


def plain_questions(roles: Roles, row: Row) -> Iterator[Question]:
    def text(column: str | None) -> str:
        return _text(row.cells[column], column) if column else ""

    def identifier(column: str | None) -> str:
        return re.sub(r"^(\d+)\.0$", r"\1", text(column))

    asked, turns = conversation_of(row.cells[roles.question], row.cells[roles.messages] if roles.messages else "")
    says_no_answer = bool(_NO_ANSWER.fullmatch(text(roles.reference)))
    used = {
        roles.question,
        roles.reference,
        roles.rubric,
        *roles.context,
        roles.attachments,
        roles.authorities,
        roles.id,
        roles.instruction,
        roles.messages,
        roles.answerable,
        roles.gold_passages,
        roles.gold_document,
    }
    yield Question(
        _text(asked, roles.question),
        "" if says_no_answer else text(roles.reference),
        row.cells[roles.rubric] if roles.rubric else "",
        "\n\n".join(filter(None, map(text, roles.context))),
        turns,
        says_no_answer or _is_marked_unanswerable(roles.answerable, text(roles.answerable)),
        file_names(row.cells[roles.attachments]) if roles.attachments else [],
        text(roles.authorities),
        instruction=text(roles.instruction),
        partial_credit=is_plawbench(list(row.cells)),
        id=identifier(roles.id),
        cluster=identifier(roles.cluster),
        metadata={fold_key(name): cell for name, cell in sorted(row.cells.items()) if name not in used and cell != ""},
    )


def prbench_questions(row: Row) -> Iterator[Question]:
    """The last prompt is asked, after the earlier turns as they are given."""
    turns = []
    for number in range(_PRBENCH_TURNS):
        if prompt := _text(lookup(row.cells, f"prompt_{number}", default=""), "prompt"):
            texts = _as_list(lookup(row.cells, f"reference_texts_{number}", default=""))
            turns.append(("user", "\n\n".join([*map(str, texts), prompt])))
            turns.append(("assistant", _text(lookup(row.cells, f"response_{number}", default=""), "response")))
    kept = ("field", "topic", "expert", "turns", "economic_pathway", "decision_type")
    yield Question(
        turns[-2][1] if turns else "",
        rubric=lookup(row.cells, "rubric"),
        turns=turns[:-2],
        id=lookup(row.cells, "task", default=""),
        metadata={name: value for name in kept if (value := lookup(row.cells, name))},
    )


def oab_questions(tables: Mapping[str, list[str]], row: Row) -> Iterator[Question]:
    """One question for each sub-question, which weighs as much as its points."""
    name, statement = lookup(row.cells, "question_id"), lookup(row.cells, "statement")
    turns, values = _as_list(lookup(row.cells, "turns")), _as_list(lookup(row.cells, "values"))
    if not 0 < len(turns) == len(values) == len(tables.get(name, ())):
        found = f"{len(turns)} turns, {len(values)} values and {len(tables.get(name, ()))} marking tables"
        raise RowError(f"{name} has {found}")
    if not all(re.fullmatch(r"\d+([.,]\d+)?", str(value)) and re.search("[1-9]", str(value)) for value in values):
        raise RowError(f"the values of {name} are not all numbers above 0")
    for number, (turn, value, table) in enumerate(zip(turns, values, tables[name], strict=True), 1):
        points = float(str(value).replace(",", "."))
        yield Question(
            turn or statement,
            # The tables are padded with spaces and dashes, which would be paid for as tokens.
            re.sub(r"([ -])\1{3,}", r"\1", table).strip(),
            context=statement if turn else "",
            instruction=lookup(row.cells, "system", default=""),
            weight=points,
            id=f"{name}-{number}",
            cluster=name,
            metadata={"category": lookup(row.cells, "category", default=""), "points": points},
        )


def oab_guidelines_file(questions: Path) -> Path:
    near = (path for pattern in ("*", "*/*") for path in sorted(questions.parent.glob(f"{pattern}.json*")))
    if found := next((path for path in near if "guidelines" in path.name.lower()), None):
        return found
    raise InputError(questions, "holds OAB-Bench questions, but guidelines.jsonl is not beside it or one folder below")


def oab_marking_tables(path: Path) -> dict[str, list[str]]:
    tables = {}
    for line, record in read_records(path):
        try:
            tables[str(record["question_id"])] = [str(turn) for turn in record["choices"][0]["turns"]]
        except (LookupError, TypeError) as error:
            raise InputError(path, "lacks question_id, or the marking tables under choices[0].turns", line) from error
    return tables


def _as_list(cell: Any) -> list[Any]:
    """A list stays one in JSON and Parquet, and becomes its JSON text in a CSV."""
    if isinstance(cell, str) and cell.startswith("["):
        try:
            return list(json.loads(cell))
        except ValueError:
            return [cell]
    return cell if isinstance(cell, list) else [cell] if cell else []


def _is_marked_unanswerable(column: str | None, mark: str) -> bool:
    if not (column and mark):
        return False
    if mark.lower() not in _TRUTH:
        raise RowError(f"{column!r} holds {mark[:40]!r}; write yes or no")
    return _TRUTH[mark.lower()] == bool(find_key([column], *UNANSWERABLE))


def _text(cell: Any, column: str) -> str:
    if isinstance(cell, list) and all(isinstance(each, str) for each in cell):
        return "\n".join(cell)
    if not isinstance(cell, str):
        raise RowError(f"{column!r} holds an object, not text")
    if cell in FORMULA_ERRORS:
        raise RowError(f"{column!r} holds the formula error {cell}; recalculate the workbook and save it")
    return cell
