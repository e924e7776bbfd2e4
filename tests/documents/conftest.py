import pytest

from legal_assets.documents.formats import read_file
from legal_assets.documents.ocr import Ocr


@pytest.fixture
def read(monkeypatch):
    """Reads in this process, which is quicker for one small file. OCR is off unless it is given threads."""
    monkeypatch.setenv("OMP_THREAD_LIMIT", "1")
    return lambda path, threads=0: read_file(path, Ocr(threads))
