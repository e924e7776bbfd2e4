"""For each declared version, what its code makes of fixed, invented inputs."""

import json
import tempfile
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from reportlab.pdfgen.canvas import Canvas

from legal_assets.core.bundled import SAMPLE
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Corpus, Form, Item, Method, Response
from legal_assets.documents.formats import read_file
from legal_assets.documents.ocr import Ocr
from legal_assets.files.candidate import Candidate
from legal_assets.models import bm25
from legal_assets.models.baselines import RULES
from legal_assets.models.registry import open_backend, resolve_model
from legal_assets.scoring.counts import PROTOCOLS
from legal_assets.scoring.intervals import estimate
from legal_assets.scoring.judging.prompts import ATTEMPTS, judge_prompt
from legal_assets.scoring.judging.verdicts import read_verdict
from legal_assets.scoring.ppi import corrected_mean
from legal_assets.tasks.base import ItemSet, Source
from legal_assets.tasks.citations.extractors.results import user_record
from legal_assets.tasks.citations.spans.tags import tagged_spans
from legal_assets.tasks.fields.altered.copies import CopiesRecipe, altered_copies
from legal_assets.tasks.laiw.imports import Import
from legal_assets.tasks.laiw.write_outs import Row
from legal_assets.tasks.open.authorities.scorer import CitedAuthorities
from legal_assets.tasks.open.claims import Claims
from legal_assets.tasks.open.sources import SourceChecks
from legal_assets.tasks.registry import benchmarks
from legal_assets.tasks.scorers import Grades
from legal_assets.tasks.scotus.generation.argument import Argument
from legal_assets.tasks.scotus.generation.questions import generate_questions
from legal_assets.tasks.scotus.kinds import INTENTION, KINDS
from legal_assets.tasks.scotus.transcripts.reading import read_transcript
from tests.documents.word_files import RandomContract

INPUTS = Path(__file__).parent / "inputs"
REPLIES = json.loads((Path(__file__).parent / "replies.json").read_text(encoding="utf-8"))
OPTIONS = (
    RunOptions(),
    RunOptions(fewshot=1, method=Method.GENERATE, max_tokens=9),
    RunOptions(method=Method.OPTION_TEXT),
)


@cache
def tasks_of(name):
    """Each task of a benchmark with its items, from tests/versions/inputs/NAME or else the sample."""
    benchmark, folder = benchmarks()[name], INPUTS / name if (INPUTS / name).is_dir() else SAMPLE / name
    recognised = ((path, benchmark.recognise(Candidate(path))) for path in sorted(folder.iterdir()))
    sources = [Source(path, path.name, name, found.kind, found.feeds) for path, found in recognised if found]
    tasks = []
    for wanted in sorted({fed for source in sources for fed in source.feeds}):
        found = benchmark.read(wanted, sources)
        corpus = Corpus(tuple(found.corpus))
        items = [replace(item, source="", corpus=corpus) for item in (*found.items, *found.streamed)]
        tasks.append((benchmark.task(wanted.task, found.settings), items))
    assert tasks, f"{folder} gives no task"
    return tasks


def reader(name):
    return [(task.name, items) for task, items in tasks_of(name)]


def prompts(name):
    return [
        (each.item_id, each.mode, each.prompt.head, each.prompt.context, each.prompt.tail, each.method, each.labels,
         each.max_tokens, each.stop, each.chat)
        for task, items in tasks_of(name)
        for options in OPTIONS
        for each in task.requests(task.select(items, options), options, items)
    ]  # fmt: skip


def scorer(name):
    found = []
    for task, items in tasks_of(name):
        for protocol in PROTOCOLS:
            scores = [
                (item.cluster_id, score)
                for item in items
                for reply in (item.answer, item.answer[:-3], item.question, *REPLIES)
                if (score := task.score(item, Response(reply), protocol))
            ]
            counts = [(cluster, dict(score.counts)) for cluster, score in scores]
            metrics = estimate(counts, partial(task.metrics, protocol=protocol))
            found.append(([score.predicted for _, score in scores], counts, {n: m.value for n, m in metrics.items()}))
    return found


def retrieval():
    wrong = ["no such file", {"document": "invented_sale", "text": "The seller may deliver the goods"}]
    return [
        (score.counts, list(task.details(item, response)))
        for task, items in tasks_of("retrieval")
        for item, request in zip(items, task.requests(items, RunOptions(), items), strict=True)
        for sources in (bm25.ranking(request), wrong + bm25.ranking(request), [])
        if (score := task.score(item, response := Response("", sources=sources), "official"))
    ]


def sourced_answer():
    (_, (item, _)), *_ = (each for each in tasks_of("retrieval") if each[0].name == "invented_passages")
    reply = 'It says "the tenant may pay the rent" [1]. The seller "shall deliver the goods" [2]. No more is said [3].'
    return replace(item, answer="the first day"), Response(reply, sources=["invented_lease.txt", "invented_sale.txt"])


def source_checks():
    checks, answer = SourceChecks({}), sourced_answer()
    return checks.counts(*answer, Grades()), list(checks.details(*answer, Grades()))


def claims():
    scorer, answer = Claims(SourceChecks({})), sourced_answer()
    return [each.prompt for each in next(scorer.grade(*answer))], list(scorer.details(*answer, Grades()))


