import json
import os
import tracemalloc

import pytest

from legal_assets.core.errors import InputError
from legal_assets.files import limits
from legal_assets.files.candidate import Candidate
from legal_assets.files.json_files import read_json, read_records
from legal_assets.files.keys import find_key, lookup, respell

RECORDS = [{"id": 1, "text": "§ 823 盗窃罪"}, {"id": 2, "text": "本院认为"}]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]


def saved(tmp_path, content, name="file.jsonl", encoding="utf-8"):
    (tmp_path / name).write_bytes(content.encode(encoding))
    return tmp_path / name


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "no suffix"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "gb18030"])
@pytest.mark.parametrize(
    "content",
    [
        "\n".join(LINES),
        "\ufeff" + "\r\n\r\n".join(LINES) + "\r\n \r\n",
        "\n\ufeff".join(LINES),
        json.dumps(RECORDS, ensure_ascii=False, indent=2),
    ],
)
def test_lines_and_arrays_read_alike_under_any_name(tmp_path, content, encoding, name):
    path = saved(tmp_path, content, name, encoding)
    assert [record for _, record in read_records(path)] == RECORDS
    assert Candidate(path).first_record == RECORDS[0]


def test_each_record_has_its_own_line(tmp_path):
    assert [line for line, _ in read_records(saved(tmp_path, '[\n{"a":\n1},\n\n{"a": 2}]\n{"a": 3}'))] == [2, 5, 6]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"a": 1}\n\n{"a": oops}\n{"a": 3}', "line 3: is not valid JSON"),
        ('{"a": 1}\n{"a": "cut', "line 2: is not valid JSON, or is cut off"),
        ('[{"a": 1},\n{"a": 2}', "line 2: is not valid JSON, or is cut off"),
        ('[{"a": 1},', "is cut off"),
        ('{"a": 1, "a": 2}', "two values for the key a"),
        ('{"a":' * 101 + "1" + "}" * 101, "nested deeper than the limit of 100"),
        ("[" * 100_000, "nested deeper than the limit of 100"),
        ("9" * 5000, "too many digits"),
    ],
    ids=range(8),
)
def test_a_fault_names_its_line_and_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        list(read_records(saved(tmp_path, content)))


def test_one_value_is_neither_none_nor_two(tmp_path):
    with pytest.raises(InputError, match="is empty"):
        read_json(saved(tmp_path, " \n"))
    with pytest.raises(InputError, match="line 2: holds a second JSON value"):
        read_json(saved(tmp_path, "{}\n{}"))


def test_half_an_emoji_is_replaced_and_a_whole_one_kept(tmp_path):
    assert read_json(saved(tmp_path, r'{"a": ["x\ud83dy", "\ud83d\ude00"]}')) == {"a": ["x\ufffdy", "😀"]}


def test_an_endless_record_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_CHARACTERS", 1000)
    with pytest.raises(InputError, match="line 2: a JSON value is longer than the limit"):
        list(read_records(saved(tmp_path, '{}\n{"a": "' + "x" * 10**6)))


@pytest.mark.parametrize("layout", ["{}", "[{}]"])
def test_memory_does_not_grow_with_the_file(tmp_path, layout):
    separator = "\n" if layout == "{}" else ","
    path = saved(tmp_path, layout.format(separator.join([json.dumps({"text": "x" * 10_000})] * 2000)))
    tracemalloc.start()
    count = sum(1 for _ in read_records(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 2000
    assert peak < path.stat().st_size / 5


def test_the_first_record_of_a_huge_file_needs_only_its_start(tmp_path):
    path = saved(tmp_path, '{"Doc ID": 1}\n' * 1000)
    os.truncate(path, 4 * 2**30)
    assert Candidate(path).has_keys("doc_id")


@pytest.mark.parametrize("content", ["{{text}} is a template", r"{\rtf1 a letter}", "[1] A footnote", ""])
def test_other_text_with_brackets_has_no_record(tmp_path, content):
    assert Candidate(saved(tmp_path, content, "notes.txt")).first_record == {}


def test_keys_are_found_whatever_their_case_and_spacing():
    record = {" Doc ID ": 1, "rawText": 2, "Gold": 3, "gold": 4}
    assert (lookup(record, "doc_id"), lookup(record, "answer", "raw_text"), lookup(record, "gold")) == (1, 2, 4)
    assert find_key(record, "answer") is None
    assert respell(record, ["doc_id", "gold"]) == {"doc_id": 1, "rawText": 2, "Gold": 3, "gold": 4}
