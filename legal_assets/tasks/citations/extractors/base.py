"""What all extractors share."""

import hashlib
import time
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from pydantic_core import to_json

from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Form, Request, Response, Status
from legal_assets.models.base import Backend
from legal_assets.models.own.user_code import cause_of
from legal_assets.tasks.citations.spans.offsets import offset_fault
from legal_assets.tasks.citations.spans.records import parse_annotation


def document_key(request: Request) -> object:
    return hashlib.sha256(request.question.encode()).hexdigest(), request.extra["format"]


def span_response(
    request: Request, extract: Callable[[], Any], as_record: Callable[[Any], Mapping[str, Any]] = dict
) -> Response:
    """Only `extract` is timed. `as_record` gives its result the shape of an annotation line."""
    started = time.perf_counter()
    try:
        result = extract()
        seconds = time.perf_counter() - started
        record = as_record(result)
        citations = parse_annotation(record).citations
        output = to_json(record, fallback=str).decode()
    except ConfigError:
        raise
    except (Exception, SystemExit) as error:  # This runs other people's code, and the next document goes on.
        return Response("", Status.FAILED, seconds=time.perf_counter() - started, error=cause_of(error))
    return Response(output, seconds=seconds, error=offset_fault(request.question, citations), detail={"offsets": True})


class Extractor(Backend):
    forms = frozenset({Form.SPANS})
    load_seconds = 0.0

    @abstractmethod
    def load(self) -> None:
        """Get ready, so that no document's time includes that. It is called again for each batch."""

    @abstractmethod
    def extract(self, request: Request) -> Any:
        """The extractor's own result for one document."""

    def as_record(self, result: Any) -> Mapping[str, Any]:
        """That result in the shape of an annotation line."""
        return dict(result)

    def cache_key(self, request: Request) -> object:
        return document_key(request)

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        started = time.perf_counter()
        self.load()
        self.load_seconds += time.perf_counter() - started
        return enumerate(map(self.respond, requests))

    def respond(self, request: Request) -> Response:
        return span_response(request, lambda: self.extract(request), self.as_record)
