"""How much of CUAD's contracts a reader finds."""

import ast
import csv
import re
import unicodedata
from collections import Counter
from pathlib import Path

import pypdfium2 as pdfium


def gold_clauses(folder):
    """By the stem of each contract's file, its labelled passages."""
    with (folder / "master_clauses.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return {
        Path(row["Filename"]).stem: [
            passage
            for name, cell in row.items()
            if name != "Filename" and not name.endswith("Answer") and cell.startswith("[")
            for clause in ast.literal_eval(cell)
            for passage in clause.split("<omitted>")
            if passage.strip()
        ]
        for row in rows
    }


def share_of_clauses(texts, gold):
    """Found word for word, apart from spaces and punctuation. The labels have plain quotation marks."""
    squeezed = {name: _letters(text) for name, text in texts.items()}
    found = [_letters(passage) in squeezed.get(name, "") for name in gold for passage in gold[name]]
    return sum(found) / len(found)


def _letters(text):
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text))


def as_pictures(path, target, dots_per_inch=200):
    with pdfium.PdfDocument(path) as file:
        first, *rest = (page.render(scale=dots_per_inch / 72, grayscale=True).to_pil().copy() for page in file)
    first.save(target, save_all=True, append_images=rest, resolution=dots_per_inch)
    return target


def share_of_words(read, original):
    found, wanted = (Counter(re.findall(r"[^\W_]+", text)) for text in (read, original))
    return (found & wanted).total() / wanted.total()
