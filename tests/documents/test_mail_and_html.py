from base64 import encodebytes
from email.message import EmailMessage

import pytest
from compressed_rtf import compress
from openpyxl import Workbook
from openpyxl.styles import Font

from legal_assets.documents.outline import UnreadableError
from tests.documents.outlook import compound_file, storage
from tests.documents.word_files import paragraph, write_word

HTML = {
    "<title>T</title><style>p {top: 0}</style><p>Rent &amp;\n  <b>f</b>ees</p><script>x</script><!-- y --><div>Due": (
        "Rent & fees\nDue"
    ),
    "<p>may <s>not </s><del>never </del><span style='text-decoration: line-through'>only </span>sublet": "may sublet",
    "<style>.note, p.x{display: none} @media print{.a{display:none}}</style><p class=note>a<p class=a>b<p hidden>c": (
        "b"
    ),
    "<ol start=2><li><p>Fees</p><ol type=a><li>due<li value=4>late</ol><li>Term</ol><ul><li>x</ul>": (
        "2. Fees\na. due\nd. late\n3. Term\n• x"
    ),
    "<table><tr><th>Cost<th>Landlord<th>Tenant<tr><td rowspan=2>Roof<td>&nbsp;<td>X<tr><td colspan=2>Both</table>": (
        "Cost | Landlord | Tenant\nRoof |  | X\n↑ | Both | ←"
    ),
    "<table><tr><td><p>One</p><p>Two</p></table>": "One\nTwo",
    "<input type=checkbox checked>Yes <font face=Wingdings>o</font> No <select><option>a<option selected>b</select>": (
        "☒ Yes ☐ No b"
    ),
    "<table><tr><td>Cost<td>Landlord<td>Tenant<tr><td><table><tr><td>Roof</table><td><td>X</table>": (
        "Cost | Landlord | Tenant\nRoof |  | X"
    ),
    "<style>p {display: none}</style><body><p style='display: block'>Agreed</p></body></html>Without prejudice": (
        "Agreed\nWithout prejudice"
    ),
    "<blockquote type=cite>We offer 9.<br>Final.</blockquote>No.": "> We offer 9.\n> Final.\nNo.",
    "10<sup>6</sup><br>a<br><br>b<pre>c  d\ne</pre>": "10⁶\na\n\nb\nc  d\ne",
    '<?xml version="1.0" encoding="iso-8859-1"?><html><body>Kündigung</body></html>': "Kündigung",
}


@pytest.mark.parametrize(("markup", "text"), HTML.items())
def test_html_gives_what_a_browser_shows(tmp_path, read, markup, text):
    (tmp_path / "a.html").write_text(markup, encoding="utf-8")
    assert read(tmp_path / "a.html").text == text


def test_font_tags_that_are_never_closed_do_not_stop_a_page(tmp_path, read):
    (tmp_path / "a.html").write_text("<font size=2>Rent<br>" * 600)
    assert read(tmp_path / "a.html").text.split() == ["Rent"] * 600


def test_html_is_decoded_as_it_says(tmp_path, read):
    (tmp_path / "a.html").write_bytes('<meta charset="windows-1251"><p>Да'.encode("cp1251"))
    assert read(tmp_path / "a.html").text == "Да"


def message(subject, text, **settings):
    made = EmailMessage()
    made["From"], made["Subject"] = "Jörg <a@example.com>", subject
    made.set_content(text, **settings)
    return made


def attach(mail, name, content):
    mail.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)


