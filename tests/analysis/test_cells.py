import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from legal_assets.core.cells import write_csv


def through_csv(*cells):
    file = io.StringIO(newline="")
    write_csv(file, [cells])
    (row,) = csv.reader(io.StringIO(file.getvalue(), newline=""))
    return row


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\n=1", "＝1+1", "'=1"])
def test_a_formula_gets_an_apostrophe(text):
    assert through_csv(text) == ["'" + text]


def test_everything_else_is_left_alone():
    cells = ["'; drop table", "<script>", "a=b", "a\r=1", "-3.5", "盗窃罪"]
    assert through_csv(*cells, -2.5, None, ["甲", "b"]) == [*cells, "-2.5", "", '["甲", "b"]']


@given(st.text("'=-+@ \t\r\n\",1a"))
def test_removing_the_apostrophe_restores_the_text(text):
    (cell,) = through_csv(text)
    assert re.sub(r"^'(?='*([\t\r]|\s*[=+@]|\s*-))", "", cell) == text
