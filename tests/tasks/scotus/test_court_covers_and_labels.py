import pytest

from legal_assets.tasks.scotus.transcripts.court_cover import caption
from legal_assets.tasks.scotus.transcripts.court_pdf import _label
from legal_assets.tasks.scotus.transcripts.reading import read_transcript


@pytest.mark.parametrize(
    ("docket", "case", "speakers"),
    [
        ("02-1080", "General Dynamics Land Systems, Inc. v. Dennis Cline", 5),
        ("00-836", "George W. Bush v. Palm Beach County Canvassing Board", 6),
        ("05-1240", "Andre Wallace v. Chicago Police Officers Kristen Kato And Eugene Roy", 10),
    ],
)
def test_real_covers_and_mistyped_labels(data, docket, case, speakers):
    transcript = read_transcript(data / f"faults/pdfs/{docket}.pdf")
    assert (transcript.case, transcript.docket) == (case, docket)
    assert transcript.turns[0].text.startswith("We'll hear argument")
    assert len({turn.speaker for turn in transcript.turns}) == speakers


@pytest.mark.parametrize(
    ("rows", "case"),
    [
        (["JOHN V. DOE, :", "Petitioner :", "v. : No. 01-1", "OHIO. :"], "John V. Doe v. Ohio"),
        (["ACME CO., )", "PETITIONER )", "V. ) NO. 01-1", "ZENITH, INC. )"], "Acme Co. v. Zenith, Inc."),
        (["IN RE JANE ROE, :", "Petitioner : No. 01-1"], "In Re Jane Roe"),
        (["MEMORANDUM"], None),
    ],
)
def test_invented_captions(rows, case):
    cover = ["IN THE SUPREME COURT OF THE UNITED STATES", "- - - - -x", *rows, "- - - - -x", "Washington, D.C."]
    assert caption(cover) == case


@pytest.mark.parametrize(
    "row", ["Mr. LONG: Yes.", "MR. Long: Yes.", "MR, LONG: Yes.", "MR. LONG Yes.", "MR. LONG; Yes."]
)
def test_a_mistyped_label_still_opens_a_turn(row):
    assert _label(row) == ("Mr. Long", "advocate", "Yes.")
    assert _label("Mr. Long: is that so?") is None
