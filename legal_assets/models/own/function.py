"""`python:FILE_OR_MODULE:FUNCTION`, or a function that is passed to `evaluate`, on any task."""

import asyncio
import importlib
import inspect
import sys
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from legal_assets.core import versions
from legal_assets.core.errors import ConfigError, Problem
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.progress import progress
from legal_assets.core.records import Form, Request, Response
from legal_assets.models.base import Backend, Identity, ModelSpec, Settings, parse_settings, refuse_option_text
from legal_assets.models.conversation import plain_text
from legal_assets.models.meter import Bill, CapReached
from legal_assets.models.own.callables import Caller, passed_function
from legal_assets.models.own.layouts import ItemIds, result_reader
from legal_assets.models.own.replies import item_of, own_reply
from legal_assets.models.own.user_code import cause_of, files_hash, files_in, files_of, fresh_imports, user_modules

_NO_REVISION = "no revision"


class FunctionSettings(Settings):
    # Where the module is looked for first.
    folder: Path = Path()
    # With one, replies are used again until it, the function's modules or the files of `depends_on` change.
    revision: str | int | float | None = None
    # Globs within `folder`.
    depends_on: tuple[str, ...] = ()
    # Stands for a function that was passed to `evaluate`, and so has no file.
    passed: str | None = None


class _Import(NamedTuple):
    module: ModuleType
    files: set[Path]
    version: str


# A module with a revision is imported again only after a change, because importing may load a large model.
_imports: dict[str, _Import] = {}


