from dataclasses import dataclass

import pytest

from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Item
from legal_assets.engine.stages.items import build_items
from legal_assets.engine.stages.sources import observe_sources
from legal_assets.store import locations
from legal_assets.store.partitions import Key
from legal_assets.store.problems import stored_problems
from legal_assets.store.store import Store
from legal_assets.tasks.base import Task
from legal_assets.tasks.stored import available_task_splits, shows_sample, stored_items, stored_sources, task_of


@dataclass
class Loaded:
    items: dict[str, list[Item]]
    tasks: dict[str, Task]
    errors: list[str]
    warnings: list[str]
    complete: bool

    @property
    def only(self):
        (items,) = self.items.values()
        return items

    @property
    def task(self):
        (task,) = self.tasks.values()
        return task

    def prompts(self, **options):
        return [each.prompt for each in self.task.requests(self.only, RunOptions(**options), self.only)]


class Desk:
    """A user's folder and home, read by the pipeline's own stages without Dagster around them."""

    def __init__(self, root):
        self.folder = root / "files"
        self.folder.mkdir()
        self.store = Store(Home(root / "home"))

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def load(self, *given, refresh=True):
        store = self.store
        locations.remember(store.home, [locations.normalized(each) for each in given or [self.folder]])
        store.commit(observe_sources(store, refresh_remote=refresh).draft())
        problems, items, tasks = stored_problems(store, store.get("source_files")), {}, {}
        complete = True
        for wanted in [] if shows_sample(store) else available_task_splits(store):
            store.commit(build_items(store, stored_sources(store), wanted))
            stored = store.get("items", Key(*wanted))
            problems += stored_problems(store, stored)
            complete &= all(row["complete"] for row in store.rows(stored, "datasets"))
            items[str(wanted)], tasks[str(wanted)] = stored_items(store, stored), task_of(stored)
        errors, warnings = ([str(each) for each in problems if each.warning is kind] for kind in (False, True))
        return Loaded(items, tasks, errors, warnings, complete)

    def table(self, content, settings=None):
        self.write("exam.csv", content)
        if settings:
            self.write("exam.yaml", settings)
        return self.load()


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)
