import os
import shutil

import pypdfium2 as pdfium
import pytest
from reportlab.pdfgen.canvas import Canvas

from legal_assets.core.errors import InputError
from legal_assets.core.home import Home
from legal_assets.documents import read_document, read_documents, reading
from legal_assets.documents.outline import UnreadableError
from legal_assets.store.rehearsal import Rehearsal
from tests.documents.outlook import compound_file
from tests.documents.stalling import hang_on_one
from tests.documents.word_files import paragraph, write_word

RIGHT_TEXTS = {
    "clause_numbers.docx": "1. Fees\n1.1 The Customer pays within 30 days.\n2. Liability\n"
    "2.1 The Supplier is liable for loss of data.\n2.2 The Supplier is liable for late delivery, being:\n"
    "(a) any delay over ten days;\n(b) any missed milestone.\n2.3 The cap of EUR 50,000 applies to clause 2.2(b) only.",
    "struck_text.docx": "The Tenant may sublet. Notice is 60 days.",
    "empty_cells.docx": "Cost | Landlord | Tenant\nRoof | X | \nInsurance |  | X",
    "tick_boxes.docx": "Disputes go to: ☐ the courts ☒ arbitration",
    "footnote.docx": "The Seller warrants title.[^1]\nThe Seller warrants fitness.\n"
    "[^1]: This warranty lapses after six months.",
    "hidden_text.docx": "Notice is 90 days.\nThe cap is EUR 250,000.\nVisible.\nArea 100 m²\n"
    "☑ Pets allowed ☐ Smoking allowed\nRent is fixed.[^1] The deposit is refundable.[^2]\nline one\nline two\n"
    "[^1]: For the first year only.\n[^2]: Not in Scotland.",
    "stamped_scan.pdf": "Case 9:99-cv-00001-XYZ Document 12 Filed 03/04/24 Page 1 of 2\nORDER\n"
    "The motion to dismiss is GRANTED as to Count I.\n\n"
    "Case 9:99-cv-00001-XYZ Document 12 Filed 03/04/24 Page 2 of 2\nIt is DENIED as to Count II.\nSO ORDERED.",
    "filled_form.pdf": "TENANCY AGREEMENT\nMonthly rent: 1,450 dollars\nPets allowed: ☒",
    "encoded.eml": "From: seller@example.com\nTo: buyer@example.com\nSubject: Offer\n\n"
    "We accept €9,000 in full settlement.",
}


def test_each_file_that_was_misread_gives_its_right_text(data):
    documents = read_documents({path.name: path for path in (data / "faults" / "documents").iterdir()})
    assert {name: document.text for name, document in documents.items()} == RIGHT_TEXTS
    assert [name for name, document in documents.items() if document.ocr] == ["stamped_scan.pdf"]
    scan = documents["stamped_scan.pdf"]
    assert [scan.place_of(scan.text.index(word)) for word in ("GRANTED", "DENIED")] == ["page 1", "page 2"]


def test_without_the_extra_a_scan_is_refused_with_its_pages_and_read_once_it_is_installed(data, monkeypatch):
    path = data / "faults" / "documents" / "stamped_scan.pdf"
    with_extra = reading.readers_of([path])
    monkeypatch.setattr(reading, "has_ocr", lambda: False)
    with pytest.raises(InputError, match=r"stamped_scan.pdf: .* pages 1-2\..*pip install '\.\[ocr\]'"):
        read_document(path)
    assert reading.readers_of([path]) != with_extra


