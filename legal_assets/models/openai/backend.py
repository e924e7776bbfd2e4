"""The back end. It imports the client only when a request has to be sent."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.progress import progress
from legal_assets.core.records import Method, Request, Response, Status
from legal_assets.models.base import Backend, Identity, ModelSpec, parse_settings, refuse_option_text
from legal_assets.models.conversation import plain_text
from legal_assets.models.openai.dialect import Dialect
from legal_assets.models.openai.dispatch import as_they_finish
from legal_assets.models.openai.earlier_results import results_without_room
from legal_assets.models.openai.endpoint import Endpoint, chat_endpoint, shown_address
from legal_assets.models.openai.replies import read_again
from legal_assets.models.openai.room import MAY_BE_REASONING, Room
from legal_assets.models.openai.settings import TRANSPORT, ServerSettings

# Raise this when a change to the back end alters answers. A source hash would discard paid-for work at every release.
_ANSWER_VERSION = 1


class OpenAICompatible(Backend):
    # Even an address on this machine may be a proxy for a service that bills.
    paid = True
    takes = frozenset({"system", "messages", "sampling"})
    uses_meter = True

    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        if not spec.target.strip():
            raise ConfigError("Give the model's name on the server after 'openai:'.")
        self.settings = parse_settings(ServerSettings, spec)
        self._room = Room(self.settings)
        self._dialect = Dialect()
        self.most_replies = len(self._room.steps)

    def identity(self) -> Identity:
        settings = self.settings.model_dump(exclude=TRANSPORT | {"revision"})
        settings["reasoning_tokens"] = self.settings.reasoning_tokens or 0
        revision = "@".join(filter(None, [self.spec.target, self.settings.revision]))
        return Identity("openai", revision, settings | {"answer_version": _ANSWER_VERSION})

    def cache_key(self, request: Request) -> object:
        # A letter is generated too, so its budget counts.
        labels = () if request.method is Method.GENERATE else request.labels
        return request.prompt, request.method, labels, request.max_tokens, request.stop

    def reread(self, request: Request, cached: Response) -> Response | None:
        response = read_again(cached, request)
        if response is None or self._room.would_help(request, response):
            return None
        if len(self._room.steps) == 1:  # The user has said how much the model reasons.
            response = replace(response, detail={k: v for k, v in response.detail.items() if k != MAY_BE_REASONING})
        return response if self.settings.price or response.cost_usd else replace(response, cost_usd=None)

    def caveats(self) -> list[str]:
        return [*self._other_address(), *results_without_room(self.home, self.spec.name)]

    def _other_address(self) -> list[str]:
        earlier, now = self.home.recall("servers").get(fingerprint(self.identity())), shown_address(self.settings)
        if earlier in (None, now):
            return []
        return [
            f"its stored responses came from {earlier} and are used again, though the address is now {now}. "
            f"If that serves other weights, give the model a `revision` in models.yaml."
        ]

    def _note_address(self, endpoint: Endpoint) -> None:
        with self.home.editing("servers") as servers:
            servers[fingerprint(self.identity())] = endpoint.shown

    def check(self, requests: Sequence[Request]) -> None:
        refuse_option_text(self.spec, requests)

    def output_budget(self, request: Request) -> int:
        return sum(self._room.budget(request, step) for step in self._room.steps)

    def budgets_without_reasoning(self, requests: Sequence[Request]) -> tuple[list[int], list[int]]:
        first = [self._room.budget(request, self._room.steps[0]) for request in requests]
        return first, self._room.probe_budgets(requests)

    def price(self, prompt_tokens: int, output_tokens: int) -> float | None:
        return self.settings.price.most(prompt_tokens, output_tokens) if self.settings.price else None

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        self.check(requests)
        endpoint = chat_endpoint(self.spec.name, self.settings)
        from legal_assets.models.openai.client import ChatClient

        # Sorted prompts walk their prefix tree, so the server is asked for a prefix again while it still holds it.
        order = sorted(range(len(requests)), key=lambda index: plain_text(requests[index]))
        with (
            closing(ChatClient(self.spec, self.settings, endpoint, self._room, self.meter, self._dialect)) as client,
            progress(self.spec.name, len(requests), "requests") as advance,
        ):
            noted = False
            for index, response in as_they_finish(
                lambda index: client.ask(requests[index]), order, self.settings.concurrency, client.stopped
            ):
                advance(1)
                self._dialect = client.dialect
                yield index, response
                if not noted and response.status is not Status.FAILED:
                    self._note_address(endpoint)
                    noted = True
