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
from legal_assets.tasks.cuad.master_clauses import TYPES

MONTH_FIRST = Notation("month_first")

# Each is a type, then texts with one meaning. Every row of a type means something else than its other rows.
MEANINGS = Path(__file__).with_name("invented_spellings.txt").read_text(encoding="utf-8")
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
        ("yes_no", "1. No"),
        ("yes_no", "No\nidea"),
        ("money", "None, except $50,000 for data loss"),
        ("names", "None other than Acme Ltd"),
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
    absent += ["The governing law is not specified.", "Law: Not specified", "Not addressed in this section", "{}"]
    absent += ["Nothing found", "Not specified [1]", "N/A - one-off purchase", "Not stated, but see Schedule 2"]
    absent += ["None (Section 7 only covers confidentiality)", "Not stated; it cannot be calculated", "N/A (Form 10-K)"]
    absent += ["Not specified.\n\nThe term is 2 years.", "N/A - no cap is specified", "Not stated—the text is cut"]
    present += ["None (uncapped)", "None, except for fraud", "N/A (probably Delaware)", "Not stated (New York law)"]
    present += ["The contract does not say, but presumably Ohio", "Support is not included", "None; 30 days"]
    present += ["The price is not specified in the Order", "Ohio but the venue is not specified", "Null-modem cables"]
    present += ["Ohio\nVenue: not specified", "Supplier: not specified; Customer: Acme", "Nothing herein is a licence"]
    present += ["No warranty is given, express or implied"]
    assert [text for text in absent if not is_absent(text)] == []
    assert [text for text in present if is_absent(text)] == []


