"""One call's access to a home. It asks the planner, and loads Dagster only if there is work."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Self

from legal_assets.cluster.queues import send_requests
from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.home import Home
from legal_assets.engine import goals, preparation
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.planner import Plan, plan
from legal_assets.engine.selection import Scope
from legal_assets.engine.stages.sources import imported_results, observe_sources
from legal_assets.engine.wishes import Wish
from legal_assets.store import locations
from legal_assets.store.garbage import RUNS
from legal_assets.store.partitions import TRIAL, Key
from legal_assets.store.presence import Presence
from legal_assets.store.store import Store
from legal_assets.tasks.stored import is_sealed, require, scorecard_of

if TYPE_CHECKING:
    from legal_assets.defs.launching import Launcher


class Session:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.store = Store(home)
        self.models = ModelPool(home, send=send_requests)

    def __enter__(self) -> Self:
        if Presence(self.home, RUNS).dead():
            _ = self.launcher  # Opening it marks the killed runs as failed.
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self.models.close()
        # What was stored before an error is shown too, unless that would hide the error behind another.
        with suppress(*((LegalAssetsError, OSError) if error else ())):
            try:
                self.store.publish()
            finally:
                if "launcher" in vars(self):
                    self.launcher.close()

    @cached_property
    def launcher(self) -> "Launcher":
        from legal_assets.defs.launching import Launcher

        return Launcher(self.home, self.models)

    def observe(self) -> None:
        """Bring the source files and dialogues up to date."""
        wanted = [goals.sources_goal(observe_sources(self.store)), goals.dialogues_goal(self.store)]
        if plan(wanted, self.store.get).work:
            self.launcher.launch("observe", {})

    def prepare(self, scope: Scope, *, remember: bool = True) -> preparation.PreparedData:
        """Remember the scope's data, and bring its items up to date."""
        locations.remember(self.home, scope.data if remember else ())
        if not preparation.is_prepared(self.store, scope):
            config = {"data": list(scope.data), "tasks": list(scope.tasks), "split": scope.split}
            self.launcher.launch("prepare", {"prepare_data": {name: value for name, value in config.items() if value}})
        return preparation.prepared_data(self.store, scope)

    def evaluate(self, wishes: Sequence[Wish], *, publish: bool = False) -> Plan:
        """One run, if there is work. Returns the plan as it was before that run."""
        planned = goals.plan_results(self.store, self.models, wishes)
        # Every use of a sealed split is recorded, a cached one too.
        sealed = (key for key in planned.keys if is_sealed(require(self.store, "items", Key(*key.task_split))))
        due = {key._replace(part="") for key in (*(work.key for work in planned.work), *sealed)}
        if due:
            self.launcher.evaluate("evaluate", [wish for wish in wishes if wish.key in due], publish=publish)
        return planned

    def settle(self, wishes: Sequence[Wish]) -> Plan:
        """The plan once a call's runs are over. A limited result that another run has replaced is stored apart."""
        planned = goals.plan_results(self.store, self.models, wishes)
        apart = (work.key for work in planned.work if work.asks and work.key.part == TRIAL)
        if displaced := {key._replace(part="") for key in apart if key not in self.models.tallies}:
            self.evaluate([wish for wish in wishes if wish.key in displaced])
        return planned

    def result_keys(self, wishes: Sequence[Wish]) -> list[Key]:
        """The key of each wanted result. A limited run's result may have its own, beside a fuller one."""
        return goals.plan_results(self.store, self.models, wishes).keys

    def catch_up(self) -> None:
        """Score imported outputs, and the results that an earlier scorer made. No model is asked."""
        self.evaluate([Wish(key) for key in imported_results(self.store)])
        older = []
        for result in self.store.all("metrics"):
            with suppress(LegalAssetsError):  # Its plug-in may be gone.
                if result.scorer_version != scorecard_of(result).version and not is_sealed(result):
                    older.append(Wish(result.key))
        self.rescore(older)

    def rescore(self, wishes: Sequence[Wish]) -> None:
        """Bring scores and metrics up to date from what is stored."""
        if wishes:
            self.launcher.evaluate("rescore", wishes, publish=False)