def metrics():
    task, _ = tasks_of("scotus")[0]
    found = []
    for size, clusters in ((1, 1), (12, 12), (60, 5), (200, 40)):
        counts = [(str(i % clusters), {"correct": float(i * i % 7 < 2), "unreadable": 0.0}) for i in range(size)]
        estimates = estimate(counts, partial(task.metrics, protocol="official"))
        found.append({name: (each.value, each.low, each.high) for name, each in estimates.items()})
    return found


def reviewing():
    human, judged = np.arange(20) % 5 / 4, np.arange(60) % 5 / 5 + np.arange(60) % 2 / 5
    return [corrected_mean(human, judged[:20], judged[20:], clusters) for clusters in (None, np.arange(60) // 6)]


def grading():
    replies = ('{"reason": "r", "grade": 0.5, "met": true, "times": 2}', "Grade: 1/2", "met: no", *REPLIES)
    found = []
    for task, items in tasks_of("open"):
        for marking in map(task.marking, items):
            for part in marking.parts:
                found.append([judge_prompt(marking, "An answer.", part, attempt) for attempt in range(ATTEMPTS)])
                found.append([read_verdict(Response(reply), part and part.scale).grade for reply in replies])
            found.append(marking.total([1.0] * len(marking.parts)))
    return found


def documents():
    with tempfile.TemporaryDirectory() as folder:
        canvas = Canvas(f"{folder}/form.pdf")
        canvas.drawString(60, 700, "Rent:")
        canvas.acroForm.textfield(name="rent", value="450", x=100, y=695, height=16)
        canvas.save()
        page = "<ol><li>Rent is <s>not</s> due.</ol><table><tr><td><td>X</table>"
        Path(folder, "mail.eml").write_text(f"Subject: Rent\nContent-Type: text/html\n\n{page}")
        for seed in range(3):
            RandomContract(seed).write(Path(folder, f"{seed}.docx"))
        return [(each := read_file(path, Ocr(0)), each.places) for path in sorted(Path(folder).iterdir())]


def audit():
    return [task.checks(items) for name in ("scotus", "custom") for task, items in tasks_of(name)]


def baselines():
    found = []
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        for rule in ("random", "majority", "longest", "shortest", "central", "overlap", "echo"):
            backend = open_backend(resolve_model(f"baseline:{rule}", home), home)
            for task, items in tasks_of("scotus"):
                assert Form.CHOICE in RULES[rule].forms
                found += [reply.output for _, reply in backend.answer(task.requests(items, RunOptions(), items))]
    return found


def extractors():
    citation = {"type": "law", "span": {"start": 4, "end": 9, "text": "§ 823"}, "book": "bgb"}
    return [user_record(given) for given in ([], [citation], {"citations": [citation], "relations": []})]


def tagger():
    tags = ["O", "B-GS", "I-GS", "B-RS", "E-RS", "GS", "GS", "O", "S-VO", "I-LAW"]
    return tagged_spans((3 * place, 3 * place + 2, tag) for place, tag in enumerate(tags))


@cache
def transcript():
    (path,) = (SAMPLE / "scotus").glob("*.pdf")
    return read_transcript(path)


def generation():
    kinds = (kind for kind in KINDS.values() if kind is not INTENTION)
    return [generate_questions(kind, Argument(transcript()), 0, 5).document for kind in kinds]


def imported_items():
    return Import("legal_ptp", "invented", {}, [Row(0, "Q", "A", "B"), Row(1, "Q", "", "Z")]).items(Path("copy"))


def authorities():
    listed = "Doe v. Roe, 999 U.S. 1 (2999)\n99 U.S.C. § 9a\nInvented v Invented [2019] UKSC 999"
    item = Item("1", "1", "Invented?", "", context={"authorities": listed})
    answer = "Doe v. Roe, 999 U.S. 1, 5. Doe v. Poe, 999 U.S. 1; 99 U.S.C. §§ 9a, 9b; [2019] UKSC 999; In re Moe"
    return [
        list(method(item, Response(answer), Grades()))
        for method in (CitedAuthorities().counts, CitedAuthorities().details)
    ]


def altered():
    ((_, items),) = tasks_of("fields")
    recipe = CopiesRecipe(original=("contract_review", "test"), seed=0, limit=6)
    return altered_copies(ItemSet(items), recipe).items


def altered_verdicts():
    (scorer,) = benchmarks()["fields"].task("", {"altered": True}).scorers
    replies = [
        (item, Response(text))
        for item in altered()
        for text in (item.answer, item.context["altered"]["old_answer"], "")
    ]
    return [(scorer.counts(*each, Grades()), list(scorer.details(*each, Grades()))) for each in replies]


PROBES = {
    "altered_copies": altered,
    "altered_scorer": altered_verdicts,
    "authorities": authorities,
    "choice_scorer": partial(scorer, "scotus"),
    "retrieval_scorer": retrieval,
    "open_sources": source_checks,
    "open_claims": claims,
    "metrics": metrics,
    "reviewing": reviewing,
    "grading": grading,
    "documents_reader": documents,
    "audit": audit,
    "baselines": baselines,
    "extractors": extractors,
    "tagger": tagger,
    "scotus_parser": transcript,
    "scotus_generation": generation,
    "laiw_imports": imported_items,
}


def probe(version):
    """A benchmark's `NAME_reader`, `NAME_prompt` and `NAME_scorer` need no entry in PROBES."""
    benchmark, _, part = version.rpartition("_")
    return (
        PROBES[version]()
        if version in PROBES
        else {"reader": reader, "prompt": prompts, "scorer": scorer}[part](benchmark)
    )