@pytest.mark.parametrize(
    ("kind", "one", "other", "same"),
    [
        ("duration", "30 days before expiry", "30 days after expiry", False),
        ("duration", "30 days before expiry", "30 days after notice", True),
        ("duration", "not less than 30 days", "not more than 30 days", False),
        ("duration", "not less than 30 days", "at least 30 days", True),
        ("duration", "not less than 30 days", "30 days", True),
        ("duration", "30 days", "less than 30 days", False),
        ("duration", "30 days", "no less than 30 days", True),
        ("duration", "30 days", "cannot be less than 30 days", True),
        ("duration", "at most 30 days", "cannot be less than 30 days", False),
        ("money", "$1m", "in no event shall the Supplier's liability be more than $1m", True),
        ("money", "at least $1m", "in no event shall liability exceed $1m", False),
        ("money", "£500", "500 Egyptian pounds", False),
        ("money", "EGP 500", "500 Egyptian pounds", True),
        ("money", "$1m", "$1m and the fees paid", False),
        ("duration", "1 month", "semi-monthly", False),
        ("date", "on or after 1 May 2024", "on or before 1 May 2024", False),
        ("money", "£100 plus VAT", "£100 including VAT", False),
        ("money", "£100 plus VAT", "£100 (excl. VAT)", True),
        ("money", "minimum $50", "up to $50", False),
        ("money", "$500 annually", "$500 semi-annually", False),
        ("money", "$500 monthly", "$500 every other month", False),
        ("money", "$500 per month", "$500 per annum payable monthly", False),
        ("money", "$500 per year", "$500 per annum payable monthly", True),
        ("money", "$500 per year", "$500 payable monthly", False),
        ("money", "£500 per annum", "£500 p/a", True),
        ("money", "£500 per month", "£500p.a.", False),
        ("money", "Unlimited", "Capped at the fees paid, but unlimited for death", False),
        ("number", "LIBOR + 2%", "SOFR + 2%", False),
        ("number", "4% above base rate", "4% below base rate", False),
        ("number", "5% of net sales", "5% of gross sales", False),
        ("number", "more than 50%", "at least 50%", False),
        ("names", "Acme GmbH", "Acme GmbH & Co. KG", False),
        ("names", "Acme Ltd", "Acme Pty Ltd", False),
        ("names", "Acme Co.", "Acme Co., Ltd.", True),
        ("names", "Acme (UK)", "Acme (Ireland)", False),
        ("names", "Acme Ltd (Owner); Birch Inc (Operator)", "Acme Ltd (Acme); Birch Inc (Birch)", True),
        ("names", "Acme (Owner)", "Acme (Acme)", True),
        ("names", "Acme, Inc. (Delaware)", "Acme, Inc. (US)", True),
        ("names", "Acme (UK); Acme (Ireland)", "Acme (UK)", False),
        ("names", "Acme (UK)", "Acme (United Kingdom)", True),
        ("names", "Acme (UK)", "Acme (Supplier)", True),
        ("names", "Acme (Supplier)", "Acme (Vendor)", True),
        ("yes_no", "Yes - 30 days", "Yes - 180 days", False),
        ("yes_no", "Yes - 30 days", "Yes, on thirty (30) days' notice after 2 years", True),
        ("yes_no", "Yes - 1 year", "Yes (12 months)", True),
        ("yes_no", "Yes - 30 days", "Yes, for a fee of $500 (clause 4)", True),
        ("yes_no", "Yes, up to $1m", "Yes, up to $2m", False),
        ("yes_no", "Yes, up to $1m", "Yes: USD 1,000,000", True),
        ("yes_no", "Yes, 2 years", "Yes, during the 5-year term and afterwards", True),
        ("yes_no", "No (3 year fixed term)", "No - only for breach uncured after 30 days", True),
        ("yes_no", "Yes (Customer only)", "Yes, Client only", True),
        ("yes_no", "Yes, 30 days' notice", "Yes (90 days' written notice)", False),
        ("yes_no", "No", "No - not specified", True),
        ("yes_no", "Yes (5%)", "Yes (3%)", False),
        ("yes_no", "Yes", "Yes, if more than 50% is sold", True),
        ("yes_no", "Yes (Customer only)", "Yes (Supplier only)", False),
        ("yes_no", "Yes (Customer only)", "Yes, but only by the Supplier", False),
        ("yes_no", "Yes (Customer only)", "Yes, for the Customer only", True),
        ("duration", "30 days from delivery", "30 days from invoice", False),
        ("duration", "30 days from receipt of goods", "within thirty (30) days of receipt of the invoice", False),
        ("duration", "45 days end of month", "45 days from invoice", False),
        ("duration", "2 years from signing", "2 years after termination", False),
        ("duration", "30 days from invoice", "within 30 days of the date of the invoice", True),
        ("duration", "2 years from signing", "2 years from the Effective Date", True),
        ("duration", "2 years from signing", "2 years from 1 March 2021", True),
        ("duration", "90 days before renewal", "90 days' notice prior to the end of the term", True),
        ("duration", "3 years from the Effective Date", "3 years from the date hereof", True),
        ("duration", "2 years from Closing", "2 years from Completion", True),
        ("duration", "60 days before renewal", "60 days prior to the last day of the Initial Period", True),
        ("duration", "2 years from termination", "2 years from the start of the Term", False),
        ("duration", "12 months' fees", "Fees payable within 12 months before the claim", True),
        ("duration", "24 months' fees", "24 months' profits", False),
        ("duration", "12 months' fees", "the fees paid within the 12 months before the claim", True),
        ("duration", "within 30 days", "Fees are due 30 days after invoice", True),
        ("money", "Unlimited", "Fees paid under the Agreement, but unlimited for fraud", False),
        ("money", "Unlimited", "Replacement cost (uncapped for IP indemnity)", False),
        ("money", "Unlimited", "Replacement cost, unlimited for fraud", False),
        ("money", "Unlimited", "Unlimited for fraud, otherwise the fees paid", False),
        ("money", "Unlimited", "Under the contract, liability is unlimited", True),
        ("date", "Perpetual", "On completion of the Services, unless terminated earlier", False),
        ("date", "Perpetual", "On completion of the Services unless terminated", False),
        ("date", "Perpetual", "Until completed or terminated", False),
        ("date", "Perpetual", "Continues in force unless terminated by either party", True),
        ("date", "Perpetual", "Ongoing (no end date)", True),
        ("duration", "30 days", "30 days [1]", True),
        ("duration", "30 days", "30 days (Section 8.2, p. 5)", True),
        ("duration", "30 days", "60 days [30]", False),
        ("duration", "30 days", "30 days (Section 8.2, or 60 days)", False),
        ("money", "$500,000", "$500,000 [2][3].", True),
        ("duration", "30 days", "30 days\n\nSection 8 changes this to 60 days.", False),
        ("text", "New York", "New York\n\nSection 12 also names Ohio.", False),
        ("list", "France", "France\n\nSection 12 adds Spain.", False),
        ("yes_no", "No", "No: not specified", True),
        ("money", "$50", "$[50]", True),
        ("date", "March 2024", "March [1], 2024", False),
        ("text", "New York", "New York [1]", True),
        ("text", "Tier [1]", "Tier [2]", False),
        ("names", "Acme Ltd; Birch", "Acme Ltd [1] and Birch [2]", True),
        ("money", "None (uncapped)", "Unlimited", True),
        ("date", "2027-03-31", "Not explicitly stated; calculated as 31 March 2027", True),
        ("date", "2027-03-31", "No end date is stated; calculated as March 31, 2027", True),
        ("date", "2027-03-31", "Not stated. The contract was signed on 31 March 2027", False),
        ("text", "New York", "Not specified, but presumably New York", True),
        ("text", "New York", "Not specified, but probably not New York", False),
        ("list", "France", "None, except France", False),
        ("text", "New York", "New York\n\nThis agreement is governed by Delaware law; New York is the venue.", False),
        ("money", "$50", "USD [50]", True),
        ("money", "Unlimited", "Unlimited [1]", True),
        ("money", "$50", "fifty dollars [1]", True),
        ("number", "30", "Net [30]", True),
        ("text", "Net 30", "Net [30]", True),
        ("text", "Net 30", "Net [60]", False),
        ("text", "Net 30", "Net 30 [1]", True),
        ("names", "Go Call, Inc.; Page Corp.", "The agreement is between Go Call, Inc. and Page Corporation.", True),
        ("names", "Go Call, Inc.; Page Corp.", "The agreement is between Go Call, Inc. and Birch.", False),
        ("names", "IntriCon; Dynamic Hearing Pty Ltd", "1. Dynamic Hearing Pty. Ltd. 2. IntriCon Corporation", True),
        ("names", "Acme Ltd; Birch", "(a) Acme Ltd, and (b) Birch", True),
        ("list", "patents; trademarks; copyrights", "(a) patents, (b) copyrights, and (c) trademarks", True),
        ("list", "1 server; 2 racks", "(a) one (1) server (b) two (2) racks", True),
        ("list", "France, Germany, Spain", "Germany; Spain; France (Schedule 2)", True),
        ("money", "$500", "$500 (see Exhibit B)", True),
        ("text", "Schedule 2", "Schedule 3", False),
        ("names", "ADAM D. PORTNOY", "Adam Portnoy", True),
        ("names", "Adam D. Portnoy", "Adam B. Portnoy", False),
        ("names", "Acme A Fund LP", "Acme Fund LP", False),
        ("date", "[]/[]/2009", "2009 (day and month left blank)", True),
        ("date", "[]/[]/2009", "2009 (in March)", False),
        ("text", "New York", "Based on the contract, the governing law is New York.", True),
        ("yes_no", "Yes", "The answer is yes.", True),
        ("yes_no", "Yes", "The answer is no.", False),
    ],
)
def test_words_beside_a_value_count_where_both_sides_have_them(kind, one, other, same):
    assert is_same(kind, one, other) is same


