"""CUAD's requests on one real contract of about 3,000 tokens, as a run would build them."""

from bench.harness import DATA
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Request, TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.tasks.base import Source
from legal_assets.tasks.cuad.benchmark import BENCHMARK

_CONTRACT = "RISEEDUCATIONCAYMANLTD"


def contract_requests(name: str, options: RunOptions) -> list[Request]:
    path = DATA / "contracts" / "master_clauses.csv"
    recognised = BENCHMARK.recognise(Candidate(path))
    assert recognised
    source = Source(path, "", BENCHMARK.name, recognised.kind, recognised.feeds)
    found = BENCHMARK.read(TaskSplit(name, "full"), [source])
    items = [item for item in found.items if item.item_id.startswith(_CONTRACT)]
    return BENCHMARK.task(name, found.settings).requests(items, options, found.items)