def test_an_email_is_decoded_with_its_attachments(tmp_path, read):
    mail = message("Kündigung", "Notice is 30 60 days.")
    mail.add_alternative("<p>Notice is <s>30</s> 60 days.</p>", subtype="html")
    attach(mail, "Lease.DOCX", write_word(tmp_path / "a.docx", paragraph("2.1 Rent is due.")).read_bytes())
    attach(mail, "call.mp3", b"\0\1")
    mail.add_attachment(message("Earlier", "Miete für März", charset="iso-8859-1", cte="quoted-printable"))
    (tmp_path / "a.eml").write_bytes(mail.as_bytes())
    document = read(tmp_path / "a.eml")
    assert document.text.split("\n\n") == [
        "From: Jörg <a@example.com>\nSubject: Kündigung",
        "Notice is 60 days.",
        "Attachment: Lease.DOCX\n2.1 Rent is due.\nEnd of Lease.DOCX",
        "Attachment: call.mp3\n[not read]\nEnd of call.mp3",
        "Attachment: message\nFrom: Jörg <a@example.com>\nSubject: Earlier",
        "Miete für März\nEnd of message",
    ]
    assert document.place_of(document.text.index("Rent")) == "attachment Lease.DOCX, clause 2.1"


@pytest.mark.parametrize(
    ("name", "kept", "cause"),
    [
        ("order.pdf", None, "holds order.pdf, which is a damaged PDF"),
        ("fees.xls", None, "holds fees.xls, which is not a PDF"),
        ("fees.xlsx", None, "holds fees.xlsx, which is not an Excel workbook"),
        ("note.txt", -50, "cut off"),
    ],
)
def test_an_email_is_not_given_without_the_text_of_an_attachment(tmp_path, read, name, kept, cause):
    attach(mail := message("Offer", "See the file."), name, b"%PDF-1.4 cut off")
    (tmp_path / "a.eml").write_bytes(mail.as_bytes()[:kept])
    with pytest.raises(UnreadableError, match=cause):
        read(tmp_path / "a.eml")


def test_an_emptied_logo_and_a_folded_invitation_do_not_stop_an_email(tmp_path, read):
    attach(mail := message("Offer", "See you."), "logo.png", b"")
    attach(mail, "invite.ics", b"SUMMARY:K\xc3\r\n \xbcndigung\r\n")
    (tmp_path / "a.eml").write_bytes(mail.as_bytes())
    assert read(tmp_path / "a.eml").text.split("\n\n")[2:] == [
        "Attachment: logo.png\n[not read]\nEnd of logo.png",
        "Attachment: invite.ics\nSUMMARY:Kündigung\nEnd of invite.ics",
    ]


def test_an_attached_workbook_gives_the_cells_that_are_seen(tmp_path, read):
    def read_attached():
        book.save(tmp_path / "a.xlsx")
        attach(mail := message("Offer", "See the file."), "fees.xlsx", (tmp_path / "a.xlsx").read_bytes())
        (tmp_path / "a.eml").write_bytes(mail.as_bytes())
        return read(tmp_path / "a.eml")

    sheet = (book := Workbook()).active
    for row in (["Cost", "Margin", "Landlord", "Tenant"], ["Roof", 7, None, 0.05], ["Old", 1, 2, 3], ["Tax", 7, 40]):
        sheet.append(row)
    sheet["D2"].number_format = "0%"
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["B"].hidden = True
    book.create_sheet("Notes").sheet_state = "hidden"
    document = read_attached()
    lines = ["Sheet: Sheet", "Cost | Landlord | Tenant", "Roof |  | 5%", "Tax | 40 |", "End of fees.xlsx"]
    assert document.text.splitlines()[-5:] == lines
    assert document.place_of(document.text.index("Tax")) == "attachment fees.xlsx, sheet Sheet, row 4"
    sheet["C4"].font = Font(strike=True)
    with pytest.raises(UnreadableError, match="a workbook with struck text"):
        read_attached()


