"""40 and 400 contracts with CUAD's 41 fields: a vendor's sheet and the baseline, in a new home. In CPU seconds."""

import csv
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.harness import DATA, Cost, Figure, command_cost
from legal_assets.tasks.fields.contracts import ContractFiles

_SOURCE = DATA / "contracts"
_COPIES = 10


def _run(folder: Path, copies: int) -> Cost:
    """Each copy of a contract has another text, so that nothing is stored or looked up only once for all of them."""
    with (_SOURCE / "master_clauses.csv").open(encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    texts, table = folder / "full_contract_txt", folder / "master_clauses.csv"
    texts.mkdir(parents=True)
    originals, copied = ContractFiles(_SOURCE / "full_contract_txt"), [header]
    for number, (name, *cells) in enumerate(rows * copies):
        (original,) = originals.find(name).values()
        (texts / f"{number}.txt").write_text(f"Copy {number}\n{original.read_text('utf-8')}", encoding="utf-8")
        copied.append([f"{number}.txt", *cells])
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(copied)
    return command_cost("run", "--data", table, "--model", f"predictions:{table}", "--home", folder / "home")


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        few, many = (_run(Path(folder, str(copies)), copies) for copies in (1, _COPIES))
    yield Figure("seconds, 40 contracts", few.cpu_seconds)
    yield Figure("seconds, 400 contracts", many.cpu_seconds)
    yield Figure("times the time, 400 contracts over 40", many.cpu_seconds / few.cpu_seconds, at_most=12)
    yield Figure("peak memory in MB, 400 contracts", many.megabytes, at_most=1500)
