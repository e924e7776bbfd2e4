"""A home with results of every benchmark, among them invented replies that try to be more than text."""

import csv
import json
import re

import legal_assets as la
from legal_assets.api.evaluation import Call, run_call
from legal_assets.api.importing import import_outputs
from legal_assets.core.home import Home
from legal_assets.models.registry import resolve_model
from tests.analysis import invented
from tests.mock_openai import MockOpenAI, completion, error

CASES = ("Barnes v. Felix", "Bondi v. VanDerStok", "Cunningham v. Cornell University")
ODD_MODEL = "通义 Größe $1$ <b>"
PLAIN_MODEL = "plain"
HOSTILE_REPLIES = (
    "<script>alert(1)</script>",
    "</script><img src=x onerror=alert(2)><!--",
    "=1+1",
    "'; drop table outputs; --",
    '@SUM(A1), "quoted"\r=2+2\n+3',
    "{{ 7 * 7 }} \x1b[31m",
    "盗窃罪 § 823 BGB, Größe",
)


def write_outs(folder, task, replies, truths):
    folder.mkdir(parents=True, exist_ok=True)
    rows = [
        {"doc_id": index, "prompt_0": f"问题 {index}until", "logit_0": reply, "truth": truth}
        for index, (reply, truth) in enumerate(zip(replies, truths, strict=True))
    ]
    (folder / f"{task}_write_out_info.json").write_text(json.dumps(rows), encoding="utf-8")
    return folder


def question_files(data):
    return sorted(path for case in CASES for path in (data / "scotus").rglob(f"*_{case} _ Oyez.json"))


def run_baselines(home, paths, *names, **plan):
    models = [resolve_model(name, home) for name in names]
    assert run_call(home, Call(paths, models, baselines=False, **plan)).exit_status == 0


def build_home(folder, data):
    home = Home.locate(folder / "home")
    run_baselines(home, question_files(data), "baseline:longest", "baseline:overlap")
    run_baselines(home, [data / "citations" / "fixtures"], "refex")
    truths = ["B"] * len(HOSTILE_REPLIES) + ["C", "D", "B", "A"]
    odd = write_outs(folder / "odd", "legal_lqa", [*HOSTILE_REPLIES, "Answer: C", "D", "C", "D"], truths)
    plain = write_outs(folder / "plain", "legal_lqa", [*truths[:-1], "D"], truths)
    write_outs(odd, "legal_lc", ["可以起诉", "不可以"], ["可以向法院起诉", "不可以"])
    write_outs(plain, "legal_lc", ["可以向法院起诉", "不可以"], ["可以向法院起诉", "不可以"])
    for model, outputs in ((ODD_MODEL, odd), (PLAIN_MODEL, plain)):
        assert import_outputs(outputs, model, home=home.root).exit_status == 0


FAULT = "invented fault <i>on the server</i>"
REFUSAL = "I cannot give legal advice."


def _study_reply(call):
    """`faulty` refuses the first ten clauses and fails on the next four. The judge likes answers that agree."""
    model = call.body["model"]
    if model == "judge":
        agrees = "Invented answer: yes" in call.prompt
        return json.dumps(
            {"reason": f"It <b>{'agrees' if agrees else 'differs'}</b>.", "grade": 0.9 if agrees else 0.2}
        )
    number = invented.number_in(call.prompt)
    if "sublet" in call.prompt:
        return f"Invented answer: {'yes' if number % 4 else 'no'}, under § 540 BGB."
    if model == "faulty":
        if number < 10:
            return completion(None, refusal=REFUSAL)
        return error(400, FAULT) if number < 14 else invented.right_answer(number)
    if call.body["messages"][0]["role"] == "system":
        call.body["model"] = re.sub(r"\d+", "40", model)
    return invented.reply(call)


def build_study(folder):
    """Invented questions, and models on a mock server: priced, limited, faulty, judged and run in variants."""
    home, clauses, leases = folder / "home", folder / "clauses.csv", folder / "leases.csv"
    rows = [
        f"q{n},Is invented clause {n} void?,{invented.right_answer(n)},{'<b>lease</b>' if n < 20 else 'sale'}"
        for n in range(60)
    ]
    clauses.write_text("\n".join(["id,question,answer,Area", *rows]))
    rows = [f"l{n},May the tenant sublet under invented clause {n}?,With consent.,{'ab'[n % 2]}" for n in range(24)]
    leases.write_text("\n".join(["id,question,reference,office", *rows]))
    with MockOpenAI(_study_reply) as server:
        invented.serve(
            home, server, "right90", "right70", "right50", "faulty", "judge", price={"input": 2, "output": 8}
        )
        la.evaluate(clauses, ["right90", "right70", "faulty"], home=home)
        invented.run(home, clauses, "right90", "right70", variant="terse", system="Be terse.")
        invented.run(home, clauses, "right70", variant="sampled", samples=2, temperature=0.7)
        invented.run(home, clauses, "right50", limit=5)
        invented.run(home, leases, "right90", judge="judge")
    sheet = folder / "review.csv"
    la.review_export(sheet, task="leases", model="right90", n=12, home=home)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        reviews = [row | {"grade": 0.7 if "yes" in row["answer"] else 0.1} for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, reviews[0])
        writer.writeheader()
        writer.writerows(reviews)
    la.review_import(sheet, home=home)
    return home