def test_a_header_gives_bare_numbers_their_unit():
    days, millions = (Notation(unit="days"),) * 2, (Notation(unit="£m"),) * 2
    assert same_value(ValueType.DURATION, "30", "thirty days", days)
    assert not same_value(ValueType.DURATION, "30", "30 business days", days)
    assert same_value(ValueType.MONEY, "2.5", "GBP 2,500,000", millions)
    assert not same_value(ValueType.MONEY, "2.5", "$2,500,000", millions)


@pytest.mark.parametrize(
    ("unit", "expected", "given", "same"),
    [
        ("CAD", "$500,000", "CAD 500,000", True),
        ("CAD", "250000", "$250,000", True),
        ("A$m", "2", "2 million dollars", True),
        ("CAD", "$500,000", "US$500,000", False),
        ("CAD", "$500,000", "AUD 500,000", False),
        ("GBP", "$500,000", "£500,000", False),
        ("JPY", "¥500", "CNY 500", False),
    ],
)
def test_a_header_says_which_currency_a_sign_stands_for(unit, expected, given, same):
    assert same_value(ValueType.MONEY, expected, given, (Notation(unit=unit),) * 2) is same


CLAUSE = "The Supplier shall not sell flour to any other bakery in Kent for 12 months after the term."


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("A", ["01/02/2024", "", "3 May 2021", "TBD", "perpetual"], "date"),
        ("A", ["$5,000", "N/A", "1200", "Unlimited"], "money"),
        ("A", ["$5,000", "None (uncapped)", "None, except for fraud"], "money"),
        ("A", ["14.03.2024", "1.7.2023"], "date"),
        ("Start", ["45365", "45108"], "date"),
        ("End date", ["", "N/A"], "date"),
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
CONTRACT = Document(
    "a.txt", f"4. Price\nThe price is fixed.\n5.1 {CLAUSE} This limit is fair.\n5.2 {MIRROR}\n" + "More. " * 200
)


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


def test_pairs_as_people_and_models_write_them():
    """Invented and model-labelled. Each line is a type, a verdict, the table's cell and a system's answer."""
    lines = Path(__file__).with_name("invented_value_pairs.txt").read_text(encoding="utf-8").splitlines()
    pairs = [line.split(" | ") for line in lines]
    assert len(pairs) > 1000
    assert [each for each in pairs if is_same(each[0], *each[2:]) != (each[1] == "same")] == []
