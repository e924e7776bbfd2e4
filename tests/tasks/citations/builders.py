"""Small citation datasets, and their figures without the pipeline."""

import json

from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.call_checks import register_models
from legal_assets.models.registry import resolve_model
from legal_assets.scoring.counts import PROTOCOLS
from legal_assets.tasks.citations.api import compare_documents
from legal_assets.tasks.citations.choosing import Choice, choose_in_folder
from legal_assets.tasks.citations.summary import Tally

TEXT = "Nach § 823 BGB haftet, wer schädigt (BGH, VI ZR 1/20)."


def cite(text, quote, kind="law", name="c1", **fields):
    start = text.index(quote)
    return {"id": name, "type": kind, "span": {"start": start, "end": start + len(quote), "text": quote}, **fields}


def gold(text=TEXT):
    return [cite(text, "§ 823 BGB", book="bgb", number="823"), cite(text, "VI ZR 1/20", "case", "c2")]


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in records), encoding="utf-8")
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_dataset(folder, documents=None, annotations=None):
    write_lines(folder / "documents.jsonl", [{"doc_id": "d", "text": TEXT}] if documents is None else documents)
    write_lines(
        folder / "annotations.jsonl", [{"doc_id": "d", "citations": gold()}] if annotations is None else annotations
    )
    return folder


def compare(folder, engine, tmp_path, split=None):
    """Each document's comparison, and the problems."""
    home, comparisons = Home(tmp_path / "home"), []
    choice = Choice(folder, "validation", choose_in_folder(folder, split, "validation").datasets)
    register_models(home, [resolve_model(engine, home)], RunOptions())
    problems = compare_documents(ModelPool(home), choice, engine, RunOptions(), [comparisons.append])
    return comparisons, problems


def figures(comparisons, protocol=PROTOCOLS[0]):
    tally = Tally(protocol)
    for comparison in comparisons:
        tally.add(comparison.item.cluster_id, comparison.counts[protocol])
    return tally.figures()


def flat(value, prefix=""):
    if not isinstance(value, dict) or not value:
        return {prefix: value or 0}
    return {path: leaf for key, inner in value.items() for path, leaf in flat(inner, f"{prefix}/{key}").items()}
