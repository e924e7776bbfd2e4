"""Builds the bundled oral argument, a PDF, its background and four question files, from sample_argument.yaml."""

import json
from pathlib import Path
from typing import Any

import yaml

from legal_assets.core.bundled import SAMPLE
from legal_assets.tasks.scotus.kinds import INTENTION, KINDS, PREDICTION, Kind
from legal_assets.tasks.scotus.transcripts.reading import read_transcript
from legal_assets.tasks.scotus.transcripts.transcript import Turn
from scripts.oyez_printer import print_transcript

ARGUMENT = yaml.safe_load(Path(__file__).with_name("sample_argument.yaml").read_text(encoding="utf-8"))


def _question(kind: Kind, turn: Turn, options: list[str], position: int) -> dict[str, Any]:
    right, *wrong = options
    question: dict[str, Any] = {
        "options": dict(zip("ABCD", [*wrong[:position], right, *wrong[position:]], strict=True)),
        "answer": "ABCD"[position],
    }
    if kind is INTENTION:
        return {"question": f'Why did the justice ask "{turn.text}"', **question}
    if kind is PREDICTION:
        return {"question": f"How does {turn.speaker} go on?", **question, "target_justice": turn.speaker}
    statement = {"speaker": turn.speaker, "original_statement": turn.text}
    metadata = {"correct_phrase": right, "category": "legal_concept", "difficulty": "easy", "context_info": statement}
    return {
        "question": f'Which phrase is missing? "{turn.text.replace(right, "____")}"',
        **question,
        "metadata": metadata,
    }


def build(folder: Path) -> None:
    pdf = folder / f"{ARGUMENT['case']}.pdf"
    print_transcript(pdf, ARGUMENT["caption"], ARGUMENT["hearing"], ARGUMENT["turns"])
    pdf.with_suffix(".txt").write_text(ARGUMENT["background"] + "\n", encoding="utf-8")
    turns = read_transcript(pdf).turns
    for offset, kind in enumerate(KINDS.values()):
        conversations = [
            {
                "conversation_id": number,
                "dialogue": "\n".join(
                    f"### {each.speaker}:\n{each.text}" for each in turns if each.conversation_id == number
                ),
                "questions": [
                    _question(kind, turns[entry["turn"]], entry["options"], (offset + index) % 4)
                    for index, entry in enumerate(ARGUMENT["questions"][kind.name])
                    if turns[entry["turn"]].conversation_id == number
                ],
            }
            for number in range(1, turns[-1].conversation_id + 1)
        ]
        document = {
            "note": "Invented sample with model-labelled questions. No real case or person appears in it.",
            "source_file": pdf.name,
            "background": ARGUMENT["background"],
            "conversations": conversations,
        }
        path = folder / f"{kind.file_prefix}{ARGUMENT['case']}.json"
        path.write_text(json.dumps(document, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    build(SAMPLE / "scotus")
