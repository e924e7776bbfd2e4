"""A report of 20 models on 20 invented tasks. Each model is a copy of one of two baselines' results."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

import legal_assets as la
from bench.harness import Figure, timed
from bench.report_picture import browser_page
from legal_assets.core.home import Home
from legal_assets.store.partitions import Draft
from legal_assets.store.store import Store
from legal_assets.tasks.stored import PINNED_ITEMS

_TASKS, _COPIES, _ITEMS = 20, 10, 200


def _build(folder: Path) -> Home:
    (tasks := folder / "tasks").mkdir()
    for task in range(_TASKS):
        rows = (f"Is invented clause {task}.{n} void?,{'no' if n % 3 else 'yes'},{n % 4}" for n in range(_ITEMS))
        (tasks / f"task{task}.csv").write_text("\n".join(["question,answer,area", *rows]))
    la.evaluate(tasks, home=folder / "home")
    store = Store(Home(folder / "home"))
    for result in store.all("metrics"):
        pinned = {PINNED_ITEMS: result.files[PINNED_ITEMS]}
        tables = {name: pq.read_table(store.home.root / result.files[name]) for name in result.files.keys() - pinned}
        for copy in range(_COPIES):
            model = f"{result.key.model.removeprefix('baseline:')}-{copy}"
            renamed = {name: _renamed(table, model) for name, table in tables.items()}
            facts = replace(result.facts, asking=replace(result.asking, base_model=model))
            store.commit(Draft("metrics", result.key._replace(model=model), model, renamed, facts, pinned))
    store.publish()
    return store.home


def _renamed(table: pa.Table, model: str) -> pa.Table:
    for name in {"model", "base_model"} & set(table.column_names):
        table = table.set_column(table.column_names.index(name), name, pa.array([model] * len(table)))
    return table


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        home = _build(Path(folder))
        written, seconds = timed(lambda: la.report(home=home.root))
        yield Figure("results", la.sql("SELECT count(*) FROM results", home=home.root).item(), at_least=400)
        yield Figure("seconds to write", seconds)
        yield Figure("megabytes", written.path.stat().st_size / 1e6, at_most=20)
        with browser_page() as page:
            yield Figure("seconds to open", timed(lambda: page.goto(written.path.as_uri()))[1])
            yield Figure("seconds to filter", timed(lambda: page.select_option("#worse-than", "random-0"))[1])
