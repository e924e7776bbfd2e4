"""The back end. It imports the client only when a request has to be sent."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property

from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.core.progress import progress
from legal_assets.core.records import Method, Request, Response, Status
from legal_assets.models.base import Backend, Identity, ModelSpec, hosts_of, parse_settings, refuse_option_text
from legal_assets.models.openai.dispatch import Schedule, as_they_finish
from legal_assets.models.openai.endpoint import chat_endpoint, key_variable, read_key
from legal_assets.models.openai.prefixes import Prefixes
from legal_assets.models.openai.replies import CUTS, read_again
from legal_assets.models.openai.room import MAY_BE_REASONING, Room
from legal_assets.models.openai.server import Server
from legal_assets.models.openai.settings import TRANSPORT, ServerSettings
from legal_assets.models.token_estimate import estimate_tokens

# Raise this when a change to the back end alters answers. A source hash would discard paid-for work at every release.
_ANSWER_VERSION = 1


class OpenAICompatible(Backend):
    # Even an address on this machine may be a proxy for a service that bills.
    paid = True
    takes = frozenset({"system", "messages", "sampling"})
    uses_meter = True
    window_may_grow = True

    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        if not spec.target.strip():
            raise ConfigError("Give the model's name on the server after 'openai:'.")
        self.settings = parse_settings(ServerSettings, spec)
        self._room = Room(self.settings)
        self.most_replies = len(self._room.steps)

    @cached_property
    def server(self) -> Server:
        settings = self.settings.model_dump(exclude=TRANSPORT | {"revision"})
        settings["reasoning_tokens"] = self.settings.reasoning_tokens or 0
        revision = "@".join(filter(None, [self.spec.target, self.settings.revision]))
        model = Identity("openai", revision, settings | {"answer_version": _ANSWER_VERSION})
        return Server(self.home, self.spec.base_name, self.settings, model)

    def identity(self) -> Identity:
        return self.server.identity

    def destination(self) -> str:
        # After a move, the cache still holds replies from the old address.
        return hosts_of(self.server.address, self.server.given)

    def cache_key(self, request: Request) -> object:
        # A letter is generated too, so its budget counts.
        labels = () if request.method is Method.GENERATE else request.labels
        return request.prompt, request.method, labels, request.max_tokens, request.stop

    def reread(self, request: Request, cached: Response) -> Response | None:
        response = read_again(cached, request, self.settings.normal_endings)
        if response is None or self._room.would_help(request, response):
            return None
        if len(self._room.steps) == 1:  # The user has said how much the model reasons.
            response = replace(response, detail={k: v for k, v in response.detail.items() if k != MAY_BE_REASONING})
        return response if self.settings.price or response.cost_usd else replace(response, cost_usd=None)

    def with_more_room(self, request: Request, truncated: Response) -> Request:
        # A rejected try costs nothing, so it fails rather than be cut as far as before.
        cuts = truncated.detail.get(CUTS)
        return replace(request, extra={**request.extra, CUTS: cuts - 1}) if cuts else request

    def caveats(self) -> list[str]:
        # With no key, OpenAI cannot be what is meant, so the stored replies may be used.
        if (variable := key_variable(self.settings)) and read_key(variable):
            self.server.refuse_unnamed()
        # Here too, because a run that the cache answers never reaches `answer`.
        self.server.note_as_latest()
        return self.server.change_of_address()

    def spec_for_workers(self) -> ModelSpec:
        """Each worker may ask a server of its own, and together they stand for this one."""
        return replace(self.spec, settings={**self.spec.settings, "moved_from": self.server.address})

    def check(self, requests: Sequence[Request]) -> None:
        refuse_option_text(self.spec, requests)

    def output_budget(self, request: Request) -> int:
        return sum(self._room.budget(request, step) for step in self._room.steps)

    def budgets_without_reasoning(self, requests: Sequence[Request]) -> tuple[list[int], list[int]]:
        first = [self._room.budget(request, self._room.steps[0]) for request in requests]
        return first, self._room.probe_budgets(requests)

    def price(self, prompt_tokens: int, output_tokens: int) -> float | None:
        return self.settings.price.most(prompt_tokens, output_tokens) if self.settings.price else None

    def served_from_cache(self, requests: Sequence[Request]) -> tuple[int, float | None]:
        tokens, price = sum(map(estimate_tokens, Prefixes(requests).long_prefixes())), self.settings.price
        return tokens, price.most(tokens, 0) - price.of(tokens, 0, cached_tokens=tokens) if price else None

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        self.check(requests)
        server = self.server
        server.refuse_unnamed()
        endpoint = chat_endpoint(self.spec.name, self.settings)
        from legal_assets.models.openai.client import ChatClient

        prefixes, by_slot = Prefixes(requests), server.caches_by_slot
        schedule = Schedule(prefixes.order, prefixes.chains() if by_slot else prefixes.leaders())

        def ask(index: int) -> Response:
            nonlocal by_slot
            response = client.ask(requests[index])
            if server.caches_by_slot and not by_slot:
                schedule.replan(prefixes.chains())
                by_slot = True
            return response

        with (
            closing(ChatClient(self.spec, self.settings, endpoint, self._room, self.meter, server)) as client,
            progress(self.spec.name, len(requests), "requests") as advance,
        ):
            noted = False
            for index, response in as_they_finish(ask, schedule, self.settings.concurrency, client.stopped):
                advance(1)
                if not noted and response.status is not Status.FAILED:
                    server.note_as_answering()
                    noted = True
                yield index, response
