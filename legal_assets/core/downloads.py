"""A polite HTTP client, and the record of a download."""

import time
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

import httpx

from legal_assets.core.atomic import replacing
from legal_assets.core.errors import InputError, LegalAssetsError, Problem

_TRIES = 4
_LONGEST_WAIT_SECONDS = 120
_TIMEOUT_SECONDS = 60


class Unreachable(LegalAssetsError):
    """The server is down or wants no more requests, so asking for the next file would not help."""


@dataclass
class _TryLater(Exception):
    cause: str
    # How long the server asked us to wait.
    seconds: int = 0


@dataclass
class Download:
    saved: int = 0
    already_there: int = 0
    problems: list[Problem] = field(default_factory=list)

    def save(self, path: Path, content: bytes) -> None:
        """A file appears whole or not at all, so one that exists never has to be fetched again."""
        with replacing(path) as scratch:
            scratch.write_bytes(content)
        self.saved += 1


class Downloadable(Protocol):
    """Something that `legal-assets fetch` can download."""

    @property
    def terms(self) -> str: ...

    @property
    def next_command(self) -> str: ...

    def fetch(
        self, client: "PoliteClient", mirror: str | None, folder: Path, term: int | None, docket: str | None
    ) -> Download: ...


class PoliteClient(httpx.Client):
    """One request at a time, with a pause between them, and longer ones when the server asks for that."""

    def __init__(self, pause_seconds: float) -> None:
        agent = f"legal-assets/{version('legal-assets')} (research benchmark)"
        super().__init__(headers={"User-Agent": agent}, timeout=_TIMEOUT_SECONDS, follow_redirects=True)
        self._pause = pause_seconds
        self._not_before = 0.0

    def content(self, url: str) -> bytes:
        from tenacity import Retrying, retry_if_exception_type

        retrying = Retrying(
            retry=retry_if_exception_type(_TryLater),
            wait=self._wait,
            stop=lambda state: state.attempt_number >= _TRIES or state.upcoming_sleep > _LONGEST_WAIT_SECONDS,
            reraise=True,
        )
        try:
            return retrying(self._once, url)
        except _TryLater as error:
            raise Unreachable(f"{url}: {error.cause}. Run the command again later to resume.") from error

    def _wait(self, state: Any) -> float:
        return float(max(self._pause * 2**state.attempt_number, state.outcome.exception().seconds))

    def _once(self, url: str) -> bytes:
        time.sleep(max(0.0, self._not_before - time.monotonic()))
        try:
            reply = self.get(url)
        except httpx.RequestError as error:
            raise _TryLater(str(error) or type(error).__name__) from error
        self._not_before = time.monotonic() + self._pause
        if reply.is_success:
            return reply.content
        cause = f"the server answered {reply.status_code} {reply.reason_phrase}"
        if reply.status_code != httpx.codes.TOO_MANY_REQUESTS and not reply.is_server_error:
            raise InputError(url, cause)
        asked = reply.headers.get("Retry-After", "")
        raise _TryLater(cause, int(asked) if asked.isdigit() else 0)

    def document(self, url: str) -> tuple[Any, bytes]:
        """A JSON reply, parsed and as it came."""
        content = self.content(url)
        try:
            return httpx.Response(200, content=content).json(), content
        except ValueError as error:
            raise InputError(url, "the reply is not JSON") from error
