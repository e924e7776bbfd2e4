"""The two public layouts: a BEIR folder, and a LegalBench-RAG file."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.records import Corpus, Item
from legal_assets.core.sources import read_sources
from legal_assets.files.cells import cell_text
from legal_assets.files.json_files import read_json
from legal_assets.files.keys import find_key, fold_key, lookup
from legal_assets.files.tables import read_table
from legal_assets.scoring.sources import Span, locate
from legal_assets.tasks.base import ItemSet
from legal_assets.tasks.custom.names import split_name
from legal_assets.tasks.retrieval.corpus import beside, keyed_records, read_corpus
from legal_assets.tasks.retrieval.task import GRADED, PASSAGES, ranking_settings

BEIR_FILES = ("corpus.jsonl", "queries.jsonl")
_QRELS_COLUMNS = (("query-id", "qid"), ("corpus-id", "doc-id"), ("score", "relevance"))
_REPEATS_COUNT_ONCE = "Characters that are retrieved twice count once. LegalBench-RAG's own code counts them twice."


def qrels_files(folder: Path) -> dict[str, Path]:
    """By split."""
    files: dict[str, Path] = {}
    for path in sorted(qrels.glob("[!.]*")) if (qrels := beside(folder, "qrels")) else ():
        if path.suffix.lower() in (".tsv", ".csv") and files.setdefault(split_name(path.stem), path) != path:
            raise InputError(path, f"is the same split as {files[split_name(path.stem)].name}; rename one")
    return files


def read_beir(corpus_file: Path, queries_file: Path, qrels: Path) -> ItemSet:
    graded, queries = _read_qrels(qrels), keyed_records(queries_file)
    found = ItemSet(settings=ranking_settings(graded.values()), corpus=read_corpus(corpus_file))
    if lacking := [name for name in graded if name not in queries]:
        cause = f"grades {len(lacking)} queries that {queries_file.name} lacks, such as {lacking[0]!r}"
        found.problems.append(Problem(str(qrels), cause))
    if lacking := sorted(set().union(*graded.values()) - {each.name for each in found.corpus}):
        cause = f"grades {len(lacking)} documents that {corpus_file.name} lacks, such as {lacking[0]!r}"
        found.problems.append(Problem(str(qrels), cause, warning=True))
    for name, query in queries.items():
        if grades := graded.get(name):
            about = lookup(query, "metadata")
            metadata = {fold_key(key): value for key, value in about.items()} if isinstance(about, dict) else {}
            # Systems are shown the metadata, and some sets keep the answer's evidence there as lists or objects.
            plain = {key: value for key, value in metadata.items() if isinstance(value, str | int) and key != "answer"}
            highest = max(1, *grades.values())
            best = [each for each, grade in grades.items() if grade == highest]
            answer = ", ".join(sorted(best)[:10])
            context = {GRADED: grades}
            found.items.append(
                Item(name, name, lookup(query, "text"), answer, source=str(qrels), metadata=plain, context=context)
            )
    return found


def _read_qrels(path: Path) -> dict[str, dict[str, int]]:
    table = read_table(path, lambda names: all(find_key(names, *each) for each in _QRELS_COLUMNS))
    if len(columns := [found for each in _QRELS_COLUMNS if (found := find_key(table.columns, *each))]) < 3:
        raise InputError(path, "needs a header with the columns query-id, corpus-id and score")
    # A lost grade would change every score without a sign.
    if fault := next((each for each in table.problems if not each.warning), None):
        raise InputError(path, fault.cause)
    graded: dict[str, dict[str, int]] = defaultdict(dict)
    for row in table.rows:
        query, document, score = (row.cells[column] for column in columns)
        if not (query and document and (grade := re.fullmatch(r"(-?\d{1,3})(?:[.,]0+)?", score))):
            raise InputError(path, f"{row.place}: needs a query, a document and a whole number as the score")
        if graded[query].setdefault(document, int(grade[1])) != int(grade[1]):
            raise InputError(path, f"{row.place}: gives {document!r} a second, other score for {query!r}")
    if not graded:
        raise InputError(path, "has no rows below its header")
    return graded


def rag_corpus(path: Path) -> Path:
    for folder in (path.parent.parent, path.parent):
        if (found := beside(folder, "corpus")) and found.is_dir():
            return found
    raise InputError(path, "holds LegalBench-RAG tests, but no folder `corpus` is beside it or beside its folder")


def read_rag(path: Path) -> ItemSet:
    tests = lookup(read_json(path), "tests")
    if not isinstance(tests, list):
        raise InputError(path, "needs a list under `tests`")
    found = ItemSet(corpus=read_corpus(rag_corpus(path)), official_note=_REPEATS_COUNT_ONCE)
    corpus, faults = Corpus(tuple(found.corpus)), []
    for number, test in enumerate(tests):
        try:
            found.items.append(_rag_item(str(number), test, corpus, path))
        except ValueError as error:
            faults.append(f"test {number}: {error}")
    if faults:
        more = f" ({len(faults) - 1} more tests have faults)" if len(faults) > 1 else ""
        found.problems.append(Problem(str(path), faults[0] + more))
    return found


def _rag_item(name: str, test: Any, corpus: Corpus, path: Path) -> Item:
    query, snippets = (lookup(test, key) if isinstance(test, dict) else None for key in ("query", "snippets"))
    if not (isinstance(query, str) and query.strip() and isinstance(snippets, list) and snippets):
        raise ValueError("needs a `query` and a list of `snippets`")
    spans, texts = zip(*(_snippet(each, corpus) for each in snippets), strict=True)
    context = {PASSAGES: [[span] for span in spans]}
    # The questions on one contract are not independent.
    return Item(name, spans[0].document, query, "\n\n".join(texts), source=str(path), context=context)


def _snippet(snippet: Any, corpus: Corpus) -> tuple[Span, str]:
    name, span = (lookup(snippet, key) if isinstance(snippet, dict) else None for key in ("file_path", "span"))
    if not (name and isinstance(span, list) and len(span) == 2):
        raise ValueError("a snippet needs a `file_path`, and a `span` of two whole numbers")
    found = locate(read_sources([{"document": name, "start": span[0], "end": span[1]}])[0], corpus)
    if not (found.spans and (document := found.document)):
        raise ValueError(found.problem)
    _, start, end = found.spans[0]
    text, stated = document.text[start:end], lookup(snippet, "answer")
    if stated and cell_text(stated) != cell_text(text):
        raise ValueError(f"the span {start} to {end} of {name!r} holds {text[:60]!r}, which is not its `answer`")
    return Span(document.name, start, end), text
