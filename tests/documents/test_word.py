import os
import re
import shutil
import subprocess
import zipfile

import pdfplumber
import pytest
from PIL import Image
from reportlab.pdfbase.rl_codecs import RL_Codecs

from legal_assets.documents.ocr import ScanError
from legal_assets.documents.outline import UnreadableError
from legal_assets.documents.symbols import numeral
from tests.documents.word_files import (
    RandomContract,
    bookmark,
    cell,
    definition,
    field,
    level,
    note,
    note_mark,
    numbered,
    paragraph,
    run,
    style,
    table,
    text_box,
    word_list,
    write_word,
)

LEVELS = level(0, "decimal", "%1."), level(1, "decimal", "%1.%2"), level(2, "lowerLetter", "(%3)")
LEGAL = level(0, "upperRoman", "Article %1"), level(1, "decimalZero", "Section %1.%2", more="<w:isLgl/>")
RUNNING = level(0, "decimal", "%1."), level(1, "lowerLetter", "%2)", more='<w:lvlRestart w:val="0"/>')
PARTS = {
    "numbering": definition(1, *LEVELS)
    + definition(2, *LEGAL)
    + definition(3, *RUNNING)
    + definition(4, level(0, "bullet", "\uf0b7"))
    + definition(5, '<w:numStyleLink w:val="Clauses"/>')
    + "".join(word_list(number, number) for number in range(1, 6))
    + word_list(6, 1, restart=1),
    "styles": style("Clauses", f"<w:pPr>{numbered(0)}</w:pPr>", "numbering")
    + style("Clause", f"<w:pPr>{numbered(0)}</w:pPr>")
    + style("Note", "<w:rPr><w:vanish/></w:rPr>")
    + style("Loop", '<w:basedOn w:val="Loop"/>')
    + style("Title", '<w:pPr><w:outlineLvl w:val="0"/></w:pPr>'),
    "footnotes": note("footnote", 2, "Unless waived.") + note("footnote", 3, "Once a year."),
    "endnotes": note("endnote", 2, "See the plan."),
    "header": paragraph("Subject to contract"),
    "footer": paragraph("Page ", field("PAGE", "1"), " of ", field("NUMPAGES", "3")),
}
WHITE = '<w:color w:val="FFFFFF"/>'
DELETED_END = '<w:rPr><w:del w:id="1" w:author="a"/></w:rPr>'


def clauses(*depths, list_id=1):
    return "".join(paragraph("x", style=numbered(depth, list_id)) for depth in depths)


def old_picture(width, height):
    shape = f'<v:shape style="width:{width}pt;height:{height}pt"><v:imagedata r:id="picture"/></v:shape>'
    return f"<w:r><w:pict>{shape}</w:pict></w:r>"


def deleted(content):
    return f'<w:del w:id="2" w:author="a">{content}</w:del>'


