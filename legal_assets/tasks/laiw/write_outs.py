"""LAiW's write-out files: one model's prompts, outputs and truths for one task."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from legal_assets.core.atomic import replacing
from legal_assets.core.errors import ConfigError, InputError, Problem
from legal_assets.files.json_files import read_records
from legal_assets.files.keys import has_keys, lookup
from legal_assets.tasks.laiw.catalog import DEFINITIONS
from legal_assets.tasks.laiw.datasets import text_field
from legal_assets.tasks.laiw.file_names import task_in_name
from legal_assets.tasks.laiw.scorers import first_label_inside

FILE_PATTERN = "*_write_out_info*.json*"
SUFFIX = "_write_out_info.json"
# LAiW's evaluator joins the name of its stop argument to each prompt that it writes out.
_PROMPT_END = "until"
# The official scorer reads legal_ctp_glm in place of legal_ctp for these.
_GLM_MODELS = ("ChatGLM-6B", "Fuzi-Mingcha-6B", "LexiLaw-6B")


@dataclass(frozen=True, slots=True)
class Row:
    # The position after the shuffle, not the dataset's id.
    doc_id: int
    prompt: str
    output: str
    truth: str


def find_write_outs(path: Path, model: str) -> tuple[dict[str, Path], list[Problem]]:
    """One model's file for each task, from a file or a folder."""
    if not path.exists():
        raise ConfigError(f"There is no file or folder {path}.")
    files: dict[str, Path] = {}
    problems = []
    for file in _files_of_one_model(path) if path.is_dir() else [path]:
        if (task := task_in_name(file.stem)) is None:
            problems.append(Problem(str(file), f"its name gives no LAiW task, as legal_ar{SUFFIX} does", path.is_dir()))
        elif task in files:
            raise ConfigError(f"{files[task]} and {file} both hold outputs for {task}. Import one of them.")
        else:
            files[task] = file
    if model in _GLM_MODELS and "legal_ctp_glm" in files:
        files["legal_ctp"] = files.pop("legal_ctp_glm")
    return files, problems


def _files_of_one_model(folder: Path) -> list[Path]:
    by_folder = defaultdict(list)
    for file in sorted(folder.glob(FILE_PATTERN)) or sorted(folder.rglob(FILE_PATTERN)):
        if not file.name.startswith(".") and file.suffix in (".json", ".jsonl"):
            by_folder[file.parent].append(file)
    if not by_folder:
        raise ConfigError(f"{folder} holds no write-out files, such as legal_ar{SUFFIX}.")
    if len(by_folder) > 1:
        names = ", ".join(str(each.relative_to(folder)) for each in by_folder)
        raise ConfigError(f"{folder} holds write-out files in several folders: {names}. Import one model at a time.")
    return by_folder.popitem()[1]


def read_write_out(path: Path) -> list[Row]:
    """Every row, or an error: leaving one out would change the score."""
    rows: list[Row] = []
    for line, record in read_records(path):
        truth = text_field(record, "truth", path, line)
        # An API that refuses a request leaves null behind.
        is_null = has_keys(record, "logit_0") and lookup(record, "logit_0") is None
        output = "" if is_null else text_field(record, "logit_0", path, line)
        given_id = str(lookup(record, "doc_id"))
        doc_id = int(given_id) if given_id.isdecimal() else len(rows)
        rows.append(Row(doc_id, str(lookup(record, "prompt_0") or "").removesuffix(_PROMPT_END), output, truth))
    if not rows:
        raise InputError(path, "holds no rows")
    if len({row.doc_id for row in rows}) < len(rows):
        # Files that were joined repeat their ids. The official scorer counts every row all the same.
        return [replace(row, doc_id=position) for position, row in enumerate(rows)]
    return rows


def write_write_out(folder: Path, task: str, rows: Iterable[Row]) -> Path:
    records = [
        {"doc_id": row.doc_id, "prompt_0": row.prompt + _PROMPT_END, "logit_0": row.output, "truth": row.truth}
        | {name: str(value) for name, value in _row_values(row, DEFINITIONS[task].labels).items()}
        for row in rows
    ]
    path = folder / f"{task}{SUFFIX}"
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(records, indent=4, ensure_ascii=False), encoding="utf-8")
    return path


def _row_values(row: Row, labels: Sequence[str]) -> dict[str, Any]:
    """The per-row columns of LAiW's evaluator, which no scorer reads."""
    if not labels:
        return {"acc": float(row.output.strip() == row.truth)}
    predicted = first_label_inside(row.output, labels)
    pair = ((predicted or "missing").lower(), row.truth.lower())
    return {
        "acc": float(pair[0] == pair[1]),
        "missing": int(predicted is None),
        "f1": pair,
        "macro_f1": pair,
        "mcc": pair,
    }
