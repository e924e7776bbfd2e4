import csv
import io
import json
import zipfile
from datetime import datetime

import openpyxl
import pyarrow
import pyarrow.feather
import pyarrow.parquet
import pytest

from legal_assets.core.errors import InputError
from legal_assets.files import limits
from legal_assets.files.keys import has_keys
from legal_assets.files.tables import find_columns, read_table
from legal_assets.files.workbooks import UNCALCULATED, Workbook

HEADER = ["question", "answer", "year"]
ROWS = [['Wer trägt, "im Zweifel"; die\nLast?', "§ 823 盗窃罪", "2020"], ["Who, if anyone, pays?", "Nobody", "2021"]]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def is_header(names):
    return has_keys(names, "question", "answer")


def delimited(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def records(path, test=is_header):
    table = read_table(path, test)
    assert not [problem for problem in table.problems if not problem.warning]
    return [row.cells for row in table.rows]


@pytest.mark.parametrize("test", [is_header, None])
@pytest.mark.parametrize(
    "content",
    [
        delimited([HEADER, *ROWS]),
        delimited([HEADER, *ROWS], delimiter=";"),
        delimited([HEADER, *ROWS], delimiter="\t"),
        delimited([HEADER, *ROWS], quoting=csv.QUOTE_ALL).replace('","', '", "'),
        delimited([HEADER, *ROWS], quoting=csv.QUOTE_ALL).replace('","', '" ,"').replace('"\r', '" \r'),
        "sep=;\n" + delimited([HEADER, *ROWS], delimiter=";"),
        delimited([["Exam 2024"], [], ["Exported:", "today"], HEADER, ROWS[0], [], ["", "", ""], ROWS[1], ["  "]]),
        delimited([[f" {cell} " for cell in row] + [""] for row in (HEADER, *ROWS)]),
        delimited([HEADER, ROWS[0], HEADER, ROWS[1]]),
        delimited([HEADER, *ROWS]).replace("ä", "a\u0308").replace("Nobody", "Nobody\0"),
        json.dumps(RECORDS),
        json.dumps({"title": "Exam", "questions": RECORDS}),
        json.dumps(RECORDS[0]) + "\n" + json.dumps({key.upper(): value for key, value in RECORDS[1].items()}),
    ],
    ids=range(13),
)
def test_text_layouts_give_the_same_rows(tmp_path, content, test):
    (tmp_path / "a.csv").write_bytes(content.encode())
    assert records(tmp_path / "a.csv", test) == RECORDS


def test_binary_formats_and_pandas_json_give_the_same_rows(tmp_path):
    typed = [record | {"year": float(record["year"])} for record in RECORDS]
    table = pyarrow.Table.from_pylist(typed)
    pyarrow.parquet.write_table(table, tmp_path / "parquet")
    pyarrow.feather.write_feather(table, tmp_path / "arrow")
    with pyarrow.ipc.new_stream(tmp_path / "stream", table.schema) as stream:
        stream.write_table(table)
    workbook(tmp_path / "excel", One=[["Exam"], [], [None, *HEADER], *([None, *each.values()] for each in typed)])
    (tmp_path / "pandas").write_text(json.dumps({name: dict(enumerate(table[name].to_pylist())) for name in HEADER}))
    (tmp_path / "columns").write_text(json.dumps(table.to_pydict()))
    assert [records(path) for path in tmp_path.iterdir()] == [RECORDS] * 6


def test_every_sheet_is_read_or_named(tmp_path):
    book = workbook(tmp_path / "a", Notes=[["Hi"]], One=[HEADER, ROWS[0]], Two=[HEADER, ROWS[1]], Old=[HEADER, *ROWS])
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "a")
    table = read_table(tmp_path / "a", is_header)
    assert [row.place for row in table.rows] == ["sheet One, row 2", "sheet Two, row 2"]
    assert [problem.cause for problem in table.problems] == [
        "the sheet 'Notes' has other columns, so it is skipped",
        "the sheet 'Old' is hidden, so it is skipped",
    ]
    assert len(read_table(tmp_path / "a", is_header, sheet="old").rows) == 2
    with pytest.raises(InputError, match="no sheet 'Three'; its sheets are Notes, One"):
        read_table(tmp_path / "a", is_header, sheet="Three")


def test_cells_read_as_the_spreadsheet_shows_them(tmp_path):
    rows = [["a_x000D_\nb", 0.05, "merged"], [datetime(2024, 1, 2), 0.1 + 0.2], ["=1+1", True, 0]]
    book = workbook(tmp_path / "a", One=[HEADER, *rows])
    book["One"]["B2"].number_format = "0%"
    book["One"].merge_cells("C2:C3")
    book.save(tmp_path / "a")
    assert [list(record.values()) for record in records(tmp_path / "a")] == [
        ["a\nb", "5%", "merged"],
        ["2024-01-02", "0.3", "merged"],
        [UNCALCULATED, "True", "0"],
    ]


