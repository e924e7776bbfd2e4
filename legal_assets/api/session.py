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
from legal_assets.engine.evaluation import publish
from legal_assets.engine.selection import Scope
from legal_assets.engine.stages.sources import observe_sources
from legal_assets.engine.targets import Target
from legal_assets.store import locations
from legal_assets.store.garbage import RUNS
from legal_assets.store.partitions import Key
from legal_assets.store.presence import Presence
from legal_assets.store.store import Store
from legal_assets.tasks.stored import is_sealed, require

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
                publish(self.store, self.models)
            finally:
                if "launcher" in vars(self):
                    self.launcher.instance.dispose()

    @cached_property
    def launcher(self) -> "Launcher":
        from legal_assets.defs.launching import Launcher

        return Launcher(self.home, self.models)

    def observe(self) -> None:
        """Bring the source files and dialogues up to date."""
        if goals.sources_work(self.store, observe_sources(self.store)) or goals.stage_work(self.store, "dialogues"):
            self.launcher.launch("observe", {})

    def prepare(self, scope: Scope, *, remember: bool = True) -> preparation.PreparedData:
        """Remember the scope's data, and bring its items up to date."""
        locations.remember(self.home, scope.data if remember else ())
        if not preparation.is_prepared(self.store, scope):
            config = {"data": list(scope.data), "tasks": list(scope.tasks), "split": scope.split}
            self.launcher.launch("prepare", {"prepare_data": {name: value for name, value in config.items() if value}})
        return preparation.prepared_data(self.store, scope)

    def evaluate(self, targets: Sequence[Target]) -> None:
        """Bring these results up to date, from items that are prepared. They all have the same options."""
        planned = goals.plan_results(self.store, self.models, targets, afresh=True)
        # Every use of a sealed split is recorded, a cached one too.
        if planned.work or any(is_sealed(require(self.store, "items", Key(*key.task_split))) for key in planned.keys):
            self.launcher.evaluate("evaluate", [target.key for target in targets], targets[0].options)

    def result_keys(self, targets: Sequence[Target]) -> list[Key]:
        """The key of each wanted result. A limited run's result may have its own, beside a fuller one."""
        return goals.plan_results(self.store, self.models, targets).keys

    def rescore(self, targets: Sequence[Target]) -> None:
        """Bring scores and metrics up to date from what is stored."""
        if targets:
            self.launcher.evaluate("rescore", [target.key for target in targets])