CASES = {
    "a restart": (clauses(0, 1, 0) + clauses(0, 1, 0, list_id=6), "1. x\n1.1 x\n2. x\n1. x\n1.1 x\n2. x"),
    "a skipped level": (clauses(1, 0), "1.1 x\n2. x"),
    "legal numbering": (clauses(0, 0, 1, list_id=2), "Article I x\nArticle II x\nSection 2.01 x"),
    "a level that never restarts": (clauses(0, 1, 0, 1, list_id=3), "1. x\na) x\n2. x\nb) x"),
    "a list style": (clauses(0) + clauses(0, 1, list_id=5), "1. x\n2. x\n2.1 x"),
    "a bullet": (clauses(0, list_id=4), "• x"),
    "numbering turned off": (paragraph("x", style=f'<w:pStyle w:val="Clause"/>{numbered(0, 0)}'), "x"),
    "a deleted clause": (
        clauses(0) + paragraph(deleted(run("y")), style=numbered(0) + DELETED_END) + clauses(0),
        "1. x\n2. x",
    ),
    "a struck clause": (clauses(0) + paragraph(run("y", "<w:strike/>"), style=numbered(0)) + clauses(0), "1. x\n3. x"),
    "a deleted paragraph end": (paragraph("Rent is ", style=DELETED_END) + paragraph("due."), "Rent is due."),
    "a hidden style": (paragraph("a", run("b", '<w:vanish w:val="0"/>'), style='<w:pStyle w:val="Note"/>'), "b"),
    "a style based on itself": (paragraph("a", style='<w:pStyle w:val="Loop"/>'), "a"),
    "a stored cross-reference": (paragraph("See ", field(r"REF _Ref1 \r \h", "9.1")), "See 9.1"),
    "a forward cross-reference with no stored result": (
        paragraph("See ", field(r"REF a \w")) + clauses(0, 1) + paragraph(bookmark("a", run("y")), style=numbered(2)),
        "See 1.1(a)\n1. x\n1.1 x\n(a) y",
    ),
    "numbers within a sentence": (
        paragraph(field("LISTNUM"), " y or ", field("LISTNUM"), " z", style=numbered(1)),
        "1.1 (a) y or (b) z",
    ),
    "a box that was ticked by default and then cleared": (
        paragraph(field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>')),
        "☐",
    ),
    "text in Wingdings": (paragraph(run("þ¨", '<w:rFonts w:ascii="Wingdings"/>')), "☑☐"),
    "a power": (paragraph("10", run("6", '<w:vertAlign w:val="superscript"/>')), "10⁶"),
    "a fraction": (
        paragraph(
            "<m:oMath><m:f><m:num><m:r><m:t>A</m:t></m:r></m:num><m:den><m:r><m:t>12</m:t></m:r></m:den></m:f></m:oMath>"
        ),
        "(A)/(12)",
    ),
    "a text box": (paragraph("Rent ", text_box("Draft"), "is due."), "Rent is due.\nDraft"),
    "merged cells": (
        table(
            ["Cost", "Landlord", "Tenant"],
            [cell("Roof", '<w:vMerge w:val="restart"/>'), cell("Shared", '<w:gridSpan w:val="2"/>')],
            [cell("", "<w:vMerge/>"), "", "a|b"],
            ['<w:trPr><w:gridBefore w:val="2"/></w:trPr>', "X"],
            ['<w:trPr><w:del w:id="1" w:author="a"/></w:trPr>', "Gone", "", ""],
        ),
        "Cost | Landlord | Tenant\nRoof | Shared | ←\n↑ |  | a\\|b\n |  | X",
    ),
    "a table in a cell": (table([table(["a", "b"], ["c", "d"]), "X"]), "(a; b) (c; d) | X"),
    "notes in the order of their marks": (
        paragraph("A.", note_mark("footnote", 3), " B.", note_mark("endnote", 2), deleted(note_mark("footnote", 2))),
        "A.[^1] B.[^i]\n[^1]: Once a year.\n[^i]: See the plan.",
    ),
    "a moved sentence": (
        paragraph(f"<w:moveFrom>{run('Rent. ')}</w:moveFrom>", "Term. ", f"<w:moveTo>{run('Rent.')}</w:moveTo>"),
        "Term. Rent.",
    ),
    "a tracked insertion in a field": (
        paragraph("See ", f'<w:fldSimple w:instr="REF a"><w:ins>{run("4.2")}</w:ins></w:fldSimple>'),
        "See 4.2",
    ),
    "a button that asks for text": (
        paragraph(field("MACROBUTTON NoMacro [Name of the tenant]")),
        "[Name of the tenant]",
    ),
    "a numbered cell that is merged down": (
        table(
            [cell(clauses(0), '<w:vMerge w:val="restart"/>'), "a"],
            [cell(paragraph(style=numbered(0)), "<w:vMerge/>"), "b"],
            [clauses(0), "c"],
        ),
        "1. x | a\n↑ | b\n2. x | c",
    ),
    "a section break in a list": (
        clauses(0) + paragraph(style=f"{numbered(0)}<w:sectPr/>") + clauses(0),
        "1. x\n\n2. x",
    ),
    "text in the colour behind it": (
        paragraph("Pay ", run("not ", WHITE), run("Ann", '<w:highlight w:val="black"/>'))
        + paragraph(run("Fees", WHITE), style='<w:shd w:val="clear" w:fill="1F3864"/>')
        + table([paragraph(run("Cost", WHITE))])
        + paragraph("Rent", run(" ", WHITE), "30", run("__", WHITE), "60"),
        "Pay ███\nFees\nCost\nRent 30 60",
    ),
    "an emoji": (
        paragraph(
            "Pets ", '<w:r><x:Alternate xmlns:x="x"><x:Choice><x:symEx x:char="274C"/></x:Choice></x:Alternate></w:r>'
        ),
        "Pets ❌",
    ),
    "a product in brackets": (
        paragraph(
            '<m:oMath><m:nary><m:naryPr><m:chr m:val="∏"/></m:naryPr><m:e><m:d><m:dPr><m:begChr m:val="["/>'
            '<m:sepChr m:val=","/><m:endChr m:val="]"/></m:dPr><m:e><m:t>1</m:t></m:e><m:e><m:t>5</m:t></m:e></m:d>'
            "</m:e></m:nary></m:oMath>"
        ),
        "∏[1,5]",
    ),
    "a logo and a figure": (paragraph("x", old_picture(90, 40), old_picture(400, 200)), "x\n[Picture: not read]"),
    "a header, and a footer that is only a page number": (
        paragraph("x") + '<w:sectPr><w:headerReference w:type="default" r:id="header"/>'
        '<w:footerReference w:type="default" r:id="footer"/></w:sectPr>',
        "[Header: Subject to contract]\nx",
    ),
}


@pytest.mark.parametrize(("body", "text"), CASES.values(), ids=CASES)
def test_the_text_is_what_word_shows(tmp_path, read, body, text):
    assert read(write_word(tmp_path / "a.docx", body, **PARTS)).text == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<w:r><w:object><o:OLEObject xmlns:o="o" ProgID="Excel.Sheet.12"/></w:object></w:r>', "embedded file"),
        ('<w:r><w:object><w:control w:name="CheckBox1"/></w:object></w:r>', "control CheckBox1"),
        (field(r"LISTNUM LegalDefault \s 4"), "LISTNUM fields"),
    ],
)
def test_a_file_with_text_that_cannot_be_read_is_refused(tmp_path, read, content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(write_word(tmp_path / "a.docx", paragraph("Fees:", content, style=numbered(0)), **PARTS))


def test_a_page_pasted_as_a_picture_is_a_scan(tmp_path, read):
    Image.new("L", (850, 1100)).save(tmp_path / "page.png")
    written = write_word(tmp_path / "a.docx", paragraph("Annex", old_picture(450, 650)), picture="")
    with zipfile.ZipFile(written) as source, zipfile.ZipFile(tmp_path / "b.docx", "w") as file:
        for name in source.namelist():
            file.writestr(name, source.read(name).replace(b"picture.xml", b"page.png"))
        file.write(tmp_path / "page.png", "word/page.png")
    with pytest.raises(ScanError, match=r"holds page\.png"):
        read(tmp_path / "b.docx")


def test_clauses_in_a_table_and_after_a_list_of_contents_have_their_own_places(tmp_path, read):
    contents = "".join(paragraph(f"{number}. Title\t{number}") for number in (1, 2, 3))
    typed = ["1. Rent", "(a) early; and", "(b) late", "(i) inner", "2. Term"]
    cells = clauses(0, 1) + paragraph("shared", style=numbered(1))
    body = contents + "".join(map(paragraph, typed)) + table(["2.1", "Renewal"], [cells, "y"])
    document = read(write_word(tmp_path / "a.docx", body, **PARTS))
    words = ("Title", "Rent", "late", "inner", "Term", "Renewal", "shared")
    places = ["paragraph 1", "clause 1", "clause 1(b)", "clause 1(b)", "clause 2", "clause 2.1", "clause 1.2"]
    assert [document.place_of(document.text.index(word)) for word in words] == places


def test_each_position_has_its_clause_or_else_its_paragraph(tmp_path, read):
    body = [
        paragraph("Parties"),
        clauses(0, 0, 1, 1, 2),
        paragraph("late", note_mark("footnote", 2), style=numbered(2)),
        paragraph("continued"),
        paragraph("Signatures", style='<w:pStyle w:val="Title"/>'),
        paragraph("7.3 Typed by hand"),
    ]
    document = read(write_word(tmp_path / "a.docx", "".join(body), **PARTS))
    words = ("Parties", "late", "continued", "Signatures", "hand", "waived")
    places = ["paragraph 1", "clause 2.2(b)", "clause 2.2(b)", "paragraph 9", "clause 7.3", "footnote 1"]
    assert [document.place_of(document.text.index(word)) for word in words] == places


@pytest.mark.parametrize(
    ("number", "form", "text"),
    [
        (28, "lowerLetter", "bb"),
        (49, "upperRoman", "XLIX"),
        (12, "ordinalText", "Twelfth"),
        (11, "chineseCounting", "十一"),
    ],
)
def test_number_formats(number, form, text):
    assert numeral(number, form) == text


def test_generated_files_read_as_libreoffice_displays_them(tmp_path, read):
    if not shutil.which("soffice"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("LibreOffice is not on PATH")
    paths = [RandomContract(seed).write(tmp_path / f"{seed}.docx") for seed in range(30)]
    as_pdf = 'pdf:writer_pdf_Export:{"ExportFormFields":{"type":"boolean","value":"false"}}'
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", as_pdf, "--outdir", tmp_path, *paths], check=True)
    RL_Codecs.register()

    def lines(text, layout):
        return list(filter(None, (re.sub(layout, "", line) for line in text.splitlines())))

    for path in paths:
        with pdfplumber.open(path.with_suffix(".pdf")) as file:
            shown = "\n".join(page.extract_text(y_tolerance=6) for page in file.pages)
        shown = re.sub("[\uf020-\uf0ff]", lambda found: bytes([ord(found[0]) & 0xFF]).decode("symbol"), shown)
        assert lines(read(path).text, r"[\s|←↑]|\[\^|\]:?") == lines(shown, r"\s|STRUCK"), path.name