def test_an_outlook_message_is_decoded_with_its_attachments(tmp_path, read):
    earlier = storage({0x0037: "Earlier", 0x1013: "<p>Für <s>9</s>8</p>".encode("cp1252"), 0x3FDE: 1252}, 24)
    root = storage(
        {0x0037: "Offer", 0x0C1A: "Ann", 0x5D01: "a@example.com", 0x1000: "We accept €9.", 0x0039: 133540272 * 10**9},
        32,
        recip=[storage({0x3001: "Bob", 0x3003: "b@example.com", 0x0C15: 1}), storage({0x3001: "Cy", 0x0C15: 2})],
        attach=[
            storage({0x3707: "terms.txt", 0x3701: b"Net 30", 0x3705: 1}),
            storage({0x3001: "Earlier", 0x3701: earlier, 0x3705: 5}),
        ],
    )
    (tmp_path / "a.msg").write_bytes(compound_file(root))
    assert read(tmp_path / "a.msg").text.split("\n\n") == [
        "From: Ann <a@example.com>\nTo: Bob <b@example.com>\nCc: Cy\n"
        "Date: Mon, 04 Mar 2024 12:00:00 +0000\nSubject: Offer",
        "We accept €9.",
        "Attachment: terms.txt\nNet 30\nEnd of terms.txt",
        "Attachment: Earlier\nSubject: Earlier",
        "Für 8\nEnd of Earlier",
    ]


def test_the_message_is_read_although_its_last_version_is_of_another_kind(tmp_path, read):
    (mail := message("Offer", "We accept.")).add_alternative("We…", subtype="watch-html")
    mail.add_attachment("Net 30", filename="Terms v2.1")
    (tmp_path / "a.eml").write_bytes(mail.as_bytes())
    assert read(tmp_path / "a.eml").text.split("\n\n")[1:] == [
        "We accept.",
        "Attachment: Terms v2.1.txt\nNet 30\nEnd of Terms v2.1.txt",
    ]


def test_a_forwarded_message_in_base64_and_a_delivery_report_are_read(tmp_path, read):
    forwarded = encodebytes(b"Subject: Notice\n\nWe end the lease.").decode()
    (tmp_path / "a.eml").write_text(
        "Content-Type: multipart/report; boundary=b\n\n--b\nContent-Type: message/delivery-status\n\nAction: failed\n"
        f"--b\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n{forwarded}--b--\n"
    )
    text = read(tmp_path / "a.eml").text
    assert "Action: failed" in text and "Subject: Notice\n\nWe end the lease." in text


def test_outlooks_plain_copy_is_not_used_where_it_shows_struck_text(tmp_path, read):
    def read_with(rich_text):
        root = storage({0x1000: "Für 30 60 days", 0x1009: compress(rich_text, compressed=False)}, 32)
        (tmp_path / "a.msg").write_bytes(compound_file(root))
        return read(tmp_path / "a.msg").text

    wrapped = (
        rb"{\rtf1\ansi\ansicpg1252\fromhtml1 {\fonttbl{\f0 Arial;}}{\*\htmltag64 <p>}\htmlrtf {\b x\htmlrtf0 F\'fcr "
        rb"{\*\htmltag84 <s>}30 {\*\htmltag92 </s>}60 \u8364?\htmlrtf \par}\htmlrtf0 {\*\mhtmltag84 <br>x}}"
    )
    assert read_with(wrapped) == "Für 60 €"
    in_other_fonts = (
        rb"{\rtf1\ansicpg1252\fromhtml1 {\fonttbl{\f0\fswiss Arial;}{\f4\fswiss\fcharset204 Arial;}"
        rb"{\f5\fnil\fcharset134 SimSun;}}\htmlrtf {\f4 \htmlrtf0 \'c4\'e0 \htmlrtf }{\f5 \htmlrtf0 \'ba\'cf"
        rb"\uc2\u21516\'cd\'ac\htmlrtf }\htmlrtf0  f\'fcr}"
    )
    assert read_with(in_other_fonts) == "Да 合同 für"
    assert read_with(rb"{\rtf1\viewkind4 F\'fcr 30 60 days}") == "Für 30 60 days"
    with pytest.raises(UnreadableError, match="struck text"):
        read_with(rb"{\rtf1 F\'fcr {\strike 30} 60 days}")


def test_spaces_after_a_header_do_not_leave_a_message_encoded(tmp_path, read):
    (tmp_path / "a.eml").write_text("Subject: Offer \nContent-Transfer-Encoding: Base64  \n\nV2UgYWNjZXB0Lg== \n")
    assert read(tmp_path / "a.eml").text == "Subject: Offer\n\nWe accept."
