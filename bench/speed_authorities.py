"""10,000 answers checked against a list of a million authorities, against eyecite alone reading those answers."""

import csv
import json
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import eyecite

from bench.harness import DATA, Figure
from legal_assets.core.home import Home
from legal_assets.core.records import Item, Response
from legal_assets.tasks.open.authorities.list_files import index_name
from legal_assets.tasks.open.authorities.lists import build_index
from legal_assets.tasks.open.authorities.scorer import CitedAuthorities
from legal_assets.tasks.scorers import Grades

AUTHORITIES, ANSWERS, SAMPLED = 1_000_000, 10_000, 5
PROSE = "The invented claim fails, because the notice came too late and nothing in the record excuses the delay. "


def write_list(path: Path, chance: random.Random) -> Path:
    """The Supreme Court's cases, and invented ones of the lower courts between its parties."""
    with (DATA / "authorities" / "scdb.csv").open(encoding="utf-8", errors="replace") as file:
        real = [(row["caseName"], row["usCite"], row["dateDecision"]) for row in csv.DictReader(file)]
    parties = [party for name, *_ in real for party in name.split(" v. ")]
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerows([("case_name", "citation", "date_filed"), *real])
        for number in range(AUTHORITIES - len(real)):
            citation = f"{number // 1000 + 1} F.2d {number % 1000 + 1}"
            rows.writerow((" v. ".join(chance.sample(parties, 2)), citation, 1925 + number // 15_000))
    return path


def answers(chance: random.Random) -> list[str]:
    """Each has two cited cases, a short form, a statute and a case name with no citation."""
    lines = (DATA / "authorities" / "cited.jsonl").read_text(encoding="utf-8").splitlines()
    cited = [json.loads(line)["text"] for line in lines]
    names = [text[4:].partition(", ")[0] for text in cited if text.startswith("See ")]
    return [
        f"{PROSE}{chance.choice(cited)} Id. {PROSE}See 42 U.S.C. § {number}. {chance.choice(cited)} "
        f"It follows from {chance.choice(names)} too."
        for number in range(ANSWERS)
    ]


def seconds(read: Callable[[str], object], texts: list[str]) -> float:
    started = time.process_time()
    for text in texts:
        read(text)
    return time.process_time() - started


def measure() -> Iterator[Figure]:
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        home, path, texts = Home(Path(folder)), write_list(Path(folder, "list.csv"), chance), answers(chance)
        started = time.process_time()
        build_index(path, index := home.indexes / index_name(path))
        yield Figure("CPU seconds to read the list, once", time.process_time() - started)
        yield Figure("MB of its index", index.stat().st_size / 2**20)
        scorer, item = CitedAuthorities(index.name), Item("1", "1", "Invented?", "")
        scorer.use_home(home)
        # Apart, because the second to read an answer would find its patterns compiled.
        checked = seconds(lambda text: scorer.counts(item, Response(text), Grades()), texts)
        alone = seconds(eyecite.get_citations, texts[::SAMPLED]) * SAMPLED
    yield Figure("CPU seconds of the check", checked)
    yield Figure(f"CPU seconds of eyecite alone, from one answer in {SAMPLED}", alone)
    yield Figure("the check's time over that of eyecite alone", checked / alone, at_most=3)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    yield Figure("peak MB, reading the list included", peak, at_most=2048)
