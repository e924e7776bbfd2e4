"""Reading many files: each content once, in other processes, so that one bad file stops none of the others."""

import faulthandler
import json
import multiprocessing
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path

from legal_assets.core.atomic import replacing
from legal_assets.core.errors import InputError
from legal_assets.core.home import Home
from legal_assets.core.processes import usable_cores
from legal_assets.core.progress import progress
from legal_assets.core.records import Document
from legal_assets.documents.formats import DOCUMENT_SUFFIXES, TEXT_SUFFIXES, read_file
from legal_assets.documents.ocr import Ocr, ScanError, has_ocr
from legal_assets.documents.outline import UnreadableError
from legal_assets.documents.versions import READER
from legal_assets.files import limits
from legal_assets.files.text import source_sha256

_CACHE_FOLDER = "documents"
# A process whose parent was killed ends after so long.
_IDLE_SECONDS = 10
# Tesseract's own threads make it slower where all cores are in use.
_WORKER_VARIABLES = {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"}
_home: ContextVar[Home | None] = ContextVar("home", default=None)
# What a dry run or a plan read. Neither may change the home, so it waits here for the run that follows.
_unsaved: dict[str, Document] = {}

_Result = Document | UnreadableError


@contextmanager
def cached_in(home: Home) -> Iterator[None]:
    """Within this, what is read is kept in the home, and is not read again."""
    token = _home.set(home)
    try:
        yield
    finally:
        _home.reset(token)


def readers_of(paths: Iterable[Path]) -> tuple[object, ...]:
    """What the text of these files depends on besides their content. Empty if none needs more than decoding."""
    is_read = any(path.suffix.lower() in set(DOCUMENT_SUFFIXES) - set(TEXT_SUFFIXES) for path in paths)
    return (READER.value, has_ocr()) if is_read else ()


def read_document(path: Path, name: str | None = None) -> Document:
    """Raises InputError for a file that is damaged, encrypted, too large, of another kind or without text."""
    (found,) = read_documents({name or path.name: path}).values()
    if isinstance(found, InputError):
        raise found
    return found


def read_documents(paths: Mapping[str, Path]) -> dict[str, Document | InputError]:
    """Many files at once, each under the name to give it. One that cannot be read gives its error."""
    results: dict[Path, _Result] = {}
    by_content: dict[str, list[Path]] = {}
    for path in dict.fromkeys(paths.values()):
        if (key := _content_key(path)) is None:
            results[path] = _attempt(path, Ocr(0))
        elif known := _recall(key, path):
            results[path] = known
        else:
            by_content.setdefault(key, []).append(path)
    keys = {same[0].absolute(): key for key, same in by_content.items()}
    with progress("Reading documents", len(keys), "files") as advance:
        for path, result in _read_all(list(keys)):
            results |= dict.fromkeys(by_content[keys[path]], result)
            if isinstance(result, Document):
                _remember(keys[path], path, result)
            advance(1)
    return {name: _named(results[path], name, path) for name, path in paths.items()}


def _named(result: _Result, name: str, path: Path) -> Document | InputError:
    return replace(result, name=name) if isinstance(result, Document) else InputError(path, str(result))


def _content_key(path: Path) -> str | None:
    """None for plain text, which is read as fast as it is hashed, and for a file that will be refused unread."""
    with suppress(InputError, OSError):
        if path.suffix.lower() not in TEXT_SUFFIXES and path.stat().st_size <= limits.MAX_WHOLE_BYTES:
            return f"{source_sha256(path)}{path.suffix.lower()}.{READER.value}"
    return None


def _recall(key: str, path: Path) -> Document | None:
    if (home := _home.get()) is None:
        return None
    if document := _unsaved.pop(key, None):
        _remember(key, path, document)
        return document
    with suppress(OSError, ValueError):
        kept = json.loads((home.root / _CACHE_FOLDER / f"{key}.json").read_bytes())
        return Document("", kept["text"], tuple(map(tuple, kept["places"])), kept["ocr"])
    return None


def _remember(key: str, path: Path, document: Document) -> None:
    # The file may have been saved again while it was read.
    if (home := _home.get()) is None or _content_key(path) != key:
        return
    if home.scratch is None:
        _unsaved[key] = document
        return
    kept = {"path": str(path.absolute()), "text": document.text, "places": document.places, "ocr": document.ocr}
    with replacing(home.root / _CACHE_FOLDER / f"{key}.json", sync=False) as scratch:
        scratch.write_text(json.dumps(kept, ensure_ascii=False), encoding="utf-8")


def _read_all(paths: Sequence[Path]) -> Iterator[tuple[Path, _Result]]:
    """Scans come last, when it is known how many of them must share the cores."""
    scans = []
    for path, result in _in_processes(paths, Ocr(0)):
        if isinstance(result, ScanError) and has_ocr():
            scans.append(path)
        else:
            yield path, result
    if scans:
        yield from _in_processes(scans, Ocr(-(-usable_cores() // len(scans)), shows_progress=len(scans) == 1))


def _in_processes(paths: Sequence[Path], ocr: Ocr) -> Iterator[tuple[Path, _Result]]:
    if not paths or multiprocessing.current_process().daemon:  # A daemon may not start processes.
        yield from ((path, _attempt(path, ocr)) for path in paths)
        return
    # Unlike multiprocessing, loky does not run the user's main script again in each process.
    from loky import BrokenProcessPool, ProcessPoolExecutor, as_completed

    count, left = min(usable_cores(), len(paths)), dict.fromkeys(paths)
    pool = ProcessPoolExecutor(count, timeout=_IDLE_SECONDS, initializer=_limit_memory, env=_WORKER_VARIABLES)
    try:
        with suppress(BrokenProcessPool):
            futures = {pool.submit(_attempt_in_time, path, ocr): path for path in paths}
            for future in as_completed(futures):
                yield futures[future], future.result()
                del left[futures[future]]
    finally:
        pool.shutdown(kill_workers=bool(left))
    if left and len(paths) == 1:
        yield paths[0], _over_limits()
    elif left:
        # The file that ended its process is among the first that are left. Each of those is tried alone.
        for some in (*([path] for path in list(left)[:count]), list(left)[count:]):
            yield from _in_processes(some, ocr)


def _over_limits() -> UnreadableError:
    memory = limits.in_megabytes(limits.MAX_READER_BYTES)
    return UnreadableError(f"is damaged, or needs more than the limit of {limits.MAX_READER_SECONDS} s or {memory}")


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # A lower limit is set already.
            resource.setrlimit(resource.RLIMIT_DATA, (limits.MAX_READER_BYTES,) * 2)


def _attempt_in_time(path: Path, ocr: Ocr) -> _Result:
    """Ends this process if the file takes too long. OCR takes as long as its pages need."""
    with Path(os.devnull).open("w") as nowhere:
        if not ocr.threads:
            faulthandler.dump_traceback_later(limits.MAX_READER_SECONDS, file=nowhere, exit=True)
        try:
            return _attempt(path, ocr)
        finally:
            faulthandler.cancel_dump_traceback_later()


def _attempt(path: Path, ocr: Ocr) -> _Result:
    try:
        document = read_file(path, ocr)
    except InputError as error:
        return UnreadableError(error.problem.cause)
    except UnreadableError as error:
        return type(error)(*error.args)
    except MemoryError:
        return _over_limits()
    except Exception as error:  # The libraries raise errors of many kinds on damaged files.
        return UnreadableError(f"is damaged, or cannot be read ({type(error).__name__}: {error})")
    # Half of a surrogate pair cannot be stored.
    text = document.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return replace(document, text=text) if text else UnreadableError("holds no text")
