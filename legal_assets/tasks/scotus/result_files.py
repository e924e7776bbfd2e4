"""The published layout of result files: one JSON file for each case and mode, and a summary for each model."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from legal_assets.core.file_names import safe_file_name
from legal_assets.core.records import Item
from legal_assets.tasks.choice import letters
from legal_assets.tasks.scotus.kinds import MODES, Kind
from legal_assets.tasks.scotus.prompts import shown_transcript

_MODE_NAMES = {1: "background only", 2: "with the current conversation", 3: "with earlier conversations too"}

Group = TypeVar("Group", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Verdict:
    item: Item
    mode: int
    predicted: str | None
    reply: str

    @property
    def correct(self) -> bool:
        return self.predicted == self.item.answer


def result_files(
    kind: Kind, model: str, timestamp: str, verdicts: Sequence[Verdict], caveat: str | None
) -> dict[Path, str]:
    """Each file's text by its path under `result_mode`. `caveat` says why the result is incomplete, if it is."""
    name = safe_file_name(model)
    folder = Path(kind.result_folder, name)
    files = {folder / f"{name}_overall_accuracy_summary.txt": _summary(kind, model, verdicts, caveat)}
    for (case, mode), group in _grouped(verdicts, lambda each: (each.item.cluster_id, each.mode)).items():
        correct = sum(each.correct for each in group)
        document = {
            "evaluation_timestamp": timestamp,
            "case": case,
            "mode": mode,
            "complete": caveat is None,
            "total_questions": len(group),
            "correct_answers": correct,
            "accuracy": correct / len(group),
            "task_type": kind.task_type,
            "model_used": model,
            "used_cumulative_context": mode == 3,
            "detailed_results": [_detail(each) for each in group],
        }
        files[folder / f"{safe_file_name(case)}_mode{mode}.json"] = json.dumps(document, indent=2, ensure_ascii=False)
    return files


def _grouped(verdicts: Sequence[Verdict], key: Callable[[Verdict], Group]) -> dict[Group, list[Verdict]]:
    groups = defaultdict(list)
    for verdict in verdicts:
        groups[key(verdict)].append(verdict)
    return groups


def _detail(verdict: Verdict) -> dict[str, Any]:
    item = verdict.item
    return {
        "conversation_id": item.metadata["conversation_id"],
        "question_index": item.metadata["question_index"],
        "question": item.question,
        "options": dict(zip(letters(item), item.options, strict=True)),
        "correct_answer": item.answer,
        "model_answer": verdict.predicted,
        "model_response": verdict.reply,
        "is_correct": verdict.correct,
        "context_length": len(item.context["background"]) + len(shown_transcript(item, verdict.mode)),
        "metadata": item.context["file_metadata"],
    }


def _accuracy(verdicts: Sequence[Verdict]) -> str:
    correct = sum(each.correct for each in verdicts)
    return f"{100 * correct / len(verdicts):.2f}% ({correct}/{len(verdicts)})"


def _summary(kind: Kind, model: str, verdicts: Sequence[Verdict], caveat: str | None) -> str:
    by_mode = _grouped(verdicts, lambda each: each.mode)
    titles = {mode: f"Mode {mode} ({_MODE_NAMES[mode]})" for mode in MODES if mode in by_mode}
    lines = [f"Model: {model}", f"Task: {kind.task_type}", *([f"INCOMPLETE: {caveat}"] if caveat else []), ""]
    lines += [f"{title}: {_accuracy(by_mode[mode])}" for mode, title in titles.items()]
    for mode, title in titles.items():
        lines += ["", f"{title}, by case and conversation"]
        for case, of_case in _grouped(by_mode[mode], lambda each: each.item.cluster_id).items():
            lines.append(f"  {case}: {_accuracy(of_case)}")
            by_conversation = _grouped(of_case, lambda each: each.item.metadata["conversation_id"])
            lines += [f"    Conversation {number}: {_accuracy(group)}" for number, group in by_conversation.items()]
    return "\n".join(lines) + "\n"
