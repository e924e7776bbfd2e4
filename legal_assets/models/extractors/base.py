"""What all extractors share."""

import hashlib
import time
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic_core import to_json

from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Form, Request, Response, Status
from legal_assets.models.base import Backend
from legal_assets.scoring.spans.offsets import offset_fault
from legal_assets.scoring.spans.records import parse_annotation


def cause_of(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".encode(errors="replace").decode()


class Extractor(Backend):
    forms = frozenset({Form.SPANS})
    load_seconds = 0.0

    @abstractmethod
    def load(self) -> None:
        """Get ready, so that no document's time includes that. It is called again for each batch."""

    @abstractmethod
    def extract(self, request: Request) -> Any:
        """The extractor's own result for one document."""

    def as_record(self, result: Any, request: Request) -> Mapping[str, Any]:
        """That result in the shape of an annotation line."""
        return dict(result)

    def cache_key(self, request: Request) -> object:
        return hashlib.sha256(request.question.encode()).hexdigest(), request.extra["format"]

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        started = time.perf_counter()
        self.load()
        self.load_seconds += time.perf_counter() - started
        return enumerate(map(self.respond, requests))

    def respond(self, request: Request) -> Response:
        started = time.perf_counter()
        try:
            result = self.extract(request)
            seconds = time.perf_counter() - started
            record = self.as_record(result, request)
            citations = parse_annotation(record).citations
            output = to_json(record, fallback=str).decode()
        except ConfigError:
            raise
        except (Exception, SystemExit) as error:  # This runs other people's code, and the next document goes on.
            return Response("", Status.FAILED, seconds=time.perf_counter() - started, error=cause_of(error))
        return Response(
            output, seconds=seconds, error=offset_fault(request.question, citations), detail={"offsets": True}
        )
