"""Two large reports: three systems on 400 contracts with 41 fields, and 20 models on 20 invented tasks."""

import csv
import random
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

import legal_assets as la
from bench.harness import DATA, Figure, timed
from bench.report_picture import browser_page
from legal_assets.core.home import Home
from legal_assets.store.partitions import Draft, Key, Partition
from legal_assets.store.store import Store
from legal_assets.tasks.fields.contracts import ContractFiles
from legal_assets.tasks.stored import PINNED_ITEMS, pinned_items, require, stored_documents

_TASKS, _COPIES, _ITEMS = 20, 10, 200
_CUAD = DATA / "contracts"
# Each copy of a contract has one of these for "the", since the report stores a repeated line only once. They have its
# length, so every passage stays where it was found.
_ARTICLES = ("the", "any", "one", "its", "our", "all", "her", "his", "new", "old")
_COPIED_TABLES = {"items", "documents", "outputs", "scores", "field_results"}
# For each invented system, the share of the cells that it takes from another contract's row.
_FAULT_RATES = (0.05, 0.15, 0.3)


def _build_review(folder: Path) -> Home:
    """CUAD's 40 contracts are scored, and the stored rows then copied ten times. Scoring 400 would take minutes."""
    with (_CUAD / "master_clauses.csv").open(encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    (texts := folder / "cuad" / "full_contract_txt").mkdir(parents=True)
    files, draw = ContractFiles(_CUAD / "full_contract_txt"), random.Random(0)
    for number, row in enumerate(rows):
        (path,) = files.find(row[0]).values()
        row[0] = Path(shutil.copy(path, texts / f"copy0-{number}.txt")).name
    sheets = {texts.with_name("master_clauses.csv"): rows}
    for rate in _FAULT_RATES:
        sheet = sheets[folder / f"system-{rate}.csv"] = [row.copy() for row in rows]
        for row in sheet:
            # Each field has a column for its clause and one for its value.
            for column in (column for column in range(1, len(header), 2) if draw.random() < rate):
                row[column : column + 2] = draw.choice(rows)[column : column + 2]
    for path, sheet in sheets.items():
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *sheet])
    table, *systems = sheets
    la.evaluate(table, [f"predictions:{each}" for each in systems], home=folder / "home")
    store = Store(Home(folder / "home"))
    results = store.all("metrics")
    original = require(store, "items", Key(*results[0].key.task_split))
    ids = list(stored_documents(store, original))
    items = _store_tenfold(store, original, ids, {})
    for result in results:
        _store_tenfold(store, result, ids, pinned_items(items))
    store.publish()
    return store.home


def _store_tenfold(store: Store, old: Partition, document_ids: Sequence[str], pinned: Mapping[str, str]) -> Partition:
    def copied(column: pa.Array, number: int) -> pa.Array:
        if pa.types.is_list(column.type):
            return pa.ListArray.from_arrays(column.offsets, copied(column.values, number), column.type)
        if not pa.types.is_string(column.type):
            return column
        column = pc.replace_substring(column, " the ", f" {_ARTICLES[number]} ")
        column = pc.replace_substring(column, "copy0-", f"copy{number}-")
        return pc.replace_substring_regex(column, f"({'|'.join(document_ids)})", rf"\1-{number}")

    tables = {}
    for name in _COPIED_TABLES & old.files.keys():
        (rows,) = store.table(old, name).combine_chunks().to_batches()
        copies = ([copied(column, number) for column in rows.columns] for number in range(len(_ARTICLES)))
        tables[name] = pa.concat_tables(pa.table(columns, schema=rows.schema) for columns in copies)
    return store.commit(
        Draft(old.asset, old.key, old.fingerprint, tables, old.facts, {**old.files, **pinned}, old.version)
    )


def _build_tasks(folder: Path) -> Home:
    """Each model is a copy of one of two baselines' results."""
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


def _review_figures(home: Home) -> Iterator[Figure]:
    started = time.process_time()
    written = la.report(home=home.root)
    yield Figure("400 contracts: CPU seconds to write", time.process_time() - started)
    sample = written.report.sample
    yield Figure("400 contracts: cells", sum(sample.asked.values()), at_least=400 * 41)
    yield Figure("400 contracts: megabytes", written.path.stat().st_size / 1e6, at_most=20)
    yield Figure("400 contracts: cells whose texts are left out", sample.left_out)
    with browser_page() as page:
        yield Figure("400 contracts: seconds to open", timed(lambda: page.goto(written.path.as_uri()))[1])
        said = " ".join(page.inner_text("#left-out").split())
    counts = [f"{count:,}" for count in (sample.left_out, sample.documents_left_out, sample.shortened_texts) if count]
    yield Figure("400 contracts: it says what it left out", all(count in said for count in counts), at_least=1)


def _task_figures(home: Home) -> Iterator[Figure]:
    started = time.process_time()
    written = la.report(home=home.root)
    yield Figure("20 tasks: CPU seconds to write", time.process_time() - started)
    yield Figure("20 tasks: results", la.sql("SELECT count(*) FROM results", home=home.root).item(), at_least=400)
    yield Figure("20 tasks: megabytes", written.path.stat().st_size / 1e6, at_most=20)
    with browser_page() as page:
        yield Figure("20 tasks: seconds to open", timed(lambda: page.goto(written.path.as_uri()))[1])
        yield Figure("20 tasks: seconds to filter", timed(lambda: page.select_option("#worse-than", "random-0"))[1])


def measure() -> Iterator[Figure]:
    for build, figures in ((_build_review, _review_figures), (_build_tasks, _task_figures)):
        with tempfile.TemporaryDirectory() as folder:
            yield from figures(build(Path(folder)))
