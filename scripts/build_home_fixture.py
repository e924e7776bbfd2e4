"""Make tests/store/homes/format-N, a tiny home of the current format: `python -m scripts.build_home_fixture`.

Run it once when the format number rises. The homes of earlier formats must stay as they are.
"""

import os
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from legal_assets.store.format import FORMAT_VERSION
from legal_assets.store.garbage import collect
from legal_assets.store.store import Store
from tests.mock_openai import MockOpenAI
from tests.study import Study, reply

HOMES = Path(__file__).resolve().parents[1] / "tests" / "store" / "homes"
# Stands for the folder in which the home and its data were made.
NEUTRAL = "/study"
# The rest is built anew from these, or is Dagster's own.
_KEPT = ("data", "history", "ledger", "notes", "responses", "format.json")


def _neutral(value: object, folder: str) -> object:
    if isinstance(value, dict):
        return {name: _neutral(inner, folder) for name, inner in value.items()}
    if isinstance(value, list):
        return [_neutral(inner, folder) for inner in value]
    return value.replace(folder, NEUTRAL) if isinstance(value, str) else value


def _copy(source: Path, target: Path, folder: str) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.suffix == ".parquet":
        table = pq.read_table(source)
        pq.write_table(
            pa.Table.from_pylist(_neutral(table.to_pylist(), folder), table.schema), target, compression="zstd"
        )
    else:
        target.write_text(source.read_text("utf-8").replace(folder, NEUTRAL), "utf-8")


def main() -> None:
    target = HOMES / f"format-{FORMAT_VERSION}"
    if target.exists():
        sys.exit(f"{target} exists. Delete it first, if no release has that format.")
    with tempfile.TemporaryDirectory() as folder, MockOpenAI(reply) as server:
        os.environ.update(server.env)
        study = Study(Path(folder).resolve())
        for count in (2, 3):
            study.write("legal_ptp", count)
            study.run("openai:invented", model_settings={"moved_from": "https://models.example/v1"})
        collect(Store(study.home), timedelta(0))
        for path in study.home.root.rglob("*"):
            inside = path.relative_to(study.home.root)
            if path.is_file() and inside.parts[0] in _KEPT:
                _copy(path, target / inside, str(study.folder))


if __name__ == "__main__":
    main()
