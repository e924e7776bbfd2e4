import random
import textwrap
from difflib import SequenceMatcher

import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFStream
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

from legal_assets.documents import read_documents
from legal_assets.documents.ocr import ScanError, _without_struck_text, mended
from legal_assets.documents.outline import UnreadableError
from tests.documents.contracts import as_pictures, gold_clauses, share_of_clauses, share_of_words

PROSE = (
    "The tenant shall keep the premises in good repair and shall not assign this lease without the written consent of "
    "the landlord, which may not be unreasonably withheld. The landlord shall insure the building against fire and "
    "flood, and shall rebuild it within two years of any loss. Either party may end this lease by six months of notice "
    "in writing, given at any time after the third year of the term, and the rent is then owed up to the last day only."
)


@pytest.fixture
def canvas(tmp_path):
    return Canvas(str(tmp_path / "a.pdf"), pagesize=(612, 792))


@pytest.fixture
def saved(tmp_path, canvas, read):
    def save_and_read(threads=0):
        canvas.save()
        return read(tmp_path / "a.pdf", threads)

    return save_and_read


def column_lines(count, drop=0):
    """Each line's column, row, place and text."""
    lines = textwrap.wrap(PROSE, 78 // count)
    rows = -(-len(lines) // count)
    places = (divmod(index, rows) for index in range(len(lines)))
    return [
        (column, row, 60 + column * 500 // count, 700 - 14 * row - drop * column, line)
        for (column, row), line in zip(places, lines, strict=True)
    ]


@pytest.mark.parametrize(
    ("count", "drop", "order"),
    [
        (2, 0, lambda line: line[:2]),
        (2, 0, lambda line: line[1::-1]),
        (2, 7, lambda line: line[1::-1]),
        (2, 0, lambda line: -line[0]),
        (3, 0, lambda line: line[1::-1]),
    ],
    ids=["by columns", "by rows", "by uneven rows", "the right first", "three by rows"],
)
def test_columns_are_read_one_after_the_other(canvas, saved, count, drop, order):
    canvas.drawCentredString(306, 740, "LEASE OF THE SHOP")
    for _, _, x, y, line in sorted(column_lines(count, drop), key=order):
        canvas.drawString(x, y, line)
    canvas.drawCentredString(306, 500, "Signed by both parties on the day above")
    assert " ".join(saved().text.split()) == f"LEASE OF THE SHOP {PROSE} Signed by both parties on the day above"


def test_the_rows_of_a_table_stay_together(canvas, saved):
    rows = [(f"Fee for the year {year}", f"USD {year}0 payable in advance") for year in range(2020, 2026)]
    for index, (label, value) in enumerate(rows):
        canvas.drawString(60, 700 - 14 * index, label)
        canvas.drawString(310, 700 - 14 * index, value)
    assert saved().text.splitlines() == list(map(" ".join, rows))


def test_each_value_of_a_form_stands_at_its_label(canvas, saved):
    form = canvas.acroForm
    for x, y, text in [(60, 700, "Rent:"), (300, 700, "Deposit:"), (80, 670, "Courts"), (180, 670, "Arbitration")]:
        canvas.drawString(x, y, text)
    for x, y, text in [(60, 640, "Law"), (60, 600, "Tenant"), (300, 600, "Guarantor"), (60, 500, "End")]:
        canvas.drawString(x, y, text)
    form.textfield(name="deposit", value="900", x=350, y=695, height=16)
    form.textfield(name="rent", value="450", x=100, y=695, height=16)
    form.textfield(name="unseen", value="secret", x=100, y=495, height=16, annotationFlags="hidden")
    form.radio(name="forum", value="courts", selected=False, x=62, y=668, size=12)
    form.radio(name="forum", value="arbitration", selected=True, x=162, y=668, size=12)
    form.choice(name="law", value="NY", options=[("Texas", "TX"), ("New York", "NY")], x=100, y=635, height=16)
    form.textfield(name="tenant", value="Ann", x=60, y=578, height=16)
    form.textfield(name="guarantor", value="Bob", x=300, y=578, height=16)
    lines = ["Rent: 450 Deposit: 900", "☐ Courts ☒ Arbitration", "Law New York", "Tenant Ann Guarantor Bob", "End"]
    assert saved().text.splitlines() == lines


def test_values_that_are_printed_over_a_form_stand_at_their_labels(canvas, saved):
    for x, y, text in [(60, 700, "Rent:"), (60, 680, "Term of ______ years"), (60, 660, "End")]:
        canvas.drawString(x, y, text)
    canvas.drawString(120, 700, "450")
    canvas.drawString(115, 681, "five")
    assert saved().text.splitlines() == ["Rent: 450", "Term of ______ five years", "End"]


def test_struck_words_are_left_out_and_underlined_ones_stay(canvas, saved):
    canvas.drawString(60, 700, "The Tenant may not sublet.")
    start, end = (60 + canvas.stringWidth(text) for text in ("The Tenant may ", "The Tenant may not"))
    canvas.line(start, 703.5, end, 703.5)
    canvas.line(60, 698, start, 698)
    canvas.drawString(60, 600, "A rule crosses this")
    canvas.line(20, 604, 590, 604)
    assert saved().text == "The Tenant may sublet.\nA rule crosses this"


def test_lines_that_were_there_before_the_text_strike_nothing(canvas, saved):
    canvas.line(58, 703.5, 130, 703.5)
    canvas.drawString(60, 700, "12/03/2024")
    canvas.setFillGray(0.8)
    for strip in range(20):
        canvas.rect(60, 654 + strip, canvas.stringWidth("Rent and fees"), 1.2, stroke=0, fill=1)
    canvas.setFillGray(0)
    canvas.drawString(60, 660, "Rent and fees")
    assert saved().text == "12/03/2024\nRent and fees"


@pytest.mark.parametrize(("colour", "text"), [("1 1 0", "Ann Lee"), ("1 0 0", "Ann Lee"), ("0 0 0", "███ ███")])
def test_only_a_black_highlight_hides_its_text(canvas, saved, colour, text):
    canvas.drawString(60, 700, "Ann Lee")
    sides, corners = PDFArray([55, 695, 110, 713]), PDFArray([55, 713, 110, 713, 55, 695, 110, 695])
    look = PDFStream(PDFDictionary({"Subtype": "/Form", "BBox": sides}), f"{colour} rg 55 695 55 18 re f")
    note = {"Subtype": "/Highlight", "Rect": sides, "QuadPoints": corners}
    canvas._addAnnotation(PDFDictionary(note | {"AP": PDFDictionary({"N": canvas._doc.Reference(look)})}))
    assert saved().text == text


@pytest.mark.parametrize("has_lines", [False, True])
def test_a_value_beside_an_empty_cell_stays_in_its_column(canvas, saved, has_lines):
    canvas.drawString(60, 730, "The costs are shared as follows, unless the parties agree otherwise in writing.")
    for y, row in zip(
        (700, 680, 660), (["Cost", "Landlord", "Tenant"], ["Roof", "90", ""], ["Tax", "", "40"]), strict=True
    ):
        for x, text in zip((60, 200, 340), row, strict=True):
            if has_lines:
                canvas.rect(x - 4, y - 6, 140, 20)
            # Only the lines tell to which heading a figure on the right belongs.
            canvas.drawString(x + 115 * (has_lines and text.isdigit()), y, text)
    canvas.drawString(60, 630, "End")
    assert saved().text.splitlines()[1:] == ["Cost | Landlord | Tenant", "Roof | 90 | ", "Tax |  | 40", "End"]


def test_text_that_cannot_be_seen_is_left_out(canvas, saved):
    def write(y, text, shade=0, mode=0):
        canvas.setFillGray(shade)
        canvas.drawString(60, y, text, mode=mode)

    def paint(y, shade, opacity=1):
        canvas.setFillGray(shade, opacity)
        canvas.rect(55, y - 5, 200, 18, stroke=0, fill=1)
        canvas.setFillAlpha(1)

    write(700, "Notice is 30 days.")
    paint(700, 1)
    write(700, "Notice is 60 days.")
    write(670, "Ann Lee")
    paint(670, 0)
    write(640, "White on white", 1)
    paint(610, 0.2)
    write(610, "White on grey", 1)
    write(580, "Marked")
    paint(580, 0.7, 0.4)
    write(550, "Invisible", mode=3)
    assert saved().text.splitlines() == ["Notice is 60 days.", "███ ███", "White on grey", "Marked"]


def test_letters_that_no_installed_font_draws_are_not_taken_for_covered(canvas, saved):
    registerFont(UnicodeCIDFont("STSong-Light"))
    canvas.setFont("STSong-Light", 12)
    # Few fonts have these rare letters, and none is embedded.
    canvas.drawString(60, 700, "㑇㑳㖞")
    canvas.setFillGray(0.7, 0.4)
    canvas.rect(55, 695, 200, 18, stroke=0, fill=1)
    assert saved().text == "㑇㑳㖞"


def test_a_raised_digit_does_not_join_the_number_before_it(canvas, saved):
    line = canvas.beginText(60, 700)
    for text, size, rise in [("Pay $500", 12, 0), ("12", 8, 4), (" or $70.", 12, 0), ("3", 8, 4), (" now", 12, 0)]:
        line.setFont("Helvetica", size)
        line.setRise(rise)
        line.textOut(text)
    canvas.drawText(line)
    assert saved().text == "Pay $500¹² or $70.³ now"


def test_boxes_that_are_drawn_with_lines_are_ticks(canvas, saved):
    for x, label in [(60, "Courts"), (160, "Arbitration"), (260, "Mediation")]:
        canvas.rect(x, 699, 11, 11)
        canvas.drawString(x + 16, 700, label)
    canvas.lines([(160, 699, 171, 710), (160, 710, 171, 699)])
    canvas.drawString(261.5, 700, "X")
    assert saved().text == "☐ Courts ☒ Arbitration ☒ Mediation"


@pytest.mark.parametrize(("page_turn", "text_turn"), [(90, 90), (0, 90), (180, 0), (270, 0)])
def test_a_page_on_its_side_is_read_upright(canvas, saved, page_turn, text_turn):
    canvas.setPageRotation(page_turn)
    canvas.translate(300, 100)
    canvas.rotate(text_turn)
    for x, y, text in [(0, 30, "It may not sublet."), (0, 10, "Rent:"), (0, -10, "End"), (50, 10, "450")]:
        canvas.drawString(x, y, text)
    canvas.line(canvas.stringWidth("It may "), 33.5, canvas.stringWidth("It may not"), 33.5)
    assert saved().text == "It may sublet.\nRent: 450\nEnd"


def picture(lines):
    image = Image.new("L", (1275, 1650), 255)
    for x, y, text in lines:
        ImageDraw.Draw(image).text((x, y), text, font=ImageFont.load_default(24))
    return image


def draw_page(canvas, image):
    canvas.drawImage(ImageReader(image), 0, 0, 612, 792)


def test_a_scan_is_refused_without_ocr_whatever_its_stamp(canvas, saved):
    for stamp_rows in (None, [760], [*range(770, 720, -12), 40, 28], [], None, [20]):
        if stamp_rows is None:
            canvas.drawString(60, 700, "A typed page")
        else:
            draw_page(canvas, picture([(150, 500, "The motion is granted.")]))
        for y in stamp_rows or ():
            canvas.drawString(60, y, "Filed under seal by the clerk of the court. Do not copy, print or pass on.")
        canvas.showPage()
    with pytest.raises(ScanError, match=r"on pages 2-4, 6\..*pip install '\.\[ocr\]'"):
        saved()


def test_a_letter_on_letterhead_needs_no_ocr(canvas, saved):
    draw_page(canvas, picture([(150, 60, "Invented and Partners")]))
    for index, line in enumerate(textwrap.wrap(PROSE, 40)):
        canvas.drawString(60, 680 - 30 * index, line)
    assert (" ".join((document := saved()).text.split()), document.ocr) == (PROSE, False)


def test_the_text_that_a_scanner_added_is_used_and_marked(canvas, saved):
    draw_page(canvas, picture([(150, 500, "The motion is granted.")]))
    canvas.drawString(72, 540, "The motion is granted.", mode=3)
    assert ((document := saved()).text, document.ocr) == ("The motion is granted.", True)


def test_ocr_keeps_columns_apart_and_numbers_with_their_clauses_and_turns_a_page(canvas, saved):
    columns = [(2 * x, 2 * (900 - y), line) for _, _, x, y, line in column_lines(2)]
    clauses = {"4.2": "The deposit is 900 dollars.", "4.3": "Pets are allowed."}
    numbers = [
        (x, 300 + 60 * row, text)
        for row, each in enumerate(clauses.items())
        for x, text in zip((120, 300), each, strict=True)
    ]
    draw_page(canvas, picture(columns))
    canvas.showPage()
    draw_page(canvas, picture(numbers).rotate(180))
    canvas.showPage()
    draw_page(canvas, picture([]))
    document = saved(threads=1)
    first, second = document.text.split("\n\n")
    assert SequenceMatcher(None, first.split(), PROSE.split()).ratio() > 0.95
    assert second == "4.2 The deposit is 900 dollars.\n4.3 Pets are allowed."
    assert (document.place_of(document.text.index("Pets")), document.ocr) == ("page 2", True)


def test_ocr_leaves_out_struck_words_and_keeps_underlined_ones(tmp_path, canvas, read):
    canvas.setPageSize((612, 620))
    canvas.setFont("Times-Bold", 12)
    canvas.drawString(60, 500, text := "The Tenant may not sublet within sixty days of paying.")
    for word, height in (("not", 503), ("paying", 498.5)):
        start = 60 + canvas.stringWidth(text[: text.index(word)])
        canvas.line(start, height, start + canvas.stringWidth(word), height)
    canvas.save()
    assert read(as_pictures(tmp_path / "a.pdf", tmp_path / "b.pdf"), 1).text == text.replace("not ", "")


def test_no_large_letter_of_a_screenshot_is_taken_for_struck_text(canvas):
    canvas.setPageSize((500, 260))
    for row, font in enumerate(("Times-Roman", "Helvetica", "Courier-Bold")):
        canvas.setFont(font, 12)
        canvas.drawString(20, 200 - 14 * row, "The attorney HEREBY writes to the Committee in 30 days.")
    screenshot = pdfium.PdfDocument(canvas.getpdfdata())[0].render(scale=3, grayscale=True).to_pil()
    assert _without_struck_text(screenshot).tobytes() == screenshot.tobytes()


def test_a_scan_that_cannot_be_read_is_refused(tmp_path, read):
    chance = random.Random(0)
    scribble = [(100, 100 + 40 * row, "".join(chance.choices("#&@§¶{}xqzkw  ", k=40))) for row in range(6)]
    picture(scribble).crop((0, 0, 1000, 500)).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(tmp_path / "a.png")
    with pytest.raises(UnreadableError, match="page 1 that OCR cannot read"):
        read(tmp_path / "a.png", 1)


@pytest.mark.parametrize(
    ("read_as", "right"),
    [
        ("Count |. Count Il, Article Xlll. Vll. | agree", "Count I. Count II, Article XIII. VII. I agree"),
        ("Ill. law; we'll pay | 100 | title lien || x", "Ill. law; we'll pay | 100 | title lien || x"),
    ],
)
def test_strokes_are_the_letter_i_only_in_roman_numerals_and_the_word(read_as, right):
    assert mended(read_as) == right


def test_the_gold_clauses_of_real_contracts_are_found(data):
    documents = read_documents({path.stem: path for path in (data / "contracts" / "full_contract_pdf").iterdir()})
    texts = {name: document.text for name, document in documents.items()}
    assert len(texts) == 40 and sum(document.ocr for document in documents.values()) == 1
    assert share_of_clauses(texts, gold_clauses(data / "contracts")) >= 0.985


def test_ocr_finds_the_words_of_a_real_contract(data, tmp_path, read):
    paths = sorted((data / "contracts" / "full_contract_pdf").iterdir())
    path = min(paths, key=lambda each: len(pdfium.PdfDocument(each)))
    assert share_of_words(read(as_pictures(path, tmp_path / "a.pdf"), 1).text, read(path).text) >= 0.97


def test_boxes_in_wingdings_are_ticks_and_other_letters_stay(tmp_path, canvas, read):
    for x, font, text in [
        (60, "Courier", "x"),
        (72, "Helvetica", "Yes"),
        (100, "Courier", "o"),
        (112, "Helvetica", "2 x 3"),
    ]:
        canvas.setFont(font, 12)
        canvas.drawString(x, 700, text)
    (tmp_path / "a.pdf").write_bytes(canvas.getpdfdata().replace(b"/BaseFont /Courier /", b"/BaseFont/Wingdings/"))
    assert read(tmp_path / "a.pdf").text == "☒ Yes ☐ 2 x 3"
