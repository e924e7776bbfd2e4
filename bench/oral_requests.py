"""The requests of one real case, as a run would build them."""

from collections.abc import Sequence

from bench.harness import DATA
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Request, TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.tasks.base import Source
from legal_assets.tasks.scotus.benchmark import BENCHMARK


def case_requests(case: str, tasks: Sequence[str], options: RunOptions) -> list[Request]:
    sources = [
        Source(path, "", BENCHMARK.name, found.kind, found.feeds)
        for path in sorted((DATA / "scotus").glob(f"*/*{case}*.json"))
        if (found := BENCHMARK.recognise(Candidate(path)))
    ]
    requests = []
    for name in tasks:
        task, items = BENCHMARK.task(name, {}), BENCHMARK.read(TaskSplit(name, "published"), sources).items
        requests += task.requests(task.select(items, options), options, items)
    return requests


def keyword_requests(options: RunOptions) -> list[Request]:
    """Both keyword tasks of one case in three modes, in the order of the argument, so a slice is its first part."""
    requests = case_requests("Riley v. Bondi", ("scotus_advocate", "scotus_justice"), options)
    heard = {(each.item_id, each.question): len(each.prompt.context) for each in requests if each.mode == 3}
    return sorted(requests, key=lambda each: (heard[each.item_id, each.question], each.question))
