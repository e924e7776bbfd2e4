import json
from datetime import date

import pytest
from reportlab.pdfgen.canvas import Canvas

from legal_assets.core.errors import InputError
from legal_assets.tasks.scotus.transcripts.oyez_print import parse_oyez_print
from legal_assets.tasks.scotus.transcripts.pdf_lines import read_with_pdfplumber
from legal_assets.tasks.scotus.transcripts.reading import read_transcript
from legal_assets.tasks.scotus.transcripts.roles import assign_roles
from scripts.build_sample import ARGUMENT, build
from scripts.oyez_printer import print_transcript
from tests.support import SAMPLE_ARGUMENT


def unspaced(text):
    return "".join(text.split())


def test_real_prints_equal_the_oyez_json(data):
    turns = conversations = 0
    for name, expected in json.loads((data / "scotus_truth/expected.json").read_text()).items():
        truth = json.loads((data / f"scotus_truth/oyez/{expected['oyez_id']}-t01.json").read_text(encoding="utf-8"))
        transcript = read_transcript(data / "scotus/raw_data" / name)
        assert [(turn.speaker, turn.role, unspaced(turn.text)) for turn in transcript.turns] == [
            (
                turn["speaker"]["name"],
                "justice" if turn["speaker"]["roles"] else "advocate",
                unspaced("".join(block["text"] for block in turn["text_blocks"])),
            )
            for section in truth["transcript"]["sections"]
            for turn in section["turns"]
        ]
        assert transcript.turns[-1].conversation_id == expected["conversations"]
        assert transcript.docket == expected["oyez_id"].split(".")[1]
        assert not any("\ufffd" in turn.text for turn in transcript.turns)
        turns += len(transcript.turns)
        conversations += transcript.turns[-1].conversation_id
    assert (turns, conversations) == (4365, 735)


def test_spaces_narrowed_by_kerning_are_restored(data):
    turns = read_transcript(data / "scotus/raw_data/Martin v. United States _ Oyez.pdf").turns
    assert "bars FTCA claims" in turns[1].text


def test_the_second_reader_agrees_with_the_first(data):
    path = data / "scotus/raw_data/Rivers v. Guerrero _ Oyez.pdf"
    first, second = read_transcript(path), parse_oyez_print(path, read_with_pdfplumber(path))
    assert [(t.speaker, unspaced(t.text)) for t in first.turns] == [(t.speaker, unspaced(t.text)) for t in second.turns]


# At 70% and 83%, the browser's 10 pt header is the size of a label and of speech.
@pytest.mark.parametrize("scale", [0.5, 0.7, 0.83, 1, 1.6])
@pytest.mark.parametrize("header", [None, "Invented case https://example.invalid/player"])
def test_any_print_scale_with_or_without_headers(tmp_path, scale, header):
    awkward = [["Justice Birch", "Justice Cedar"], ["Justice Birch", "-- a second turn in a row --"]]
    turns = (ARGUMENT["turns"] + awkward) * 4
    print_transcript(tmp_path / "a.pdf", ["LONG CAPTION"] * 20, ARGUMENT["hearing"], turns, scale=scale, header=header)
    assert [[turn.speaker, turn.text] for turn in read_transcript(tmp_path / "a.pdf").turns] == turns


def encrypted(path):
    print_transcript(path, ["A"], ARGUMENT["hearing"], ARGUMENT["turns"], password="secret")


def cut_off(path):
    print_transcript(path, ["A"], ARGUMENT["hearing"], ARGUMENT["turns"])
    path.write_bytes(path.read_bytes()[:2000])


def scanned(path):
    canvas = Canvas(str(path))
    canvas.rect(50, 50, 400, 600, fill=1)
    canvas.save()


def unrelated(path):
    sections = [[heading, "Revenue rose in every quarter. " * 9] for heading in ("Summary", "Sales", "Outlook")]
    print_transcript(path, ["ANNUAL REPORT"], "2024", sections)


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (encrypted, "encrypted"),
        (cut_off, "cut off"),
        (scanned, "scanned"),
        (unrelated, "not an oral-argument transcript"),
        (lambda path: path.write_text("<html>"), "not a PDF"),
        (lambda path: path.touch(), "empty"),
    ],
)
def test_a_bad_pdf_is_named_with_its_cause(tmp_path, write, cause):
    write(tmp_path / "bad.pdf")
    with pytest.raises(InputError, match=rf"bad\.pdf: .*{cause}"):
        read_transcript(tmp_path / "bad.pdf")


def test_roles_follow_the_date_and_the_form_of_address():
    speeches = [
        ("John G. Roberts, Jr.", "We will hear argument next."),
        ("Elena Kagan", "Yes, Justice Newcomer, and as Justice Thomas said."),
        ("Invented Newcomer", "Why?"),
        ("Invented Thomas", "I appear for the respondent."),
        ("Unknown Speaker", "(Inaudible)"),
    ]
    roles = assign_roles(speeches, date(2009, 9, 9))
    assert list(roles.values()) == ["justice", "advocate", "justice", "advocate", "unknown"]
    assert assign_roles(speeches, date(2011, 1, 10))["Elena Kagan"] == "justice"


def test_parse_prints_json(cli):
    parsed = cli.json("parse", next(SAMPLE_ARGUMENT.glob("*.pdf")))
    assert parsed["case"] == ARGUMENT["case"]
    assert parsed["turns"][2] == {
        "speaker": "Justice Birch",
        "role": "justice",
        "conversation_id": 2,
        "text": ARGUMENT["turns"][2][1],
    }


def test_the_bundled_questions_are_what_the_script_builds(tmp_path):
    build(tmp_path)
    built, bundled = ({path.name: path.read_text() for path in f.glob("*.json")} for f in (tmp_path, SAMPLE_ARGUMENT))
    assert built == bundled
