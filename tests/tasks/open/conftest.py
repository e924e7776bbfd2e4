"""An invented firm's test on a mock server: the answer to question N is worth N mod 5 quarters."""

import csv
import json
import re
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

import legal_assets as la
from tests.mock_openai import MockOpenAI


def fenced(prompt, name):
    return re.search(rf"\[BEGIN {name} (\w+)\]\n(.*)\n\[END {name} \1\]", prompt, re.DOTALL)[2]


def reply(call):
    model = call.body["model"]
    if not model.endswith("judge"):
        number = int(re.search(r"question (\d+)", call.prompt)[1]) if "Invented" in call.prompt else 4
        return f"={model} says {number}, worth {number % 5}"
    if "BEGIN CRITERION" in call.prompt:
        return json.dumps({"reason": "as asked", "met": "unmet" not in fenced(call.prompt, "CRITERION")})
    worth = re.fullmatch(r"=.* worth (\d)", fenced(call.prompt, "ANSWER"))
    return json.dumps({"reason": "by its worth", "grade": int(worth[1]) / 4 if worth and model == "judge" else 0})


@dataclass
class Firm:
    folder: Path
    server: MockOpenAI

    @property
    def home(self):
        return self.folder / "home"

    def write(self, rows, header=("id", "question", "reference")):
        with (self.folder / "leases.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])

    def questions(self, count, reference="Yes."):
        self.write([(f"{number:03}", f"Invented question {number}?", reference) for number in range(count)])

    def define(self, auto_spend=()):
        settings = {"base_url": self.server.url, "retries": 0, "price": {"input": 1, "output": 1}}
        models = {
            name: {"model": f"openai:{name}", "auto_spend": name in auto_spend, "settings": dict(settings)}
            for name in ("a", "b", "judge", "harsh-judge")
        }
        (self.folder / "models.yaml").write_text(yaml.safe_dump({"models": models}))

    def run(self, model="a", data="leases.csv", baselines=False, **options):
        self.server.calls.clear()
        return la.evaluate(self.folder / data, model, baselines=baselines, home=self.home, **options)

    def asked(self, model):
        return sum(call.body["model"] == model for call in self.server.calls)

    def rows(self, sql):
        return la.sql(sql, home=self.home).rows()

    def metric(self, name="score", model="a"):
        where = f"metric = '{name}' AND model = '{model}' AND protocol = 'official'"
        return next(iter(self.rows(f"SELECT value, n, complete FROM metrics WHERE {where}")), None)


@pytest.fixture
def firm(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with MockOpenAI(reply) as server:
        made = Firm(tmp_path, server)
        made.define()
        yield made
