import json
import re
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from legal_assets.core.errors import InputError
from legal_assets.core.home import Home
from legal_assets.engine.stages.sources import observe_sources
from legal_assets.store import locations
from legal_assets.store.store import Store
from legal_assets.tasks.scotus.dialogues import build_dialogues, stored_transcripts
from legal_assets.tasks.scotus.transcripts.reading import read_transcript
from scripts.oyez_printer import print_transcript

SAME_HEARING = {
    "11-398*": "2011.11-393",
    "156-orig*": "2022.156-orig",
    "19-46*": "2019.19-46",
    "2000*": "2000.00-949",
    "2005*": "2004.04-108",
    "2016*": "2015.14-1418",
}
FURNITURE = (
    r"Reporting Co|Subject to Final|FOR-DEPO|ARGUMENT OF|ON BEHALF|Whereupon"
    r"|\b\d\d? \d\d? \d|\d:\d+ \d+:\d|[A-Z]{4}:|\xad"
)


@pytest.fixture
def court(data):
    return data / "court_transcripts"


def cases_of(tmp_path, *paths):
    store = Store(Home(tmp_path / "home"))
    locations.remember(store.home, [str(path) for path in paths])
    store.commit(observe_sources(store).draft())
    store.commit(build_dialogues(store))
    return {transcript.case: transcript for transcript in stored_transcripts(store).values()}


@pytest.mark.parametrize(("pattern", "oyez_id"), SAME_HEARING.items())
def test_the_courts_pdfs_agree_with_oyez(court, pattern, oyez_id):
    pdf, oyez = (
        read_transcript(next((court / "pdf").glob(pattern))),
        read_transcript(court / f"oyez/{oyez_id}-t01.json"),
    )
    assert len(pdf.turns) == pytest.approx(len(oyez.turns), rel=0.06)
    spoken, expected = (" ".join(turn.text for turn in each.turns) for each in (pdf, oyez))
    assert len(spoken.split()) == pytest.approx(len(expected.split()), rel=0.02)
    assert not re.findall(FURNITURE, spoken)
    assert pdf.argued == oyez.argued
    assert {turn.role for turn in pdf.turns} == {"justice", "advocate"}
    assert pdf.conversation_rule == ("long_question" if oyez_id.startswith("2000") else "change_of_justice")
    assert pdf.turns[-1].conversation_id > 25


def test_awkward_oyez_files_load_or_say_why_not(court):
    with pytest.raises(InputError, match=r"1962\.51-t01\.json: has no transcript"):
        read_transcript(court / "oyez/1962.51-t01.json")
    with pytest.raises(InputError, match="is an Oyez case file"):
        read_transcript(court / "oyez/1962.51.json")
    assert sum(turn.role == "unknown" for turn in read_transcript(court / "oyez/1979.78-1007-t01.json").turns) == 74
    assert read_transcript(court / "oyez/2024.23-191 -t01.json").docket == "23-191"


def test_files_of_one_argument_are_one_case_with_its_own_background(court, tmp_path):
    cases = cases_of(tmp_path, court)
    assert len(cases) == 9
    assert len(cases["Roe v. Wade"].turns) == 232 + 301
    assert cases["Bush v. Gore"].conversation_rule == "change_of_justice"
    assert "New London" in cases["Kelo v. New London"].background
    for path in (court / "oyez").glob("*.json"):
        case = json.loads(path.read_text(encoding="utf-8"))
        if case.get("name") in cases and case["conclusion"]:
            background = cases[case["name"]].background
            assert "<" not in background and re.sub("<.*?>", "", case["conclusion"])[:60] not in background


def test_a_print_joins_its_json_and_keeps_the_name_of_the_published_questions(data, tmp_path):
    (print_,) = (data / "scotus/raw_data").glob("SIMON*")
    (case,) = cases_of(tmp_path, print_, data / "scotus_truth/oyez/2024.24-320-t01.json").values()
    assert case.case == print_.stem and "Simon Soto" in case.background


def test_a_background_comes_from_beside_the_pdf_and_never_from_another_case(court, tmp_path):
    folder = tmp_path / "arguments"
    folder.mkdir()
    for name, pattern in (("one", "2000*"), ("two", "2005*")):
        shutil.copyfile(next((court / "pdf").glob(pattern)), folder / f"{name}.pdf")
    (folder / "background.txt").write_text("Whose facts?")
    unrelated = court / "oyez/2019.19-46.json"
    assert [case.background for case in cases_of(tmp_path, folder, unrelated).values()] == [None, None]
    (folder / "one.txt").write_text("Its own\nfacts.")
    assert [case.background for case in cases_of(tmp_path, folder).values()] == ["Its own facts.", None]


def print_numbered(path, turns, *, inline):
    rows = ["IN THE SUPREME COURT OF THE UNITED STATES", "FERRY CO., :", "Petitioner : No. 00-0000", "v. :", "HARBOR :"]
    for position, (label, lines) in enumerate(turns):
        rows += ["ORAL ARGUMENT OF INVENTED COUNSEL", "FOR THE PETITIONER"] if position == 1 else []
        rows += [f"{label}: {lines[0]}", *lines[1:]]
    rows += ["(Whereupon, the case", "was submitted.)", "able 3:4 7:12"]
    canvas = Canvas(str(path))
    for start in range(0, len(rows), 25):
        canvas.setFont("Courier", 12)
        canvas.drawString(250, 800, "Official")
        page = list(enumerate([*rows[start : start + 25], *[""] * 25][:25], 1))
        for number, row in page:
            canvas.drawString(60, 780 - 26 * number, f"{number:2}  {row if inline else ''}")
        for number, row in [] if inline else page:
            canvas.drawString(100, 780 - 26 * number, row)
        canvas.drawString(300, 100, str(start // 25 + 1))
        canvas.showPage()
    canvas.save()


LINE = st.lists(
    st.sampled_from(["12", "3", "the", "ERISA:", "Justice", "Thomas:", "--", "25", "(a)(1)", "why?"]),
    min_size=1,
    max_size=6,
)
SPEECHES = st.lists(st.lists(LINE.map(" ".join), min_size=1, max_size=30), min_size=2, max_size=8)
SEEDED = settings(
    max_examples=20, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


@SEEDED
@given(SPEECHES, st.booleans())
def test_any_speech_survives_line_numbering(tmp_path, speeches, inline):
    turns = [(("JUSTICE O'BIRCH", "MR. McCEDAR")[index % 2], lines) for index, lines in enumerate(speeches)]
    print_numbered(tmp_path / "a.pdf", turns, inline=inline)
    parsed = read_transcript(tmp_path / "a.pdf")
    assert [turn.text for turn in parsed.turns] == [" ".join(lines) for lines in speeches]
    assert [turn.speaker for turn in parsed.turns[:2]] == ["Justice O'Birch", "Mr. McCedar"]


@SEEDED
@given(SPEECHES, st.floats(0.5, 1.5))
def test_any_speech_survives_printing(tmp_path, speeches, scale):
    turns = [
        [("Justice Birch", "Counsel")[index % 2], " ".join(["so", *lines])] for index, lines in enumerate(speeches)
    ]
    print_transcript(tmp_path / "a.pdf", ["A v. B"], "Oral Argument", turns * 6, scale=scale, header="A v. B")
    assert [[turn.speaker, turn.text] for turn in read_transcript(tmp_path / "a.pdf").turns] == turns * 6
