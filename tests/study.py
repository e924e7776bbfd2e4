"""A small study for these tests: invented questions in LAiW's layout, and a model on a mock server."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path

import yaml

from legal_assets.api.evaluation import Call, run_call
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.models.registry import resolve_model
from legal_assets.store.reading import query

# Everything that two runs of the same study must agree on.
RESULT_QUERIES = (
    "SELECT * EXCLUDE (seconds) FROM outputs ORDER BY model, task, item_id",
    "FROM scores ORDER BY model, task, item_id, protocol",
    "FROM metrics ORDER BY model, task, protocol, metric",
    "FROM leaderboard ORDER BY model, benchmark, protocol, level",
)
# Results whose metrics, scores and outputs do not belong together. There must never be one.
TORN = """
SELECT model, task FROM (FROM metrics WHERE metric = 'score' AND protocol = 'official') m
FULL JOIN (SELECT model, task, count(*) AS asked FROM outputs GROUP BY ALL) o USING (model, task)
FULL JOIN (SELECT model, task, count(*) AS scored FROM scores WHERE protocol = 'official' GROUP BY ALL) s
    USING (model, task)
FULL JOIN results r USING (model, task)
WHERE NOT coalesce(m.n = asked AND m.n = scored AND m.n = r.requests, false)
"""


def reply(call):
    return "ABC"[zlib.crc32(call.prompt.encode()) % 3]


@dataclass
class Study:
    folder: Path

    @property
    def home(self):
        return Home(self.folder / "home")

    @property
    def data(self):
        return self.folder / "data"

    def write(self, task, count, *, questions=None, answers=None):
        """`questions` and `answers` replace those of some rows."""
        self.data.mkdir(parents=True, exist_ok=True)
        rows = (
            {
                "id": number,
                "query": (questions or {}).get(number, f"Invented question {number} of {task}"),
                "answer": (answers or {}).get(number, "ABC"[number % 3]),
            }
            for number in range(count)
        )
        scratch = self.data / ".saving"
        scratch.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return scratch.replace(self.data / f"{task}.jsonl")

    def define(self, server, *, concurrency=2, **auto_spend):
        """Write models.yaml. Each keyword names a model, and says whether automation may pay for it."""
        settings = {"base_url": server.url, "concurrency": concurrency, "retries": 0}
        models = {
            name: {"model": f"openai:{name}", "auto_spend": allowed, "settings": dict(settings)}
            for name, allowed in auto_spend.items()
        }
        self.home.root.mkdir(parents=True, exist_ok=True)
        (self.home.root / "models.yaml").write_text(yaml.safe_dump({"models": models}))

    def run(self, *models, tasks=(), baselines=False, **options):
        specs = [resolve_model(name, self.home) for name in models]
        return run_call(self.home, Call([self.data], specs, tasks, None, RunOptions(**options), baselines))

    def rows(self, sql, *parameters):
        return [tuple(row.values()) for row in query(self.home, sql, parameters)]

    def results(self):
        return [self.rows(sql) for sql in RESULT_QUERIES]
