import sys

import pytest

from legal_assets.core.home import Home
from legal_assets.engine.asking.answering import answer_requests
from legal_assets.models.registry import open_backend, resolve_model


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """A user's working directory, whose modules are gone after the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    monkeypatch.setattr("sys.meta_path", list(sys.meta_path))


@pytest.fixture
def home(tmp_path):
    return Home.locate(tmp_path / "home")


@pytest.fixture
def ask(home):
    """Through the response cache, as a run asks."""

    def ask(model, requests):
        backend = open_backend(resolve_model(model, home), home)
        try:
            return [each.response for each in answer_requests(backend, requests)]
        finally:
            backend.close()

    return ask


@pytest.fixture
def quiz(tmp_path):
    """Four invented questions, whose right answers are A, B, A and B."""
    rows = (
        f"{number},Invented question {number}?,first {number},second {number},{'BA'[number % 2]}\n"
        for number in (1, 2, 3, 4)
    )
    (path := tmp_path / "quiz.csv").write_text("id,question,A,B,answer\n" + "".join(rows))
    return path
