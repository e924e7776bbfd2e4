import json
from pathlib import Path

import yaml

from legal_assets.scoring.answers import extract_label


def test_every_known_misreading_is_read_right(data):
    rows = [json.loads(line) for line in (data / "faults/replies.jsonl").read_text(encoding="utf-8").splitlines()]
    read = [
        extract_label(
            row["reply"],
            tuple("ABCD"),
            question=row["question"],
            options=row["options"],
            cut_off=row.get("finish_reason") == "length",
        )
        for row in rows
    ]
    assert len(rows) > 50
    assert [(row["reply"], found) for row, found in zip(rows, read, strict=True) if found != row["expected"]] == []


def invented():
    for group in yaml.safe_load((Path(__file__).parent / "invented_replies.yaml").read_text(encoding="utf-8")):
        asked = {name: group.pop(name) for name in ("question", "options", "cut_off") if name in group}
        yield from ((reply, asked, letter) for letter, replies in group.items() for reply in replies)


def test_invented_replies_of_each_kind():
    read = [(reply, extract_label(reply, tuple("ABCD"), **asked), letter) for reply, asked, letter in invented()]
    assert len(read) > 150
    assert [each for each in read if each[1] != each[2]] == []
