"""Two Celery workers against one, on one task and a model that takes a second for each reply, eight at a time."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.harness import Figure, timed
from legal_assets.cluster.settings import Queue
from scripts.local_cluster import LocalCluster
from tests.mock_openai import MockOpenAI
from tests.study import Study, reply

_REQUESTS, _SECONDS_PER_REPLY, _AT_A_TIME = 640, 1.0, 8


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, MockOpenAI(reply, _SECONDS_PER_REPLY) as server:
        study, times = Study(Path(folder).resolve()), []
        study.write("legal_ptp", _REQUESTS)
        study.define(server, concurrency=_AT_A_TIME, one=False, two=False)
        with LocalCluster(study.home) as cluster:
            cluster.start_servers()
            study.run("baseline:random")  # Reads the data, so that neither side pays for that.
            for model in ("one", "two"):
                cluster.start_worker([Queue.CPU])
                outcome, seconds = timed(partial(study.run, model))
                if outcome.tallies[model]["computed"] != _REQUESTS:
                    raise RuntimeError(f"The run did not finish: {outcome.problems}")
                times.append(seconds)
                yield Figure(f"seconds from the call to the leaderboard, {model} at work", seconds)
    yield Figure("times as fast", times[0] / times[1], at_least=1.7)
