"""A home with results of every benchmark, among them invented replies that try to be more than text."""

import json

from legal_assets.api.evaluation import Call, run_call
from legal_assets.api.importing import import_outputs
from legal_assets.core.home import Home
from legal_assets.models.registry import resolve_model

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
