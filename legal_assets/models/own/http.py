"""`http:NAME`: any endpoint that takes JSON."""

import itertools
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from pydantic import JsonValue

from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.progress import progress
from legal_assets.core.records import Form, Request, Response
from legal_assets.files.keys import find_key, lookup
from legal_assets.models.base import Backend, Identity, ModelSpec, hosts_of, parse_settings, refuse_option_text
from legal_assets.models.conversation import plain_text
from legal_assets.models.meter import Bill
from legal_assets.models.openai.connection import Connection, Reply
from legal_assets.models.openai.dispatch import as_they_finish
from legal_assets.models.openai.endpoint import Endpoint, read_key
from legal_assets.models.openai.faults import Fault
from legal_assets.models.own.addresses import HIDDEN, VARIABLE, without_query_values
from legal_assets.models.own.http_settings import COLUMN, HttpSettings, filled, placeholders, steps_of, value_at
from legal_assets.models.own.replies import item_of, own_reply


class JsonEndpoint(Backend):
    forms = frozenset(Form)
    takes = frozenset({"item", "messages"})
    uses_meter = True

    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        if not spec.settings:
            raise ConfigError(
                f"The model {spec.name} needs an entry in models.yaml with `model: http:{spec.target or 'NAME'}` "
                "and the settings url, body and reply_path."
            )
        self.settings = parse_settings(HttpSettings, spec)
        self.paid = self.settings.paid or self.settings.cost_path is not None
        self.is_versioned = self.settings.revision is not None
        self._placeholders = placeholders(self.settings.body)

    def identity(self) -> Identity:
        settings, url = self.settings, without_query_values(self.settings.url)
        revision = self.spec.target if settings.revision is None else f"{self.spec.target}@{settings.revision}"
        paths = {name: getattr(settings, name) for name in ("reply_path", "sources_path", "cost_path")}
        steps = {name: steps_of(path) for name, path in paths.items() if path is not None}
        # A value in the query may choose an index or a model.
        query = {} if url == settings.url else {"query_hash": fingerprint(settings.url)[:8]}
        return Identity("http", revision, {"url": url, "body": settings.body, **steps, **query})

    def destination(self) -> str:
        return hosts_of(self.settings.url)

    def cache_key(self, request: Request) -> object:
        values = self._values(request)
        values.pop("prompt", None)
        return plain_text(request), request.stop, *([values] if values else [])

    def _values(self, request: Request) -> dict[str, Any]:
        known = {"prompt": plain_text(request), "options": {}, **item_of(request)}
        return {
            name: known[name] if name in known else lookup(request.columns, name.removeprefix(COLUMN), default="")
            for name in self._placeholders
        }

    def check(self, requests: Sequence[Request]) -> None:
        refuse_option_text(self.spec, requests)
        columns = {name for request in requests for name in request.columns}
        for name in self._placeholders:
            if requests and name.startswith(COLUMN) and not find_key(columns, name.removeprefix(COLUMN)):
                raise ConfigError(
                    f"The body of {self.spec.name}: {unknown_name('column', name[len(COLUMN) :], columns)}"
                )

    def output_budget(self, request: Request) -> int:
        return request.max_tokens

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        self.check(requests)
        with (
            closing(Connection(self._endpoint(), self.settings)) as connection,
            progress(self.spec.name, len(requests), "requests") as advance,
        ):
            for answered in as_they_finish(
                lambda index: self._ask(connection, requests[index]),
                range(len(requests)),
                self.settings.concurrency,
                connection.stopped,
            ):
                advance(1)
                yield answered

    def _endpoint(self) -> Endpoint:
        if HIDDEN in self.settings.url:
            raise ConfigError(f"The model {self.spec.name} needs its entry in models.yaml, as its query is not stored.")
        url = VARIABLE.sub(lambda found: quote(self._key(found[1]), safe=""), self.settings.url)
        if self.settings.api_key_env is None:
            return Endpoint(url, "", {})
        key, header = self._key(self.settings.api_key_env), self.settings.api_key_header
        return Endpoint(url, key, {header: key} if header else {"Authorization": f"Bearer {key}"})

    def _key(self, variable: str) -> str:
        if not (key := read_key(variable)):
            raise ConfigError(f"The model {self.spec.name} needs a key in {variable}.")
        return key

    def _ask(self, connection: Connection, request: Request) -> Response:
        for retries in itertools.count():
            if connection.obstacle:
                break
            reply = self._send(connection, request)
            if isinstance(reply, Response):
                connection.note_success()
                return reply
            if reply.status in (401, 405):
                advice = "api_key_env" if reply.status == 401 else "url, which must take a POST"
                raise ConfigError(f"{connection.endpoint.shown} gave {connection.describe(reply)}. Check {advice}.")
            if not connection.waited_to_retry(reply, retries):
                return Response.failure(connection.describe(reply))
        return Response.failure(str(connection.obstacle))

    def _send(self, connection: Connection, request: Request) -> Response | Fault:
        if not self.paid:
            return self._post(connection, request)
        with self.meter.sending(None) as pay:
            reply = self._post(connection, request)
            if isinstance(reply, Fault):
                pay(Bill(cost_usd=None, error=connection.describe(reply)))
            else:
                pay(Bill(cost_usd=reply.cost_usd))
        return reply

    def _post(self, connection: Connection, request: Request) -> Response | Fault:
        started = time.perf_counter()
        reply = connection.post(filled(self.settings.body, self._values(request)))
        if not isinstance(reply, Reply):
            return reply
        try:
            response = own_reply(self._parts(reply.body, request), request, self.price(0, 0))
        except LookupError as error:
            response = replace(Response.failure(str(error)), cost_usd=self.price(0, 0))
        cause = response.error and connection.describe(Fault(None, response.error))
        return replace(response, seconds=time.perf_counter() - started, error=cause)

    def _parts(self, body: JsonValue, request: Request) -> dict[str, Any]:
        """With no path at all, a reply is read like the result of a function."""
        settings, steps = self.settings, steps_of(self.settings.reply_path)
        parts: dict[str, Any] = dict(body) if isinstance(body, dict) and not steps else {}
        if settings.sources_path is not None:
            parts["sources"] = value_at(body, steps_of(settings.sources_path), "sources_path")
        if settings.cost_path is not None:
            parts["cost_usd"] = None
            with suppress(LookupError):  # The answer is paid for and good. Its cost is stored as unknown.
                parts["cost_usd"] = value_at(body, steps_of(settings.cost_path), "cost_path")
        try:
            if "answer" not in parts:
                parts["answer"] = value_at(body, steps, "reply_path")
            # A cell of a review table may be null or a list.
            if isinstance(parts["answer"], dict if request.form is Form.FIELDS else dict | list | None):
                raise LookupError(f"reply_path must lead to text, not to {parts['answer']!r}")
        except LookupError:
            if request.form is not Form.SOURCES:
                raise
            parts["answer"] = None
        return parts
