"""The size of a home in which 50 models were run one after the other on 20 questions, with no `gc`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.harness import Figure
from tests.mock_openai import MockOpenAI
from tests.study import Study, reply

_MODELS = 50
_QUESTIONS = 20


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, MockOpenAI(reply) as server:
        study = Study(Path(folder))
        study.write("legal_ptp", _QUESTIONS)
        study.define(server, **(models := {f"invented{number}": False for number in range(_MODELS)}))
        for model in models:
            if (run := study.run(model)).exit_status or run.tallies[model]["computed"] != _QUESTIONS:
                raise RuntimeError(f"The run did not finish: {run.problems}")
        sizes = {
            part.name: sum(path.lstat().st_blocks for path in (part, *part.rglob("*"))) * 512 / 1e6
            for part in study.home.root.iterdir()
        }
    yield Figure(f"MB on disk after {_MODELS} models", sum(sizes.values()), at_most=30)
    for name in ("catalogs", "dagster", "data"):
        yield Figure(f"  of which {name}/", sizes[name])
