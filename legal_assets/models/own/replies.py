"""What a user's system is given, and what it returns as a response."""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import date
from numbers import Number
from typing import Any

from legal_assets.core.records import Form, Request, Response
from legal_assets.core.sources import read_sources
from legal_assets.documents.review_tables import texts_in
from legal_assets.files.keys import respell
from legal_assets.models.openai.completion import storable
from legal_assets.models.openai.replies import written_reply

ITEM_KEYS = ("id", "question", "options", "messages", "documents", "columns")
# In a request's `extra`, the cell of a review table that it asks for: its `document`, `field`, `type` and `date_order`.
CELL = "cell"
_MISSPELT = {"source": "sources", "cost": "cost_usd"}


def item_of(request: Request) -> dict[str, Any]:
    """`messages` is the whole conversation, which ends with the question. Only a choice has `options`."""
    question = request.question or request.prompt.text
    is_choice = request.form in (Form.CHOICE, Form.MULTI)
    return {
        "id": request.item_id,
        "question": question,
        **({"options": dict(zip(request.labels, request.options, strict=False))} if is_choice else {}),
        "messages": [*map(asdict, request.messages), {"role": "user", "content": question}],
        "documents": [{"name": each.name, "text": each.text} for each in request.documents],
        "columns": dict(request.columns),
    }


def own_reply(value: object, request: Request, cost_usd: float | None = 0.0) -> Response:
    """From a text, or a dict of `answer`, `sources` and `cost_usd`. The cost holds where the dict gives none."""
    given = respell(value, ("answer", "sources", "cost_usd")) if isinstance(value, Mapping) else {"answer": value}
    try:
        if given.get("cost_usd") is not None:
            cost_usd = _dollars(given["cost_usd"])
        for wrong, right in _MISSPELT.items():
            if wrong in given and right not in given:
                raise ValueError(f"its reply has the key `{wrong}`, which must be `{right}`")
        response = _answer_and_sources(given, request)
    except ValueError as error:
        response = Response.failure(storable(str(error)))
    return replace(response, cost_usd=cost_usd)


def _answer_and_sources(given: Mapping[str, Any], request: Request) -> Response:
    answer, sources = given.get("answer"), None if given.get("sources") is None else read_sources(given["sources"])
    if request.form is Form.SOURCES:
        if sources is None:
            raise ValueError(
                "its reply has no `sources`, which a retrieval task scores. A function returns "
                '{"sources": [...]}, an endpoint needs `sources_path`, and a table needs a cell in `sources`, '
                "with [] where nothing was found"
            )
        if answer in (None, ""):
            return Response("", sources=sources)
    if "answer" not in given:
        raise ValueError(f"its reply has no `answer`, only {', '.join(map(str, given)) or 'an empty dict'}")
    if request.form is Form.FIELDS:
        answer = _cell_text(answer)
        if passages := texts_in(given.get("passage")):
            sources = read_sources([{"document": request.extra[CELL]["document"], "text": each} for each in passages])
    # A number or a truth value stands for its text, since either can be a label.
    if not isinstance(answer, str | Number):
        kind = "nothing" if answer is None else f"a {type(answer).__name__}"
        raise ValueError(f"it gave {kind} where the reply's text is needed: {answer!r:.200}")
    return replace(written_reply(storable(str(answer)), request), sources=sources)


def _cell_text(answer: object) -> object:
    """None says that the contract has no such value. A cell can also be a list or a date."""
    if isinstance(answer, list | tuple):
        return json.dumps(list(answer), ensure_ascii=False, default=str)
    return "" if answer is None else answer.isoformat() if isinstance(answer, date) else answer


def _dollars(given: object) -> float:
    with suppress(ValueError):
        if 0 <= (dollars := float(str(given))) < math.inf:
            return dollars
    raise ValueError(f"`cost_usd` must be a number of US dollars from 0, not {given!r:.80}")


def some_of(names: Sequence[str], shown: int = 10) -> str:
    return ", ".join(names[:shown]) + (f" and {len(names) - shown} more" if len(names) > shown else "")
