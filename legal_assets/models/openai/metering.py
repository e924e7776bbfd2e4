"""Sending one chat completion under the cost cap."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from legal_assets.core.records import Request
from legal_assets.models.meter import Bill, Meter
from legal_assets.models.openai.completion import Completion, is_answer
from legal_assets.models.openai.connection import Connection, Reply
from legal_assets.models.openai.faults import Fault
from legal_assets.models.openai.replies import bill_for
from legal_assets.models.openai.settings import ServerSettings

# A chat template's own tokens, with the system prompt that some of them add.
_TEMPLATE_TOKENS = 64
_QUOTED_CHARACTERS = 2000


class MeteredChat:
    def __init__(self, connection: Connection, meter: Meter, settings: ServerSettings) -> None:
        self._connection, self._meter = connection, meter
        self._price, self._normal_endings = settings.price, settings.normal_endings
        # By how many tokens this server has exceeded a bound, with a prompt of its own or with unlimited reasoning.
        self._more_prompt = self._more_output = 0

    def send(self, request: Request, body: Mapping[str, Any], budget: int) -> tuple[Completion | Fault, Bill]:
        """Raises CapReached, with nothing sent, if the request could pass the cap."""
        # A token holds at least one byte.
        prompt = len(json.dumps(body, ensure_ascii=False).encode(errors="replace")) + _TEMPLATE_TOKENS
        most = self._price.most(prompt + self._more_prompt, budget + self._more_output) if self._price else None
        with self._meter.budget.reserving(most):
            # The wait for room under the cap can be long.
            if obstacle := self._connection.obstacle:
                return Fault(None, obstacle, lasting=True), Bill()
            pay = self._meter.open_bill()
            outcome, bill = self._read(self._connection.post(body), request)
            if isinstance(outcome, Fault):
                bill = replace(bill, error=self._connection.describe(outcome))
                if outcome.may_be_billed or outcome.used_up_budget:
                    self._meter.budget.add(most)
            self._more_prompt = max(self._more_prompt, bill.prompt_tokens - prompt)
            self._more_output = max(self._more_output, bill.output_tokens - budget)
            pay(bill)
        return outcome, bill

    def _read(self, reply: Reply | Fault, request: Request) -> tuple[Completion | Fault, Bill]:
        outcome = reply if isinstance(reply, Fault) else _completion(reply)
        if isinstance(outcome, Fault):
            is_free = self._price and not (outcome.may_be_billed or outcome.used_up_budget)
            return outcome, Bill(cost_usd=0.0 if is_free else None)
        bill = bill_for(outcome, request, self._price)
        if cause := outcome.fault:
            unbilled = Bill(cost_usd=0.0 if self._price else None)
            return Fault.from_reply(200, cause, {}), bill if outcome.usage else unbilled
        if not is_answer(ending := outcome.choice.ending, self._normal_endings):
            cause = (
                f"unknown finish_reason {ending!r}; if it marks a whole reply, list it in the setting normal_endings"
            )
            return Fault(200, cause, lasting=True), bill
        return outcome, bill


def _completion(reply: Reply) -> Completion | Fault:
    try:
        return Completion.model_validate(reply.body)
    except ValidationError:
        cause = f"the reply is not a chat completion: {str(reply.body)[:_QUOTED_CHARACTERS]}"
        return Fault(200, cause, may_be_billed=True)
