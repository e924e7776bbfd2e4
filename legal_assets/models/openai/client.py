"""Asking a server one question until it is answered or plainly will not be."""

import json
import random
import sys
import threading
import time
from dataclasses import replace
from typing import Any

import openai

from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Method, Prompt, Request, Response, Status
from legal_assets.models.base import ModelSpec
from legal_assets.models.openai.dialect import Dialect
from legal_assets.models.openai.faults import Fault
from legal_assets.models.openai.replies import Completion, read_completion, storable
from legal_assets.models.openai.settings import Endpoint, ServerSettings

FIRST_WAIT_SECONDS = 0.25
_LONGEST_BACKOFF_SECONDS = 4.0
_LONGEST_RETRY_AFTER_SECONDS = 600.0
_CONNECT_SECONDS = 10.0
# A server that has never replied is more likely a wrong address than a busy one.
_RETRIES_BEFORE_FIRST_REPLY = 3
# After so many requests in a row have used up their retries, the rest get one try each until one succeeds.
_FAILURES_THAT_MEAN_DOWN = 8
_KEPT_AT_EACH_CUT = 0.9
_LONGEST_MESSAGE = 400


class ChatClient:
    """Shared by all threads of one call of `answer`."""

    def __init__(self, spec: ModelSpec, settings: ServerSettings, endpoint: Endpoint) -> None:
        self._spec, self._settings, self._endpoint = spec, settings, endpoint
        # The client's own retries cannot be interrupted, and pass over a 200 that holds no completion.
        self._client = openai.OpenAI(
            base_url=endpoint.url,
            api_key=endpoint.key or "none",
            max_retries=0,
            timeout=openai.Timeout(settings.timeout, connect=min(settings.timeout, _CONNECT_SECONDS)),
        )
        self._create = self._client.chat.completions.with_raw_response.create
        self.stopped = threading.Event()
        self._lock = threading.Lock()
        self._dialect = Dialect()
        self._has_replied = False
        self._failures_in_a_row = 0
        # Set once no further request can succeed in this run.
        self._halted_by: str | None = None

    def close(self) -> None:
        self.stopped.set()
        self._client.close()

    def ask(self, request: Request, budget: int) -> Response:
        """Raises ConfigError where the key, the address or the model's name is wrong."""
        asked, dialect, retries = request, self._dialect, 0
        wants_logprobs = self._settings.logprobs and request.method is Method.LETTER
        while not self.stopped.is_set() and self._halted_by is None:
            parameters = dialect.parameters(budget, self._settings.temperature, wants_logprobs)
            started = time.perf_counter()
            reply = self._send(asked.prompt, parameters)
            if isinstance(reply, Completion):
                self._note_success(dialect)
                response = read_completion(reply, asked, self._settings.price)
                detail = {**response.detail, **({"adapted": dict(dialect.changes)} if dialect.changes else {})}
                seconds = time.perf_counter() - started
                return replace(response, truncated=asked is not request, seconds=seconds, detail=detail)
            if reply.is_refusal:
                return Response("", Status.UNANSWERED, error=f"refused: {self._describe(reply)}")
            if reply.is_too_long:
                self._check_window(reply, budget)
                if not asked.prompt.context:
                    return Response.failure(self._describe(reply))
                asked = replace(asked, prompt=_shortened(asked.prompt))
            elif reply.is_about_the_request and (adapted := dialect.without(reply.complaint, parameters)):
                dialect = adapted
            elif self._waited_to_retry(reply, retries):
                retries += 1
            else:
                return Response.failure(self._describe(reply))
        return Response.failure(self._halted_by or "the run was stopped")

    def _send(self, prompt: Prompt, parameters: dict[str, Any]) -> Completion | Fault:
        try:
            reply = self._create(
                model=self._spec.target,
                messages=[{"role": "user", "content": storable(prompt.text)}],
                extra_body=self._settings.extra_body or None,
                **parameters,
            )
        except openai.APIStatusError as error:
            self._has_replied = True
            return Fault.from_reply(error.status_code, error.body, error.response.headers)
        except openai.APITimeoutError:
            return Fault(None, f"no reply in time from {self._endpoint.shown}")
        except openai.APIConnectionError as error:
            return Fault(None, f"no reply from {self._endpoint.shown}: {error.__cause__ or error}")
        self._has_replied = True
        try:
            return Completion.model_validate(json.loads(reply.content))
        except ValueError:
            return Fault(200, f"the reply is not a chat completion: {reply.text}")

    def _waited_to_retry(self, fault: Fault, retries: int) -> bool:
        self._check_access(fault)
        if fault.is_out_of_credit:
            self._halted_by = self._describe(fault)
        elif fault.may_pass and (fault.retry_after or 0) > _LONGEST_RETRY_AFTER_SECONDS:
            self._halted_by = f"the server asks for a wait of {fault.retry_after:.0f} s: {self._describe(fault)}"
        if self._halted_by or not fault.may_pass:
            return False
        if retries >= self._retries_for(fault):
            with self._lock:
                self._failures_in_a_row += 1
            return False
        # The random part keeps requests that failed together from returning together.
        backoff = min(FIRST_WAIT_SECONDS * 2 ** min(retries, 16), _LONGEST_BACKOFF_SECONDS) * random.uniform(0.5, 1)
        self.stopped.wait(max(backoff, fault.retry_after or 0))
        return True

    def _retries_for(self, fault: Fault) -> int:
        if fault.status != 429 and self._failures_in_a_row >= _FAILURES_THAT_MEAN_DOWN:
            return 0
        return self._settings.retries if self._has_replied else min(self._settings.retries, _RETRIES_BEFORE_FIRST_REPLY)

    def _check_access(self, fault: Fault) -> None:
        variable = self._settings.api_key_env
        wrong_key = f"rejects the key in {variable}" if self._endpoint.key else f"needs a key in {variable}"
        causes: dict[int | None, str] = {
            401: wrong_key,
            403: f"does not allow the key in {variable} to use {self._spec.target!r}",
            404: f"has no model {self._spec.target!r}, or the address is wrong (it usually ends in /v1)",
            405: "takes no chat completions there (the address usually ends in /v1)",
        }
        if fault.status in causes:
            raise ConfigError(f"The server at {self._endpoint.shown} {causes[fault.status]}. {self._describe(fault)}")

    def _check_window(self, fault: Fault, budget: int) -> None:
        if fault.window and budget >= fault.window:
            raise ConfigError(
                f"An output budget of {budget} tokens leaves no room for a prompt in the window of {self._spec.name}, "
                f"which is {fault.window}. Lower the budget."
            )

    def _note_success(self, dialect: Dialect) -> None:
        """A change spreads to other requests only once it has worked, since an error may name a parameter by chance."""
        with self._lock:
            self._failures_in_a_row = 0
            news = {name: instead for name, instead in dialect.changes.items() if name not in self._dialect.changes}
            self._dialect = Dialect({**self._dialect.changes, **news})
        for name, instead in news.items():
            print(f"warning: the server of {self._spec.name} rejects {name}, so it is {instead}.", file=sys.stderr)

    def _describe(self, fault: Fault) -> str:
        return storable(" ".join(self._endpoint.without_secrets(str(fault)).split())[:_LONGEST_MESSAGE])


def _shortened(prompt: Prompt) -> Prompt:
    """Drop the oldest context. Without the tokenizer the way to fit is to try, and a rejected try costs nothing."""
    excess = max(1, round(len(prompt.text) * (1 - _KEPT_AT_EACH_CUT)))
    return replace(prompt, context=prompt.context[excess:])
