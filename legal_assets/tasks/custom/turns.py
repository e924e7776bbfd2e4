"""A cell that holds a conversation: a list of `role` and `content`, or that list as JSON."""

import ast
import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from legal_assets.core.records import Message, Request
from legal_assets.files.keys import find_key, lookup
from legal_assets.files.tables import Table
from legal_assets.tasks.custom.options import RowError

MESSAGES = "messages"
# A role and its text.
Turn = tuple[str, str]

_ROLES = {"user": "user", "human": "user", "system": "system", "developer": "system"}
_ROLES |= dict.fromkeys(("assistant", "ai", "gpt", "model", "bot"), "assistant")


def is_conversation(cell: Any) -> bool:
    if isinstance(cell, list):
        return any(isinstance(each, dict) for each in cell)
    return isinstance(cell, str) and bool(re.match(r"""\[\s*\{\s*["'](?:role|content|from|value)["']""", cell))


def messages_column(table: Table, names: Sequence[str]) -> str | None:
    column = find_key(names, MESSAGES)
    return column if column and any(is_conversation(row.cells[column]) for row in table.rows) else None


def conversation_of(asked: Any, earlier: Any = "") -> tuple[Any, list[Turn]]:
    """The question and the turns before it, from a row's question and its cell of messages."""
    turns = _turns(asked if is_conversation(asked) else earlier)
    if turns and (is_conversation(asked) or asked in ("", turns[-1][1])):
        role, asked = turns.pop()
        if role != "user":
            raise RowError("its conversation does not end with a turn of the user, so there is nothing to answer")
    return asked, turns


def as_text(turns: Iterable[Sequence[str]]) -> str:
    return "\n\n".join(f"{role.capitalize()}: {text}" for role, text in turns)


def with_turns(request: Request, turns: Sequence[Sequence[str]]) -> Request:
    system = "\n\n".join(text for role, text in turns if role == "system")
    messages = tuple(Message(role, text) for role, text in turns if role != "system")
    return replace(request, system=system, messages=messages) if turns else request


def _turns(cell: Any) -> list[Turn]:
    # pandas writes a list into a CSV cell as Python shows it.
    for decode in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, RecursionError, TypeError):
            cell = decode(cell) if isinstance(cell, str) else cell
    if cell and not (isinstance(cell, list) and all(isinstance(each, dict) for each in cell)):
        raise RowError("its conversation is not a JSON list of `role` and `content`")
    return list(map(_turn, cell))


def _turn(record: dict[str, Any]) -> Turn:
    role, content = str(lookup(record, "role", "from")), lookup(record, "content", "value")
    if role.lower() not in _ROLES:
        raise RowError(f"its conversation has the role {role!r}, which is not user, assistant or system")
    parts = content if isinstance(content, list) else [content]
    texts = [part.get("text") if isinstance(part, dict) else part for part in parts]
    if not all(isinstance(text, str) for text in texts):
        raise RowError("its conversation has a turn whose `content` is not text")
    return _ROLES[role.lower()], "\n".join(map(str, texts))