class OwnFunction(Backend):
    forms = frozenset(Form)
    takes = frozenset({"item", "messages"})
    uses_meter = True

    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        self.settings = parse_settings(FunctionSettings, spec)
        self._module, _, self._attribute = spec.target.rpartition(":")
        self._folder, self._file = self.settings.folder.absolute(), None
        if self._module.endswith(".py"):
            self._file = self._folder / Path(self._module).expanduser()
            self._module = self._file.stem
        self._held = ExitStack()
        self._highest_cost = 0.0
        self._files: set[Path] = set()

    @property
    def is_versioned(self) -> bool:  # type: ignore[override]
        return self._revision is not None

    @cached_property
    def _revision(self) -> str | int | float | None:
        return passed_function(self.spec).revision if self.settings.passed else self.settings.revision

    def files(self) -> Iterable[Path]:
        return self._files

    def destination(self) -> str:
        return "your function, which may send them on"

    def identity(self) -> Identity:
        if self.settings.passed:
            version = f"{self._revision}+{passed_function(self.spec).summary}" if self.is_versioned else _NO_REVISION
            return Identity("python", version, {"name": self.spec.target})
        if not self._module or not self._attribute:
            raise ConfigError(f"Name the model {self.spec.name} as python:MODULE:FUNCTION or python:FILE.py:FUNCTION.")
        if self._file and not self._file.is_file():
            raise ConfigError(f"The model {self.spec.name} cannot be loaded: there is no file {self._file}.")
        named = {"function": f"{self._module}:{self._attribute}"}
        if not self.is_versioned:
            return Identity("python", _NO_REVISION, named | {"model": self.spec.base_name})
        version = fingerprint(self._imported.version, versions.EXTRACTORS.value)
        return Identity("python", version, named | {"revision": self._revision})

    @cached_property
    def _imported(self) -> _Import:
        declared = {file for pattern in self.settings.depends_on for file in self._matching(pattern)}
        key = fingerprint(self.spec.target, self.settings.model_dump())
        known = _imports.get(key)
        if known and known.version == files_hash(known.files | declared):
            self._files = known.files | declared
            return known
        folders = [self._file.parent, self._folder] if self._file else [self._folder]
        with self._loading(), ExitStack() as stack:
            stack.enter_context(fresh_imports(folders, self._file))
            module = importlib.import_module(self._module)
            self._held.push(stack.pop_all())
        files = files_of([module, *user_modules().values()])
        imported = _Import(module, files, files_hash(files | declared))
        if self.is_versioned:
            self._files = files | declared
            _imports[key] = imported
        return imported

    def _matching(self, pattern: str) -> list[Path]:
        whole = self._folder / Path(pattern).expanduser()
        matches = Path(whole.anchor).glob(str(whole.relative_to(whole.anchor)))
        files = [file for each in ([whole] if whole.exists() else matches) for file in files_in(each)]
        if self.is_versioned and not files:
            raise ConfigError(
                f"`depends_on` of {self.spec.name} names {pattern}, which matches no file in {self._folder}."
            )
        return files

    @contextmanager
    def _loading(self) -> Iterator[None]:
        try:
            with redirect_stdout(sys.stderr):
                yield
        except (Exception, SystemExit) as error:  # Importing runs the user's code.
            raise ConfigError(f"The model {self.spec.name} cannot be loaded: {cause_of(error)}") from error

    @cached_property
    def _call(self) -> Caller:
        if self.settings.passed:
            return Caller(self.spec.target, passed_function(self.spec).function)
        self.identity()
        module = self._imported.module
        with self._loading():
            function = attrgetter(self._attribute)(module)
        if not callable(function):
            raise ConfigError(f"The model {self.spec.name} is a {type(function).__name__}, which cannot be called.")
        return Caller(self._attribute, function)

    def load(self) -> None:
        _ = self._call

    def review(self, item_ids: Callable[[], ItemIds]) -> list[Problem]:
        self.load()  # A function that cannot be called is refused before any work is done.
        return []

    def cache_key(self, request: Request) -> object:
        reader = result_reader(request.form)
        key = reader.cache_key(request) if reader else (plain_text(request), request.stop)
        return (key, item_of(request)) if self._call.takes_item else key

    def check(self, requests: Sequence[Request]) -> None:
        refuse_option_text(self.spec, requests)

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        self.check(requests)
        with ExitStack() as stack:
            # Documents come in batches, whose progress the caller shows.
            prompts = sum(not result_reader(request.form) for request in requests)
            advance = stack.enter_context(progress(self.spec.name, prompts, "requests")) if prompts else lambda _: None
            self.load()
            for answered in enumerate(map(self._respond, requests)):
                advance(1)
                yield answered

    def _respond(self, request: Request) -> Response:
        # What the function prints must not mix with the output of --json.
        with redirect_stdout(sys.stderr):
            if reader := result_reader(request.form):
                return reader.from_call(request, lambda: self._listed(request))
            try:
                # A call's cost is known only afterwards, so the highest so far stands for the next.
                with self.meter.budget.reserving(self._highest_cost) if self._highest_cost else nullcontext():
                    response = self._reply_to(request)
            except CapReached as reached:
                return Response.failure(str(reached))
        if response.cost_usd:
            self._highest_cost = max(self._highest_cost, response.cost_usd)
            self.meter.open_bill()(Bill(cost_usd=response.cost_usd, error=response.error))
        return response

    def _reply_to(self, request: Request) -> Response:
        started = time.perf_counter()
        try:
            result = self._result(plain_text(request), request)
            response = own_reply("".join(result) if isinstance(result, Iterator) else result, request)
        except (Exception, SystemExit) as error:  # This runs the user's code, and the next item goes on.
            response = Response.failure(cause_of(error))
        return replace(response, seconds=time.perf_counter() - started)

    def _listed(self, request: Request) -> Any:
        result = self._result(request.question, request)
        # A generator does its work only when it is read, and that belongs to the document's time.
        return list(result) if isinstance(result, Iterator) else result

    def _result(self, text: str, request: Request) -> Any:
        result = self._call(text, deepcopy(item_of(request)) if self._call.takes_item else None)
        return self._event_loop.wait_for(result) if inspect.isawaitable(result) else result

    @cached_property
    def _event_loop(self) -> "_EventLoop":
        return _EventLoop()

    def close(self) -> None:
        self._held.close()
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
