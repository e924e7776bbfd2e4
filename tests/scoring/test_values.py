import csv
from pathlib import Path

import pytest

from legal_assets.core.records import Document
from legal_assets.scoring.values import (
    Notation,
    UnreadableError,
    ValueType,
    is_absent,
    likely_type,
    read_value,
    same_value,
)
from legal_assets.scoring.values.clauses import same_clause
from legal_assets.tasks.fields.cuad import TYPES

MONTH_FIRST = Notation("month_first")

# Each is a type, then texts with one meaning. Every row of a type means something else than its other rows.
MEANINGS = """
date | 2020-06-01 | 6/1/2020 | 06/01/20 | June 1, 2020 | 1 June 2020 | 1st of June, 2020 | 1-Jun-20 | 2020/6/1 | Jun. 1 2020
date | 2020-01-06 | the sixth day of January, 2020 | 6. Januar 2020 | 2020年1月6日 | 2020-01-06T00:00:00Z | January 6,2020
date | 2021-06-01 | The agreement starts on Tuesday, 1 June 2021. | 20210601 | 1er juin 2021 | 1 de junio de 2021
date | 06/[]/2020 | June 2020 | 2020-06 | June __, 2020 | 6/2020
date | []/[]/2020 | 2020
date | 25/12/2020 | 12/25/2020 | 25.12.2020 | 25th December 2020
date | perpetual | Indefinite | in perpetuity
money | $2,500,000 | USD 2.5 million | US$2.5m | 2,500,000.00 dollars | two million five hundred thousand dollars ($2,500,000)
money | $2,500 | $2.5k | 2 500 USD | not to exceed $2,500 | USD2,500
money | £2,500,000 | GBP 2.5m | 2.5 million pounds sterling
money | €2.500.000,00 | 2,5 Mio. EUR | EUR 2,500,000 | 2.5m€
money | C$2,500,000 | CAD 2.5 million | $2.5 million CAD | 2.5 million Canadian dollars
money | $50,000 per year | $50,000 annually | USD 50k p.a. | $50,000/year
money | $50,000 per month | $50,000 monthly
money | Rs. 25,00,000 | INR 25 lakh
money | unlimited | Uncapped | no cap
number | 5% | 5 per cent | five percent (5%) | 5.0 %
number | 1,500 | 1500 | one thousand five hundred
duration | 30 days | thirty (30) days | 30 calendar days | 30-day | 30 days' written notice | not less than 30 days | 30 Tage
duration | 30 business days | thirty working days | 30 Business Days
duration | 1 month | one month | a month | month-to-month
duration | 1 year | 12 Months | successive 1 year | successive one-year terms | twelve (12) months | annually | 1 year (12 months)
duration | 18 months | 1.5 years | 1 year and 6 months | one and a half years
duration | 2 weeks | 14 days | a fortnight
duration | 2 successive 5 years | two additional five-year terms | 2 x 5 years | 5 years, renewable 2 times
duration | 3 successive 5 years
duration | 365 days
names | Acme, Inc. ("Seller"); Birch & Sons Ltd ("Buyer") | Birch and Sons Limited, ACME INC | Seller: Acme; Buyer: Birch & Sons
names | Acme LLC; Birch Holdings Ltd | Acme L.L.C., a Delaware limited liability company, and Birch Holdings Ltd.
names | Acme, Inc.
names | Acme (UK) Ltd; Zoë Park | Zoe Park and Acme (UK) Limited (the Supplier) | 1. Acme (UK) Ltd; 2. Ms. Zoë Park
list | France; Spain; Italy | Italy, Spain and France
list | France; Spain
yes_no | Yes | y | TRUE | Yes, with consent | **Yes** | yes (clause 4)
yes_no | No | N | false | No. | No - only with consent
text | New York | State of New York | the laws of the State of New York | New York law | NY | New York, USA
text | Virginia | Commonwealth of Virginia
text | West Virginia
text | England and Wales | English law | England & Wales
text | Massachusetts; Netherlands | The Netherlands; Massachusetts
text | Non-exclusive licence | nonexclusive licence.
text | Exclusive licence
text | 30 days | thirty (30) days
text | $1,000,000 | USD 1 million
"""
ROWS = [[cell.strip() for cell in line.split("|")] for line in MEANINGS.strip().splitlines()]


def is_same(kind, expected, given):
    read_value(ValueType(kind), expected, MONTH_FIRST)
    try:
        return same_value(ValueType(kind), expected, given, (MONTH_FIRST, MONTH_FIRST))
    except UnreadableError:
        return False


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row[1])
def test_a_value_equals_its_other_spellings_and_no_other_value(row):
    kind, first, *others = row
    assert [text for text in others if not (is_same(kind, first, text) and is_same(kind, text, first))] == []
    different = [text for other in ROWS if other[0] == kind and other is not row for text in other[1:]]
    assert [text for text in different if is_same(kind, first, text)] == []


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("date", "01/02/2024"),
        ("date", "31 April 2024"),
        ("date", "on signature"),
        ("date", "two years after 1 March 2020"),
        ("date", "1 March 2020 or 1 April 2020"),
        ("money", "$2.500"),
        ("money", "12 months' fees"),
        ("money", "150% of the fees"),
        ("money", "the greater of $1m and the fees"),
        ("money", "$1m or €1m"),
        ("duration", "30"),
        ("duration", "30-60 days"),
        ("duration", "30 days, 60 days"),
        ("duration", "not 30 days"),
        ("yes_no", "No idea"),
        ("yes_no", "Maybe"),
        ("text", "x" * 5001),
    ],
    ids=lambda text: text[:40],
)
def test_a_text_that_is_not_one_value_is_refused(kind, text):
    with pytest.raises(UnreadableError):
        read_value(ValueType(kind), text)


