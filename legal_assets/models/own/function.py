"""`python:FILE_OR_MODULE:FUNCTION`, or a function that is passed to `evaluate`, on any task."""

import asyncio
import inspect
import sys
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, redirect_stdout
from dataclasses import replace
from functools import cached_property
from typing import Any

from legal_assets.core.errors import ConfigError
from legal_assets.core.progress import progress
from legal_assets.core.records import Form, Request, Response
from legal_assets.models.base import Identity, refuse_option_text
from legal_assets.models.extractors.base import cause_of
from legal_assets.models.extractors.function import PythonFunction
from legal_assets.models.own.callables import passed_function
from legal_assets.models.own.code_version import own_changes_ignored
from legal_assets.models.own.replies import own_reply


class OwnFunction(PythonFunction):
    """On a citation task the function is an extractor. On any other it gets the prompt and returns the reply."""

    forms = frozenset(Form)

    def find(self) -> tuple[Callable[[str], Any], Identity]:
        if not (version := self.settings.passed):
            return super().find()
        if (function := passed_function(version)) is None:
            raise ConfigError(
                f"The model {self.spec.name} is a function that was passed to evaluate() in another process. "
                "Pass it again, or put it in a file and name it as python:FILE.py:FUNCTION."
            )
        return function, Identity("python", version)

    def cache_key(self, request: Request) -> object:
        return super().cache_key(request) if request.form is Form.SPANS else (request.prompt.text, request.stop)

    def check(self, requests: Sequence[Request]) -> None:
        refuse_option_text(self.spec, requests)

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        self.check(requests)
        with ExitStack() as stack:
            if self.settings.passed:
                stack.enter_context(own_changes_ignored(self.function))
            # Documents come in batches, whose progress the caller shows.
            prompts = sum(request.form is not Form.SPANS for request in requests)
            advance = stack.enter_context(progress(self.spec.name, prompts, "requests")) if prompts else lambda _: None
            for answered in super().answer(requests):
                advance(1)
                yield answered

    def respond(self, request: Request) -> Response:
        # What the function prints must not mix with the output of --json.
        with redirect_stdout(sys.stderr):
            return super().respond(request) if request.form is Form.SPANS else self._reply_to(request)

    def _reply_to(self, request: Request) -> Response:
        started = time.perf_counter()
        try:
            result = self.function(request.prompt.text)
            if inspect.isawaitable(result):
                result = self._event_loop.wait_for(result)
            response = own_reply("".join(result) if isinstance(result, Iterator) else result, request)
        except (Exception, SystemExit) as error:  # This runs the user's code, and the next item goes on.
            response = Response.failure(cause_of(error))
        return replace(response, seconds=time.perf_counter() - started)

    @cached_property
    def _event_loop(self) -> "_EventLoop":
        return _EventLoop()

    def close(self) -> None:
        if loop := vars(self).pop("_event_loop", None):
            loop.close()


class _EventLoop:
    """One loop for all calls of an async function. It has its own thread, because a notebook's thread runs a loop."""

    def __init__(self) -> None:
        self._runner, self._thread = asyncio.Runner(), ThreadPoolExecutor(1)

    def wait_for(self, awaitable: Awaitable[Any]) -> Any:
        return self._thread.submit(self._runner.run, asyncio.wait_for(awaitable, None)).result()

    def close(self) -> None:
        self._thread.submit(self._runner.close)
        self._thread.shutdown(wait=False)
