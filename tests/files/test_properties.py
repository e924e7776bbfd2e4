"""Seeded: whatever is written comes back, and whatever is damaged is an InputError, never a crash."""

import csv
import io
import json
from contextlib import suppress
from pathlib import PurePosixPath, PureWindowsPath
from unittest.mock import patch

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from legal_assets.core.errors import InputError
from legal_assets.core.file_names import safe_file_name
from legal_assets.files import text as text_module
from legal_assets.files.cells import cell_text
from legal_assets.files.json_files import read_records
from legal_assets.files.tables import read_table
from legal_assets.files.text import read_text
from legal_assets.files.yaml_files import read_yaml
from legal_assets.tasks.custom.definition import Definition
from legal_assets.tasks.custom.items import read_items
from legal_assets.tasks.custom.names import task_name
from legal_assets.tasks.custom.options import row_options

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=120)

PROSE = st.text("abcXYZ019 ,;|\"'\\{}[]\t\n§äß„“盗窃罪。😀", max_size=20)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | PROSE,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(PROSE, inner, max_size=3),
    max_leaves=6,
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "file"


@seeded
@given(PROSE, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030"]))
def test_text_is_read_exactly_or_refused(path, prose, encoding):
    text = f"id,text\n1,本院认为{prose}\n"
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    try:
        assert read_text(path) == text
    except InputError:
        assert encoding == "gb18030"


@seeded
@given(
    st.lists(st.dictionaries(PROSE, VALUES, max_size=3), max_size=4), st.booleans(), st.booleans(), st.integers(4, 40)
)
def test_records_do_not_depend_on_where_a_chunk_ends(path, records, as_array, escaped, chunk):
    lines = [json.dumps(each, ensure_ascii=escaped) for each in ([records] if as_array else records)]
    path.write_bytes("\r\n".join(lines).encode())
    with patch.object(text_module, "_CHUNK_BYTES", chunk):
        assert [record for _, record in read_records(path)] == records


@seeded
@given(st.lists(st.tuples(PROSE, PROSE), max_size=5), st.sampled_from(",;\t|"), st.sampled_from([csv.QUOTE_ALL, 0]))
def test_any_cells_survive_any_separator(path, rows, delimiter, quoting):
    csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows([("q", "a"), *rows])
    path.write_bytes(text.getvalue().encode())
    table = read_table(path, lambda names: list(names) == ["q", "a"])
    cleaned = [tuple(map(cell_text, row)) for row in rows]
    assert [tuple(row.cells.values()) for row in table.rows] == [row for row in cleaned if any(row)]


@seeded
@given(st.lists(PROSE.map(cell_text).filter(bool), min_size=2, max_size=5), st.sampled_from([repr, json.dumps]))
def test_a_printed_list_gives_its_options_back(options, printed):
    assert row_options([printed(options)], None) == tuple(options)


def clean_files():
    rows = [["id", "question", "choices", "gold"], [1, "Wer trägt?", "['a', 'b']", 0], [2, "谁?", "c|d", "B"]]
    book, saved, text = openpyxl.Workbook(), io.BytesIO(), io.StringIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    csv.writer(text).writerows(rows)
    records = json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]])
    settings = "name: a\ncolumns: &c {question: 'q', options: [a, b]}\nprompt: |\n  {{q}}\nother: *c\n"
    return [
        saved.getvalue(),
        text.getvalue().encode(),
        text.getvalue().encode("utf-16"),
        records.encode(),
        settings.encode(),
    ]


@settings(seeded, max_examples=400)
@given(
    st.sampled_from(range(5)),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.binary(max_size=3) | PROSE.map(str.encode)), max_size=3),
)
def test_damage_never_ends_in_a_traceback(path, which, edits):
    content = CLEAN[which]
    for place, length, inserted in edits:
        start = int(place * len(content))
        content = content[:start] + inserted + content[start + length :]
    path.write_bytes(content)
    with suppress(InputError):
        read_yaml(path)
    with suppress(InputError):
        found = read_items(Definition("task", path, {}), [path])
        assert found.items or found.problems
        json.dumps([(item.question, item.options) for item in found.items], ensure_ascii=False).encode()


CLEAN = clean_files()


@seeded
@given(st.text(st.sampled_from("./\\:~ \0\ud800aä盗") | st.characters(), max_size=300))
@example("..")
@example("../../etc/passwd")
@example("C:\\x")
@example("nul.json")
@example("盗" * 300)
def test_no_name_leads_out_of_its_folder(name):
    for safe in (safe_file_name(name), safe_file_name(task_name(name))):
        assert PurePosixPath(safe).parts == PureWindowsPath(safe).parts == (safe,)
        assert safe != ".." and len(safe.encode()) <= 160
        assert safe.partition(".")[0].lower() not in ("nul", "con")
