"""`http:NAME`: any endpoint that takes JSON."""

import itertools
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.progress import progress
from legal_assets.core.records import Request, Response
from legal_assets.models.base import Backend, Identity, ModelSpec, parse_settings, refuse_option_text
from legal_assets.models.meter import Bill
from legal_assets.models.openai.connection import Connection, Reply
from legal_assets.models.openai.dispatch import as_they_finish
from legal_assets.models.openai.endpoint import Endpoint, read_key
from legal_assets.models.openai.faults import Fault
from legal_assets.models.own.http_settings import HttpSettings, filled, value_at
from legal_assets.models.own.replies import own_reply
from legal_assets.store.response_cache import ResponseCache


class JsonEndpoint(Backend):
    uses_meter = True

    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        if not spec.settings:
            raise ConfigError(
                f"The model {spec.name} needs an entry in models.yaml with `model: http:{spec.target or 'NAME'}` "
                "and the settings url, body and reply_path."
            )
        self.settings = parse_settings(HttpSettings, spec)
        self.paid = self.settings.paid

    def identity(self) -> Identity:
        settings = self.settings
        revision = self.spec.target if settings.revision is None else f"{self.spec.target}@{settings.revision}"
        return Identity("http", revision, {"url": settings.url, "body": settings.body, "reply_path": settings.steps})

    def cache_key(self, request: Request) -> object:
        return request.prompt.text, request.stop

    def caveats(self) -> list[str]:
        if self.settings.revision is None and ResponseCache(self.home, fingerprint(self.identity())).count():
            return [
                "its stored responses are used again, and a change behind its address cannot be seen from here. "
                "Give it a `revision` in models.yaml, and raise that with each change."
            ]
        return []

    def check(self, requests: Sequence[Request]) -> None:
        refuse_option_text(self.spec, requests)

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
        variable, header = self.settings.api_key_env, self.settings.api_key_header
        if variable is None:
            return Endpoint(self.settings.url, "", {})
        if not (key := read_key(variable)):
            raise ConfigError(f"The model {self.spec.name} needs a key in {variable}.")
        return Endpoint(self.settings.url, key, {header: key} if header else {"Authorization": f"Bearer {key}"})

    def _ask(self, connection: Connection, request: Request) -> Response:
        for retries in itertools.count():
            if connection.obstacle:
                break
            started = time.perf_counter()
            reply = self._send(connection, request)
            if isinstance(reply, Reply):
                connection.note_success()
                response = self._read(connection, reply, request)
                return replace(response, seconds=time.perf_counter() - started, cost_usd=self.price(0, 0))
            if reply.status in (401, 405):
                advice = "api_key_env" if reply.status == 401 else "url, which must take a POST"
                raise ConfigError(f"{connection.endpoint.shown} gave {connection.describe(reply)}. Check {advice}.")
            if not connection.waited_to_retry(reply, retries):
                return Response.failure(connection.describe(reply))
        return Response.failure(str(connection.obstacle))

    def _send(self, connection: Connection, request: Request) -> Reply | Fault:
        body = filled(self.settings.body, request.prompt.text)
        if not self.paid:
            return connection.post(body)
        with self.meter.sending(None) as pay:
            reply = connection.post(body)
            pay(Bill(cost_usd=None, error=connection.describe(reply) if isinstance(reply, Fault) else None))
        return reply

    def _read(self, connection: Connection, reply: Reply, request: Request) -> Response:
        try:
            value = value_at(reply.body, self.settings.steps)
        except LookupError as error:
            return Response.failure(connection.describe(Fault(None, str(error))))
        if value is None or isinstance(value, dict | list):
            return Response.failure(connection.describe(Fault(None, f"reply_path must lead to text, not to {value!r}")))
        return own_reply(value, request)
