"""CUAD's real contracts with the clauses that its labellers marked, and quotations made from those clauses."""

import ast
import csv
import random
import re
from functools import cache

from legal_assets.documents import read_documents

FAIR = ("verbatim", "marks", "ellipsis", "capital", "inserted", "emphasis", "over a page")
FALSE = ("number", "name", "modal", "added not", "lost not", "swallowed not", "invented")
_FRAMES = ('The contract says "{}" there.', "It provides: “{}” (Section 2).", "It reads:\n\n> {}\n\nThat settles it.")


def _plain(name):
    return re.sub(r"[^a-z0-9]", "", name.lower().removesuffix(".pdf"))


@cache
def contracts(data):
    """Each PDF's Document with its clauses by category. The clauses come from CUAD's own text, not from our reader."""
    paths = {_plain(path.name): path for path in (data / "contracts" / "full_contract_pdf").iterdir()}
    documents = read_documents({path.name: path for path in paths.values()})
    with (data / "contracts" / "master_clauses.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if _plain(row["Filename"]) in paths]
    return [
        (
            documents[paths[_plain(row["Filename"])].name],
            {name: ast.literal_eval(cell) for name, cell in row.items() if f"{name}-Answer" in row and cell[:1] == "["},
        )
        for row in rows
    ]


def _swap(pattern, new, text, draw):
    found = list(re.finditer(pattern, text))
    if found and (match := draw.choice(found)):
        return text[: match.start()] + (new(match.group()) if callable(new) else new) + text[match.end() :]
    return None


def _changed(kind, text, draw):
    words = text.split()
    cut = draw.randrange(3, len(words) - 5)
    match kind:
        case "marks":
            return re.sub(r'"([^"]*)"', r"‘\1’", text).replace("'", "’").replace("-", "–")
        case "ellipsis":
            end = draw.randrange(cut + 1, len(words) - 3)
            if not re.search(r"(?i)\b(not|no|nor|neither|never|none|nothing|cannot)\b", " ".join(words[cut:end])):
                return " ".join([*words[:cut], draw.choice(["...", ". . .", "…", "[...]"]), *words[end:]])
            return None
        case "capital":
            return f"[{text[0].swapcase()}]{text[1:]}" if words[0].isalpha() else None
        case "inserted":
            return " ".join([*words[:cut], "[the other party]", *words[cut + words[cut].istitle() :]])
        case "emphasis":
            return " ".join([*words[:cut], f"*{words[cut]}*", *words[cut + 1 :], "(emphasis added)"])
        case "number":
            return _swap(r"\d+", lambda old: str(int(old) + draw.choice([1, 15, 30])), text, draw)
        case "name":
            return _swap(r"(?<=[a-z] )[A-Z][a-z]{3,}", "Zenith", text, draw)
        case "modal":
            return _swap(r"\b(shall|will|must|may)\b", lambda old: "shall" if old == "may" else "may", text, draw)
        case "added not":
            return _swap(r"\b(shall|will|may|is|are)\b(?! not)", lambda old: f"{old} not", text, draw)
        case "lost not":
            return _swap(r"(?<=\w) not(?= \w)", "", text, draw)
        case "swallowed not":
            return _swap(r"(?<=shall|.will|..may) not(?= \w)", " ...", text, draw)
    return text


def _over_a_page(document, draw):
    """The sentence that runs over a page's end, without the lines there that are not prose."""
    breaks = [start for start, label in document.places if label.startswith("page") and start]
    for start in draw.sample(breaks, len(breaks)):
        lines = [line for line in document.text[max(start - 600, 0) : start].splitlines() if line.strip()][1:]
        before = " ".join(line for line in lines if not re.fullmatch(r"\s*(Source: .*|[-\s]*\d+[-\s]*)", line)).split()
        after = document.text[start : start + 200].split()[:10]
        if len(before) > 10 and len(after) == 10 and before[-1].islower() and after[0].islower():
            return " ".join(before[-10:] + after)
    return None


def answers(data, seed, each):
    """So many of each kind: the kind, an answer that holds one such quotation, and its contract."""
    draw = random.Random(seed)
    clauses = [
        (document, " ".join(piece.split()))
        for document, marked in contracts(data)
        for clause in dict.fromkeys(clause for its in marked.values() for clause in its)
        for piece in clause.split("<omitted>")
        if 12 <= len(piece.split()) <= 150
    ]
    for kind in (*FAIR, *FALSE):
        made = 0
        while made < each:
            document, clause = draw.choice(clauses)
            quote = _over_a_page(document, draw) if kind == "over a page" else _changed(kind, clause, draw)
            if kind == "invented":
                # A real clause of another contract, as a model might recall one.
                other = draw.choice(clauses)[0]
                quote, document = (
                    (quote, other) if other.name[:4].lower() != document.name[:4].lower() else (None, None)
                )
            if quote:
                made += 1
                yield kind, draw.choice(_FRAMES).format(quote), document