def test_a_bad_file_is_named_with_its_cause_and_the_others_go_on(tmp_path):
    canvas = Canvas(str(tmp_path / "locked.pdf"), encrypt="password")
    canvas.drawString(72, 700, "Private")
    canvas.save()
    with pdfium.PdfDocument.new() as long:
        for _ in range(2100):
            long.new_page(100, 100)
        long.save(tmp_path / "long.pdf")
    write_word(tmp_path / "large.docx", paragraph("x" * 1000) * 52_000)
    whole = write_word(tmp_path / "good.docx", paragraph("Rent is due.")).read_bytes()
    write_word(tmp_path / "blank.docx", paragraph(" "))
    write_word(tmp_path / "open_field.docx", paragraph("a", '<w:r><w:fldChar w:fldCharType="begin"/></w:r>', "lost"))
    contents = {
        "cut.docx": whole[:-100],
        "locked.docx": compound_file({"EncryptedPackage": b"x"}),
        "cut.pdf": b"%PDF-1.4 cut off",
        "empty.pdf": b"",
        "bad.msg": b"not a message" * 200,
        "bad.png": b"not a picture",
        "locked.eml": b"Content-Type: application/pkcs7-mime\n\nx",
        "old.doc": b"x",
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    for name, size in (("huge.pdf", 2**30), ("huge.txt", 2**26)):
        (tmp_path / name).touch()
        os.truncate(tmp_path / name, size)
    causes = {
        **dict.fromkeys(("locked.pdf", "locked.docx", "locked.eml"), "encrypted"),
        **dict.fromkeys(("cut.docx", "open_field.docx", "cut.pdf", "bad.msg", "bad.png"), "is a damaged"),
        **dict.fromkeys(("large.docx", "huge.txt"), "limit of 50 MB"),
        "long.pdf": "has 2,100 pages; the limit is 2,000",
        "huge.pdf": "limit of 512 MB",
        "blank.docx": "holds no text",
        "empty.pdf": "is empty",
        "old.doc": "is not a PDF",
        "gone.pdf": "cannot be read",
    }
    found = read_documents({name: tmp_path / name for name in (*causes, "good.docx")})
    assert found.pop("good.docx").text == "Rent is due."
    for name, cause in causes.items():
        assert found[name].problem.path == str(tmp_path / name) and cause in found[name].problem.cause


def test_a_file_that_ends_its_process_does_not_stop_the_others(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_attempt_in_time", hang_on_one)
    paths = {name: write_word(tmp_path / f"{name}.docx", paragraph(name)) for name in ("a", "slow", "b", "c")}
    found = read_documents(paths)
    assert "needs more than the limit of 120 s" in str(found.pop("slow"))
    assert [document.text for document in found.values()] == ["a", "b", "c"]


def test_a_content_is_read_once(tmp_path, monkeypatch):
    read, read_all = [], reading._read_all
    monkeypatch.setattr(reading, "_read_all", lambda paths: read.extend(paths) or read_all(paths))
    first = write_word(tmp_path / "a.docx", paragraph("1.1 Rent is due."))
    copy = shutil.copy(first, tmp_path / "b.docx")
    with reading.cached_in(Home(tmp_path)):
        fresh = read_documents({"a": first, "b": copy})["b"]
        kept = read_document(copy, "b")
        assert (kept, kept.places, read) == (fresh, ((0, "clause 1.1"),), [first])

        assert read_document(write_word(first, paragraph("Rent is waived."))).text == "Rent is waived."
        for entry in (tmp_path / "documents").iterdir():
            entry.write_text('{"text": "cut')
        assert read_document(copy, "b") == fresh
    assert read == [first, first, copy]


def test_plain_text_is_unchanged_and_has_its_typed_clauses_or_lines(tmp_path):
    text = "Lease\n\nof a shop\n1. Rent\n1.1 It is due as in clause\n2.4 Below.\n7. Not the next\nARTICLE II\nTerm"
    (tmp_path / "a.txt").write_text(f"\n{text}\n")
    document = read_document(tmp_path / "a.txt")
    places = [document.place_of(text.index(word)) for word in ("Lease", "shop", "Rent", "Below", "Not", "Term")]
    assert (document.text, places) == (text, ["line 2", "line 4", "clause 1", "clause 1.1", "clause 1.1", "ARTICLE II"])


def test_typed_clauses_are_found_after_a_gap_and_where_line_ends_were_lost(tmp_path, read):
    text = "1. RENT   Due.   2. TERM.   (a) short   (b) as in Section 1.1 Above.\n5. LAWS\nTexas\n1. ANNEX\nOther"
    (tmp_path / "a.txt").write_text(text)
    document = read(tmp_path / "a.txt")
    places = [document.place_of(text.index(word)) for word in ("Due", "short", "Above", "Texas", "Other")]
    assert (document.text, places) == (text, ["clause 1", "clause 2(a)", "clause 2(b)", "clause 5", "line 5"])


def test_what_a_dry_run_read_changes_no_home_and_is_not_read_again_by_the_run(tmp_path, monkeypatch):
    path, home = write_word(tmp_path / "a.docx", paragraph("Planned.")), Home(tmp_path / "home")
    with reading.cached_in(Rehearsal(home).home):
        planned = read_document(path)
    assert not home.root.exists()
    monkeypatch.setattr(reading, "_in_processes", lambda paths, ocr: [(path, UnreadableError()) for path in paths])
    with reading.cached_in(home):
        assert read_document(path) == read_document(path) == planned