def test_tabs_need_no_quoting(tmp_path):
    (tmp_path / "a").write_text('question\tanswer\n"Stop," he said\tYes\n"Never closed\tNo\n')
    assert [record["question"] for record in records(tmp_path / "a")] == ['"Stop," he said', '"Never closed']


def test_a_row_with_too_many_or_few_cells_is_named_and_the_rest_kept(tmp_path):
    (tmp_path / "a").write_text('question,answer\n"two\nlines",a\nwho, if anyone,b\nlast\n')
    table = read_table(tmp_path / "a", is_header)
    assert [row.line for row in table.rows] == [2, 5]
    assert table.problems[0].cause.startswith("line 4: has 3 cells, but the header has 2")
    assert table.problems[1].warning and table.problems[1].cause.startswith("line 5: has fewer cells")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'question,answer\na,b\n"open,c\nd,e\n', "line 3: a quotation mark is not closed"),
        (b"question,answer,Answer\na,b,c\n", "line 1: two columns are named 'answer'"),
        (b"", "is empty"),
        (b"PK\x03\x04 cut", "is not an Excel workbook, or is damaged"),
        (b"PAR1 cut", "is not a Parquet or Arrow file, or is damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as .xlsx"),
    ],
)
def test_a_fault_names_its_cause(tmp_path, content, cause):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "a", is_header)


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WHOLE_BYTES", 2**20)
    with zipfile.ZipFile(tmp_path / "a", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2**21)
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        find_columns(tmp_path / "a")


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ("MAX_ROWS", "question,answer\n" + "q,a\n" * 11, "the limit of 10 rows"),
        ("MAX_COLUMNS", ",".join(f"c{n}" for n in range(11)), "or 10 columns"),
        ("MAX_COLUMNS", "\n".join(json.dumps({f"c{n}": 1}) for n in range(11)), "or 10 columns"),
        ("MAX_WHOLE_BYTES", "question,answer\nq,a", "is larger than the limit"),
    ],
    ids=range(4),
)
def test_a_table_past_a_limit_is_refused(tmp_path, monkeypatch, limit, content, cause):
    monkeypatch.setattr(limits, limit, 10)
    (tmp_path / "a").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "a", is_header)


def test_a_workbook_gives_percentages_currencies_and_units_as_it_shows_them(tmp_path):
    accounting = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'
    shown = [
        (0.05, "0.00 %", "5.00 %"),
        (0.05, r"0.0\ %", "5.0 %"),
        (-0.125, "0.0#%;[Red]0.0#%", "-12.5%"),
        (5, r"0\%", "5%"),
        (1234.5, r"#,##0.00\ [$€-407]", "1,234.50 €"),
        (-1234.5, "[$£-809]#,##0", "-£1,235"),
        (100, '"CHF "General', "CHF 100"),
        (1234.5, accounting, "$1,234.50"),
        (-3, accounting, "$(3.00)"),
        (0, accounting, "$0.00"),
        (2_500_000, '$0.0,,"M"', "$2.5M"),
        (1234567, r'[>=10000000]"₹"##\,##\,##\,##0;[>=100000]"₹"##\,##\,##0;"₹"##,##0', "₹12,34,567"),
        (0.05, "[<0.1]0.0%;0%", "5.0%"),
        (1234.5, r'#\ ##0.00\ "zł"', "1 234.50 zł"),
        (234.5, r"[$CHF-807]\ #'##0.00", "CHF 234.50"),
        (80836, r"00\-0000", "08-0836"),
        (30, '0 "days"', "30 days"),
        (0, '"Yes";;"No"', "No"),
        (7, "000", "007"),
        (-1234.567, "#,##0.00;(#,##0.00)", "-1234.567"),
        (0.5, "# ?/?", "0.5"),
        (1200, "0.00E+00", "1200"),
        (3, "@", "3"),
    ]
    book = openpyxl.Workbook()
    book.active.append(["value"])
    for row, (value, code, _) in enumerate(shown, 2):
        book.active.cell(row, 1, value).number_format = code
    book.save(tmp_path / "t.xlsx")
    assert [row.cells["value"] for row in read_table(tmp_path / "t.xlsx").rows] == [text for _, _, text in shown]


def test_cells_that_have_only_a_colour_are_not_made(data):
    book = Workbook(data / "faults/coloured_last_column.xlsx")
    assert [len(cells) for _, cells in book.rows_below(book.sheet_names[0], 1)] == [2] * 2000
