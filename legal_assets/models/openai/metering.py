"""Sending one chat completion under the cost cap."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from legal_assets.core.records import Request
from legal_assets.models.meter import Bill, Meter
from legal_assets.models.openai.completion import Completion
from legal_assets.models.openai.connection import Connection, Reply
from legal_assets.models.openai.faults import Fault
from legal_assets.models.openai.replies import bill_for
from legal_assets.models.openai.settings import Price

# A chat template's own tokens, with the system prompt that some of them add.
_TEMPLATE_TOKENS = 64
_QUOTED_CHARACTERS = 2000


class MeteredChat:
    def __init__(self, connection: Connection, meter: Meter, price: Price | None) -> None:
        self._connection, self._meter, self._price = connection, meter, price
        # By how many tokens this server has exceeded a bound, with a prompt of its own or with unlimited reasoning.
        self._more_prompt = self._more_output = 0
        # How to pay for each request in flight. Whoever takes one out records it.
        self._in_flight: dict[object, Callable[[Bill], None]] = {}

    def send(self, request: Request, body: Mapping[str, Any], budget: int) -> tuple[Completion | Fault, Bill]:
        """Raises CapReached, with nothing sent, if the request could pass the cap."""
        # A token holds at least one byte.
        prompt = len(json.dumps(body, ensure_ascii=False).encode(errors="replace")) + _TEMPLATE_TOKENS
        most = self._price.most(prompt + self._more_prompt, budget + self._more_output) if self._price else None
        with self._meter.sending(most) as pay:
            # The wait for room under the cap can be long.
            if obstacle := self._connection.obstacle:
                return Fault(None, obstacle, lasting=True), Bill()
            self._in_flight[ticket := object()] = pay
            outcome, bill = self._read(self._connection.post(body), request)
            if isinstance(outcome, Fault):
                bill = replace(bill, error=self._connection.describe(outcome))
                if outcome.may_be_billed or outcome.used_up_budget:
                    self._meter.budget.add(most)
            self._more_prompt = max(self._more_prompt, bill.prompt_tokens - prompt)
            self._more_output = max(self._more_output, bill.output_tokens - budget)
            if self._in_flight.pop(ticket, None):
                pay(bill)
        return outcome, bill

    def record_unanswered(self) -> None:
        """After Ctrl-C or an error, the server may still bill the requests that nobody waits for."""
        for ticket in list(self._in_flight):
            if pay := self._in_flight.pop(ticket, None):
                pay(Bill(cost_usd=None, error="the run ended before the reply came"))

    def _read(self, reply: Reply | Fault, request: Request) -> tuple[Completion | Fault, Bill]:
        outcome = reply if isinstance(reply, Fault) else _completion(reply)
        if isinstance(outcome, Fault):
            is_free = self._price and not (outcome.may_be_billed or outcome.used_up_budget)
            return outcome, Bill(cost_usd=0.0 if is_free else None)
        bill = bill_for(outcome, request, self._price)
        if not (cause := outcome.fault):
            return outcome, bill
        return Fault.from_reply(200, cause, {}), bill if outcome.usage else Bill(cost_usd=0.0 if self._price else None)


def _completion(reply: Reply) -> Completion | Fault:
    try:
        return Completion.model_validate(reply.body)
    except ValidationError:
        cause = f"the reply is not a chat completion: {str(reply.body)[:_QUOTED_CHARACTERS]}"
        return Fault(200, cause, may_be_billed=True)
