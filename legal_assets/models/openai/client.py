"""Asking a server one question until it is answered or plainly will not be."""

import sys
import threading
import time
from dataclasses import dataclass, field, replace

from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Method, Request, Response, Status
from legal_assets.models.base import ModelSpec
from legal_assets.models.conversation import ONLY_WHOLE, plain_text, without_oldest_context
from legal_assets.models.meter import Bill, CapReached, Meter
from legal_assets.models.openai.completion import Completion
from legal_assets.models.openai.connection import Connection
from legal_assets.models.openai.dialect import Dialect
from legal_assets.models.openai.endpoint import Endpoint, key_variable
from legal_assets.models.openai.faults import Fault
from legal_assets.models.openai.metering import MeteredChat
from legal_assets.models.openai.replies import (
    CUTS,
    as_reasoning,
    opens_with_answer,
    read_completion,
    refusal,
    written_reply,
)
from legal_assets.models.openai.room import MAY_BE_REASONING, ROOM, Room, has_reasoned
from legal_assets.models.openai.server import Server
from legal_assets.models.openai.settings import ServerSettings

_KEPT_AT_EACH_CUT = 0.9
_BUDGET_KEPT_AT_EACH_CUT = 0.75


@dataclass
class _Question:
    """One request, over all of its tries."""

    # With its prompt as far as it has been shortened.
    asked: Request
    bills: list[Bill] = field(default_factory=list)
    # The largest budget that a reply has used up.
    used_up: int = 0
    cuts: int = 0