@pytest.mark.parametrize(
    ("kind", "text"),
    [("date", "[]/[]/[]"), ("date", "[]/[]/20[]"), ("money", "$[***]"), ("duration", "[* * *] days"), ("money", "No")],
)
def test_a_blank_in_the_contract_states_no_value(kind, text):
    assert read_value(ValueType(kind), text) == ()


def test_saying_that_there_is_no_value_differs_from_a_clause_that_denies():
    absent = ["", "-", "N/A", "None.", "Not found", "Not specified in the contract.", "[* * *]", "No such clause"]
    absent += ["No non-compete clause found.", "The contract does not contain a cap.", "null", "Not stated (see 4)"]
    present = ["No party may assign.", "None of the parties may compete.", "Nonexclusive", "Not exceeding $5", "0"]
    assert [text for text in absent if not is_absent(text)] == []
    assert [text for text in present if is_absent(text)] == []


def test_a_header_gives_bare_numbers_their_unit():
    days, millions = (Notation(unit="days"),) * 2, (Notation(unit="£m"),) * 2
    assert same_value(ValueType.DURATION, "30", "thirty days", days)
    assert not same_value(ValueType.DURATION, "30", "30 business days", days)
    assert same_value(ValueType.MONEY, "2.5", "GBP 2,500,000", millions)
    assert not same_value(ValueType.MONEY, "2.5", "$2,500,000", millions)


CLAUSE = "The Supplier shall not sell flour to any other bakery in Kent for 12 months after the term."


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("A", ["01/02/2024", "", "3 May 2021", "TBD", "perpetual"], "date"),
        ("A", ["$5,000", "N/A", "1200", "Unlimited"], "money"),
        ("Cap", ["2500000", "40000"], "money"),
        ("Seats", ["25", "2020"], "number"),
        ("Fee", ["5%", "2.5%"], "number"),
        ("A", ["3 years", "30 business days", "Perpetual"], "duration"),
        ("A", ["Acme Ltd; Birch Inc.", "Cedar GmbH"], "names"),
        ("Parties", ["Jo Park; Al Stone"], "names"),
        ("A", ["Yes", "No", "", "Yes, with consent"], "yes_no"),
        ("A", [CLAUSE, "No", "No", ""], "clause"),
        ("A", ["France; Spain", "Italy; Malta"], "list"),
        ("Law", ["New York", "England and Wales"], "text"),
        ("A", ["", ""], "text"),
    ],
)
def test_a_column_has_the_type_of_most_of_its_cells(header, cells, kind):
    assert likely_type(header, cells) == kind


MIRROR = "The Customer shall not buy flour from any other mill in Kent for 12 months after the term."
CONTRACT = Document("a.txt", f"4. Price\nThe price is fixed.\n5.1 {CLAUSE} This limit is fair.\n5.2 {MIRROR}\n" + "More. " * 200)


@pytest.mark.parametrize(
    ("marked", "quoted", "same"),
    [
        (CLAUSE, [CLAUSE.upper()], True),
        (CLAUSE, [f"Clause 5.1: “{CLAUSE}”"], True),
        (CLAUSE, [f"{CLAUSE} This limit is fair."], True),
        (CLAUSE, ["The Supplier shall not sell flour ... in Kent for 12 months"], True),
        (CLAUSE, ["to any other bakery in Kent for 12 months after the term. This limit is fair."], True),
        (CLAUSE, [CLAUSE, MIRROR], True),
        (CLAUSE, [CLAUSE, "The Supplier must pay a fine of nine pounds."], False),
        (CLAUSE, [CLAUSE.replace("12", "24")], False),
        (CLAUSE, [CLAUSE.replace("not ", "")], False),
        (CLAUSE, [CLAUSE.replace("Supplier", "Customer")], False),
        (CLAUSE, [MIRROR], False),
        (CLAUSE, ["The Supplier shall not"], False),
        (CLAUSE, [CONTRACT.text], False),
        ("Clause 5.1", [CLAUSE], True),
        ("Clause 5.1", ["s. 5.1"], True),
        ("Clause 5.1", [MIRROR], False),
    ],
)
def test_a_clause_may_start_and_end_elsewhere_but_keeps_its_words(marked, quoted, same):
    assert same_clause([marked], quoted, [CONTRACT]) is same


def test_every_real_normal_form_is_read_as_its_type(data):
    with (data / "contracts" / "master_clauses.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    cells = [(kind, row[f"{name}-Answer"]) for name, kind in TYPES.items() for row in rows if row[f"{name}-Answer"]]
    assert len(cells) > 220
    assert {text for kind, text in cells if not read_value(kind, text, MONTH_FIRST)} == {
        "[]/[]/[]",
        "[]/[]/19[]",
        "[]/[]/20[]",
    }
