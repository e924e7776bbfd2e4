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


def test_options_that_are_written_into_the_question_are_read_by_their_words():
    question = "法院审查该条款时，应适用哪国的法律?A:瑞士法律;B:法国法律;C:中国法律;D:德国法律。"
    assert extract_label("法院审查该条款时，应适用中国法律。", tuple("ABCD"), question=question) == "C"


def test_a_reply_that_loops_on_one_letter_keeps_its_last_answer():
    assert extract_label("A " * 3000 + "\n\nFinal answer: C", tuple("ABCD")) == "C"
