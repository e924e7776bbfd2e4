import os
from contextlib import suppress

import pytest

from legal_assets.core.errors import InputError
from legal_assets.files import limits, text
from legal_assets.files.text import read_bytes, read_lines, read_text

MIXED = "id,text\n1,§ 823 盗窃罪\n2,本院认为，被告人犯盗窃罪。\n"
GERMAN = "id,text\n1,§§ 823 f. BGB: Größe, Maß und „Übermaß“ – 5 € für à la carte\n"


@pytest.fixture
def saved(tmp_path):
    def save(raw):
        (tmp_path / "file.txt").write_bytes(raw)
        return tmp_path / "file.txt"

    return save


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("clean", "encoding"),
    [
        *((MIXED, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030")),
        *((GERMAN, name) for name in ("utf-8", "utf-16-le", "cp1252", "gb18030")),
        ("a,b\n1,是\n2,否\n", "gb18030"),
        ("a\nfür\n", "cp1252"),
        ("a\nGröße\n", "cp1252"),
        ("a\nthe court’s view\n", "cp1252"),
        ("a\ncafé", "cp1252"),
        ("a\n£500,5 €,§§ 1 – 2\n", "cp1252"),
        ('{"id": 1, "text": "Gemäß § 433 BGB"}', "cp1252"),
        ("a\nQuem paga a indenização? Não há ação.\n", "cp1252"),
        ("a\nThe tenant owes £500 in rent. Who pays?\n", "cp1252"),
        ("a\nIs 盗窃罪 a crime under the code?\n", "gb18030"),
        ("a\nCzy sąd może oddalić powództwo wynajmującego?\n", "cp1250"),
        ("a\nKdo hradí škodu způsobenou třetí osobě?\n", "cp1250"),
        ("a\nKira sözleşmesine göre çatıyı kim onarır?\n", "cp1254"),
        ("a\nLe locataire paie le loyer à la société après la résiliation.\n", "cp1252"),
        ("a\n¿Quién paga el daño después?\n", "cp1252"),
        ("a\nChi è responsabile? La società può recedere.\n", "cp1252"),
        ("a\nFees (£m) for 20 m² at Acme™, nº 4\n", "cp1252"),
        ('{"text": "Die Miete\\nÜbrigens:\\n„fällig“"}', "cp1252"),
        ("a\nСуд отклонил жалобу истца\n", "cp1251"),
        ("a\n裁判所は原告の請求を棄却した。\n", "shift_jis"),
        ("a\n本院認為被告人犯竊盜罪，判處有期徒刑\n", "big5"),
    ],
)
def test_every_encoding_gives_the_clean_text(saved, clean, encoding, line_end):
    assert read_text(saved(clean.replace("\n", line_end).encode(encoding))) == clean


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ("a\nKläger für Größe\n".encode("mac_roman"), "line 2: is not UTF-8"),
        (
            "question,A,B,answer\nKim haklı?,x,y,A".encode("cp1254"),
            "line 2: is not UTF-8, and its encoding cannot be told",
        ),
        (MIXED.encode() + "3,für\n".encode("cp1252"), "line 4: is UTF-8 up to here"),
        ("für\n".encode() + "Kläger Größe\n".encode("cp1252"), "its encoding cannot be told"),
        (MIXED.encode()[:-2], "line 3: is UTF-8 up to here, but then is cut off"),
        (MIXED.encode("utf-16")[:-1], "line 3: is UTF-16 up to here"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "is not text"),
    ],
)
def test_a_doubtful_encoding_is_refused_with_its_line(saved, raw, cause):
    with pytest.raises(InputError, match=cause):
        read_text(saved(raw))


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("Is Petrović liable?", "cp1250"),
        ("Is Łukasz liable?", "cp1250"),
        ("Haftet Herr Kovač für den Schaden?", "cp1250"),
        pytest.param("Wer haftet für den Schaden?\n" * 20_000 + "Kovač", "cp1250", id="far below"),
        ("Is Muñoz liable?", "cp1252"),
        ("Is 5 € due?", "iso8859_15"),
        ("Is Yıldız liable?", "cp1254"),
        ("Is Bērziņš liable?", "cp1257"),
        ("Is ИВАН liable?", "cp1251"),
        ("Is Νίκος liable?", "cp1253"),
        ("Is 김철수 liable?", "cp949"),
        ("Is 竊盜 a crime?", "big5"),
        ("Is 山田 liable?", "shift_jis"),
        ("See § 823, “fault”", "gb18030"),
    ],
)
def test_a_few_foreign_words_are_read_right_or_refused_and_read_with_the_setting(saved, words, encoding):
    path = saved(words.encode(encoding))
    with suppress(InputError):
        assert read_text(path) == words
    assert "".join(text.read_chunks(path, encoding=encoding)) == words


def test_the_first_odd_byte_may_come_late(saved):
    clean = "plain\n" * text._CHUNK_BYTES + GERMAN
    assert read_text(saved(clean.encode("cp1252"))) == clean


def test_only_line_feeds_end_a_line(saved):
    assert list(read_lines(saved("a\u2028b\x0c\r\n\nc".encode()))) == [(1, "a\u2028b\x0c"), (2, ""), (3, "c")]


def test_an_endless_line_is_refused(saved, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_CHARACTERS", 300_000)
    with pytest.raises(InputError, match="line 2: is longer than the limit of 300,000"):
        list(read_lines(saved(b"a\n" + b"x" * 10**6)))


def test_a_huge_file_is_refused_unread(saved):
    path = saved(b"")
    os.truncate(path, limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit of 512 MB"):
        read_bytes(path)
    with pytest.raises(InputError, match="larger than the limit of 8,192 MB"):
        next(read_lines(path))


def test_what_is_not_a_file_is_named(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in (("pipe", "not a regular file"), (".", "is a folder"), ("gone", "No such file")):
        with pytest.raises(InputError, match=cause):
            read_text(tmp_path / name)