class ChatClient:
    """Shared by all threads of one call of `answer`."""

    def __init__(
        self, spec: ModelSpec, settings: ServerSettings, endpoint: Endpoint, room: Room, meter: Meter, server: Server
    ) -> None:
        self._spec, self._settings, self._room = spec, settings, room
        self._connection = Connection(endpoint, settings)
        self._chat = MeteredChat(self._connection, meter, settings)
        self.stopped = self._connection.stopped
        self._lock = threading.Lock()
        self._server = server

    def close(self) -> None:
        self._connection.close()

    def ask(self, request: Request) -> Response:
        """Raises ConfigError where the key, the address or the model's name is wrong."""
        question = _Question(request)
        try:
            response = self._with_room_to_reason(question)
        except CapReached as reached:
            response = Response.failure(str(reached))
        cost = sum(bill.cost_usd or 0.0 for bill in question.bills) if self._settings.price else None
        if question.cuts:
            response = replace(response, truncated=True, detail={**response.detail, CUTS: question.cuts})
        return replace(response, cost_usd=cost)

    def _with_room_to_reason(self, question: _Question) -> Response:
        room, step = self._room, self._room.first
        response = self._ask(question, step)
        assert response is not None  # Only a second try can lack room.
        if not response.cut_off:
            return response
        with room.after_the_first():
            return self._with_more_room(question, response, step)

    def _with_more_room(self, question: _Question, response: Response, step: int) -> Response:
        room = self._room
        while response.cut_off:
            if response.output and not has_reasoned(response) and not opens_with_answer(response, question.asked):
                longer = room.probe(question.asked, response, lambda larger: self._ask(question, larger))
                if longer and (has_reasoned(longer) or longer.status is Status.FAILED):
                    response, step = longer, room.steps[1]
                    continue
                if room.reasons:
                    response = as_reasoning(response)
                elif room.in_doubt:
                    response = replace(response, detail={**response.detail, MAY_BE_REASONING: True})
            if not room.would_help(question.asked, response):
                break
            step = room.widen(step)
            response = self._ask(question, step) or replace(response, detail={**response.detail, ROOM: step})
        return response

    def _ask(self, question: _Question, step: int) -> Response | None:
        """None where the model's limits allow no larger budget than the one that is already used up."""
        dialect, retries, settings = self._server.dialect, 0, self._settings
        budget, least = (self._room.budget(question.asked, each) for each in (step, self._room.steps[0]))
        # The first token of a model that reasons is no letter.
        logprobs = settings.logprobs and question.asked.method is Method.LETTER and budget == least
        while not (obstacle := self._connection.obstacle):
            body = {"model": self._spec.target, **dialect.body(question.asked, settings, budget, logprobs=logprobs)}
            with self._server.throttle.entered() as limit:
                started = time.perf_counter()
                reply, bill = self._chat.send(question.asked, body, budget)
                # Lowered before the place is given up, so that no waiting request takes it.
                is_crowded = isinstance(reply, Fault) and reply.is_crowded and self._server.throttle.lowered(limit)
            question.bills.append(bill)
            if isinstance(reply, Completion) or reply.used_up_budget:
                self._note_success(dialect)
                question.used_up = budget
                response = self._read(reply, question.asked, bill, sampled=bool(body.get("temperature")))
                noted = {"adapted": dict(dialect.changes), ROOM: step}
                detail = {**response.detail, **{name: value for name, value in noted.items() if value}}
                return replace(response, seconds=time.perf_counter() - started, detail=detail)
            if is_crowded:
                continue
            cause = self._connection.describe(reply)
            if reply.is_refusal:
                return refusal(cause)
            if (reply.is_too_long or reply.rejects_budget) and budget > least:
                budget = max(least, int(budget * _BUDGET_KEPT_AT_EACH_CUT))
                if budget <= question.used_up:
                    return None
            elif reply.is_too_long:
                self._check_window(reply, budget)
                if question.asked.extra.get(ONLY_WHOLE):
                    return Response("", truncated=True)
                if question.cuts == question.asked.extra.get(CUTS) or not (shorter := _shortened(question.asked)):
                    return Response.failure(cause)
                question.asked, question.cuts = shorter, question.cuts + 1
            elif reply.rejects_budget:
                return Response.failure(f"lower --max-tokens or reasoning_tokens: {cause}")
            elif adapted := dialect.without(reply, body):
                dialect = adapted
            else:
                self._check_access(reply)
                if not self._connection.waited_to_retry(reply, retries):
                    return Response.failure(cause)
                retries += 1
        return Response.failure(obstacle)

    def _read(self, reply: Completion | Fault, request: Request, bill: Bill, *, sampled: bool) -> Response:
        if isinstance(reply, Fault):
            return replace(written_reply("", request, cut_off=True), detail={"finish_reason": "length"})
        response = read_completion(reply, request, bill, sampled=sampled)
        self._server.caches_by_slot |= reply.is_from_llama_cpp
        self._room.reasons |= bool(response.reasoning)
        return response

    def _check_access(self, fault: Fault) -> None:
        if fault.is_rate_limit:
            return
        variable, endpoint = key_variable(self._settings), self._connection.endpoint
        no_key = (
            f"needs a key in {variable}" if variable else "needs a key: name its variable in the setting api_key_env"
        )
        causes: dict[int | None, str] = {
            401: f"rejects the key in {variable}" if endpoint.key else no_key,
            403: f"does not allow the key in {variable} to use {self._spec.target!r}" if variable else no_key,
            404: f"has no model {self._spec.target!r}, or the address is wrong (it usually ends in /v1)",
            405: "takes no chat completions there (the address usually ends in /v1)",
        }
        if cause := causes.get(fault.status):
            raise ConfigError(f"The server at {endpoint.shown} {cause}. {self._connection.describe(fault)}")

    def _check_window(self, fault: Fault, budget: int) -> None:
        if fault.window and budget >= fault.window:
            raise ConfigError(
                f"An output budget of {budget} tokens leaves no room for a prompt in the window of {self._spec.name}, "
                f"which is {fault.window}. Lower the budget."
            )

    def _note_success(self, dialect: Dialect) -> None:
        """A change spreads to other requests only once it has worked, since an error may name a parameter by chance."""
        self._connection.note_success()
        with self._lock:
            known = self._server.dialect.changes
            news = {name: instead for name, instead in dialect.changes.items() if name not in known}
            self._server.dialect = Dialect({**known, **news})
        for name, instead in news.items():
            print(f"warning: the server of {self._spec.name} rejects {name}, so it is {instead}.", file=sys.stderr)


def _shortened(request: Request) -> Request | None:
    """Drop the oldest context. Without the tokenizer the way to fit is to try, and a rejected try costs nothing."""
    excess = round(len(plain_text(request)) * (1 - _KEPT_AT_EACH_CUT))
    return without_oldest_context(request, lambda text: excess)
