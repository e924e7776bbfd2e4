"""`nbest_predictions_.json`: for each id, a list of texts with their probabilities."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.records import Form, Request, Response
from legal_assets.documents.review_tables import contract_key
from legal_assets.files.candidate import Candidate
from legal_assets.files.json_files import read_json
from legal_assets.files.keys import lookup
from legal_assets.models.openai.completion import storable
from legal_assets.models.own.layouts import ItemIds, Layout
from legal_assets.models.own.replies import some_of

# The texts above this probability are the answer that the outcomes and `score` are counted from.
ANSWERED_ABOVE = 0.5
_KEY = "nbest"


def ranked_texts(response: Response) -> list[tuple[str, float]] | None:
    """Each text with its probability, or None for a reply that gives no probabilities."""
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        return _checked(json.loads(response.output)[_KEY])
    return None


def _checked(predictions: Any) -> list[tuple[str, float]]:
    if not (isinstance(predictions, list) and all(isinstance(each, dict) for each in predictions)):
        raise ValueError("is not a list of objects with `text` and `probability`")
    pairs = [(lookup(each, "text"), lookup(each, "probability")) for each in predictions]
    for text, probability in pairs:
        if not isinstance(text, str):
            raise ValueError("has a prediction with no `text`")
        if type(probability) not in (int, float) or not 0 <= probability <= 1:
            raise ValueError(f"has the `probability` {probability!r}, where a number from 0 to 1 is needed")
    return pairs


def _plain_id(item_id: str) -> tuple[str, str]:
    """The two layouts spell titles and categories with other punctuation and letter case."""
    title, _, category = item_id.rpartition("__")
    return contract_key(title.replace("/", " ")), re.sub(r"[\W_]", "", category.casefold())


class NBestPredictions(Layout):
    forms = frozenset({Form.FIELDS})

    def __init__(self, path: Path, by_id: Mapping[str, Any]) -> None:
        self._path, self._by_id = path, by_id
        self._spellings = {_plain_id(item_id): item_id for item_id in by_id}

    @classmethod
    def read(cls, path: Path) -> Self | None:
        candidate = Candidate(path)
        if not (candidate.opens_object and re.search(rb'^[^{\[]*\{\s*"[^"]*__', candidate.head.replace(b"\0", b""))):
            return None
        by_id = read_json(path)
        if all(isinstance(each, str) for each in by_id.values()):
            raise InputError(path, "has one text for each id and no probabilities; give nbest_predictions_.json")
        return cls(path, by_id)

    def cache_key(self, request: Request) -> object:
        return request.item_id

    def lacks(self, item_id: str) -> bool:
        return self._spelled(item_id) is None

    def respond(self, request: Request) -> Response:
        if (item_id := self._spelled(request.item_id)) is None:
            return Response.failure(f"{self._path.name} has no predictions for {request.item_id}")
        try:
            pairs = _checked(self._by_id[item_id])
        except ValueError as error:
            return Response.failure(f"{self._path.name}: {item_id} {error}")
        answer = [text for text, probability in dict(pairs).items() if text and probability > ANSWERED_ABOVE]
        ranked = [{"text": text, "probability": probability} for text, probability in pairs]
        return Response(storable(json.dumps({"answer": answer, _KEY: ranked}, ensure_ascii=False)))

    def review(self, item_ids: Callable[[], ItemIds]) -> list[Problem]:
        known = {_plain_id(item_id) for ids in item_ids().values() for item_id in ids}
        unknown = [item_id for item_id in self._by_id if _plain_id(item_id) not in known]
        cause = f"ids that the data lacks: {some_of(unknown, 3)}"
        return [Problem(str(self._path), cause, warning=True)] if unknown else []

    def _spelled(self, item_id: str) -> str | None:
        return item_id if item_id in self._by_id else self._spellings.get(_plain_id(item_id))
