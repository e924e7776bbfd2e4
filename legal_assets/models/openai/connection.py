"""Posting JSON to one server, and deciding whether a fault is worth another try."""

import json
import random
import threading
import time
from dataclasses import dataclass, replace
from typing import Any

import httpx

from legal_assets.files import limits
from legal_assets.files.json_files import is_too_deep
from legal_assets.models.openai.completion import storable
from legal_assets.models.openai.endpoint import Endpoint
from legal_assets.models.openai.faults import Fault
from legal_assets.models.openai.settings import TransportSettings

MAX_REPLY_BYTES = 64 * 2**20
FIRST_WAIT_SECONDS = 0.25
_MOST_DOUBLINGS = 4
# For a rate limit that names no wait. Eight retries then outlast a limit for the minute.
_RATE_LIMIT_WAIT_FACTOR = 8
_LONGEST_RETRY_AFTER_SECONDS = 600.0
_CONNECT_SECONDS = 10.0
# A server that has never replied is more likely a wrong address than a busy one.
_RETRIES_BEFORE_FIRST_REPLY = 3
# After so many requests in a row have used up their retries, the rest get one try each until one succeeds.
_FAILURES_THAT_MEAN_DOWN = 8
_LONGEST_MESSAGE = 400
# Enough of an error's text to tell its cause.
_READ_OF_ERROR = 10_000


@dataclass(frozen=True, slots=True)
class Reply:
    """A successful reply. `body` is its JSON value, or its text where it is not JSON."""

    body: Any
    is_json: bool


class _OverLimitError(Exception):
    pass


class _RedirectedError(Exception):
    pass


class Connection:
    """Shared by all threads of one call of `answer`."""

    def __init__(self, endpoint: Endpoint, settings: TransportSettings) -> None:
        self.endpoint, self._settings = endpoint, settings
        self._tls = httpx.create_ssl_context()
        self._clients: dict[int, httpx.Client] = {}
        self.stopped = threading.Event()
        self._lock = threading.Lock()
        self._has_replied = False
        self._failures_in_a_row = self._successes = 0
        # For the request of each thread: the successes at its last fault, and the retries that do not count.
        self._current = threading.local()
        # Set once no further request can succeed in this run.
        self._halted_by: str | None = None

    @property
    def _client(self) -> httpx.Client:
        """One for each thread. A shared pool can close a connection as idle just as another thread starts to use it."""
        if (thread := threading.get_ident()) not in self._clients:
            self._clients[thread] = httpx.Client(
                headers={"Accept": "application/json", "Content-Type": "application/json", **self.endpoint.headers},
                timeout=httpx.Timeout(self._settings.timeout, connect=min(self._settings.timeout, _CONNECT_SECONDS)),
                verify=self._tls,
                follow_redirects=True,
                event_hooks={"request": [self._stay_on_the_server]},
            )
        return self._clients[thread]

    def _stay_on_the_server(self, request: httpx.Request) -> None:
        """A redirect would carry the prompt, and a key in any header but Authorization, to wherever it points."""
        given, target = httpx.URL(self.endpoint.url), request.url
        if (target.host, target.port) != (given.host, given.port) or target.scheme not in (given.scheme, "https"):
            raise _RedirectedError(f"{target.scheme}://{target.netloc.decode()}")

    def close(self) -> None:
        self.stopped.set()
        for client in list(self._clients.values()):
            client.close()

    @property
    def obstacle(self) -> str | None:
        """Why no further request may be sent, if that is so."""
        return self._halted_by or ("the run was stopped" if self.stopped.is_set() else None)

    def post(self, body: object) -> Reply | Fault:
        content = storable(json.dumps(body, ensure_ascii=False)).encode()
        try:
            with self._client.stream("POST", self.endpoint.url, content=content) as response:
                self._has_replied = True
                reply = _parsed(self._read(response))
        except _OverLimitError as error:
            return Fault(response.status_code, str(error), may_be_billed=True, lasting=True)
        except _RedirectedError as target:
            cause = f"{self.endpoint.shown} redirects to {target}. If you trust that server, give its address"
            return Fault(None, cause, lasting=True)
        except httpx.RequestError as error:
            sent = not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
            if isinstance(error, httpx.TimeoutException):
                return Fault(None, f"no reply in time from {self.endpoint.shown}", may_be_billed=sent)
            return Fault(None, f"no reply from {self.endpoint.shown}: {error}", may_be_billed=sent)
        if response.is_success:
            return reply
        fault = Fault.from_reply(response.status_code, reply.body, response.headers)
        return replace(fault, message=fault.message[:_READ_OF_ERROR])

    def _read(self, response: httpx.Response) -> bytearray:
        content, deadline = bytearray(), time.monotonic() + self._settings.timeout
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > MAX_REPLY_BYTES:
                raise _OverLimitError(f"the reply is larger than the limit of {limits.in_megabytes(MAX_REPLY_BYTES)}")
            # Some servers send blanks to keep a connection open, so the timeout of a single read never ends it.
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("")
        return content

    def note_success(self) -> None:
        with self._lock:
            self._failures_in_a_row = 0
            self._successes += 1

    def waited_to_retry(self, fault: Fault, retries: int) -> bool:
        if fault.is_out_of_credit:
            self._halted_by = self.describe(fault)
        elif fault.may_pass and (fault.retry_after or 0) > _LONGEST_RETRY_AFTER_SECONDS:
            self._halted_by = f"the server asks for a wait of {fault.retry_after:.0f} s: {self.describe(fault)}"
        if self._halted_by or not fault.may_pass:
            return False
        if self._counted(fault, retries) >= self._retries_for(fault):
            with self._lock:
                self._failures_in_a_row += 1
            return False
        # The random part keeps requests that failed together from returning together.
        backoff = FIRST_WAIT_SECONDS * 2 ** min(retries, _MOST_DOUBLINGS) * random.uniform(0.5, 1)
        if fault.is_rate_limit and fault.retry_after is None:
            backoff *= _RATE_LIMIT_WAIT_FACTOR
        self.stopped.wait(max(backoff, fault.retry_after or 0))
        return True

    def _counted(self, fault: Fault, retries: int) -> int:
        """While a rate limit lets other requests through, this one is only waiting for its turn."""
        current = self._current
        if not retries or (fault.is_rate_limit and current.successes != self._successes):
            current.uncounted = retries
        current.successes = self._successes
        return retries - int(current.uncounted)

    def _retries_for(self, fault: Fault) -> int:
        if not fault.is_rate_limit and self._failures_in_a_row >= _FAILURES_THAT_MEAN_DOWN:
            return 0
        return self._settings.retries if self._has_replied else min(self._settings.retries, _RETRIES_BEFORE_FIRST_REPLY)

    def describe(self, fault: Fault) -> str:
        return storable(" ".join(self.endpoint.without_secrets(str(fault)).split())[:_LONGEST_MESSAGE])


def _parsed(content: bytearray) -> Reply:
    too_deep = _OverLimitError(f"the reply is nested deeper than the limit of {limits.MAX_NESTING} levels")
    try:
        body = json.loads(content)
    except RecursionError:
        raise too_deep from None
    except ValueError:
        return Reply(content.decode(errors="replace"), is_json=False)
    if is_too_deep(body):
        raise too_deep
    return Reply(body, is_json=True)
