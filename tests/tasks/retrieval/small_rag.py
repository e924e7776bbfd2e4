"""A small real system into which faults can be put: TF-IDF finds passages of a contract, and a rule reads them."""

import re
from functools import cache
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer

LAW = re.compile(
    r"(?i:laws? of)\s+(?:the\s+)?(?i:(?:state|commonwealth|province) of\s+)?([A-Z][A-Za-z]+(?:\s+[A-Z][A-Za-z]+)?)"
)
PERIOD = re.compile(r"\d+\)?\s+(?:business\s+)?(?:day|month|year)s?\b")


def read(question, text):
    found = (LAW if "law" in question else PERIOD).search(" ".join(text.split()))
    return found and found[found.lastindex or 0]


@cache
def _index(name):
    text = Path("corpus", name).read_text(encoding="utf-8")
    chunks = [text[start : start + 1200] for start in range(0, len(text), 600)]
    vectorizer = TfidfVectorizer(sublinear_tf=True)
    return chunks, vectorizer, vectorizer.fit_transform(chunks)


def answer(prompt, item):
    """The column `fault` withholds the best passages, or makes the reader misreport what it read."""
    name, fault, question = item["columns"]["about"], item["columns"]["fault"], item["question"]
    chunks, vectorizer, vectors = _index(name)
    scores = (vectors @ vectorizer.transform([question]).T).toarray().ravel()
    ranked = [chunks[place] for place in (-scores).argsort(kind="stable")]
    value = next(filter(None, (read(question, chunk) for chunk in ranked[:3])), "nothing")
    if fault == "retrieval":
        ranked = [chunk for chunk in ranked if value not in " ".join(chunk.split())]
        value = next(filter(None, (read(question, chunk) for chunk in ranked[:3])), "nothing")
    said = "Atlantis" if fault == "reading" else value
    return {"answer": f"It is {said}.", "sources": [{"document": name, "text": chunk} for chunk in ranked[:3]]}
