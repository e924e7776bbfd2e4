import pytest

from legal_assets.core.home import Home
from legal_assets.engine.asking.answering import answer_requests
from legal_assets.models.base import ModelSpec
from legal_assets.models.openai import connection
from legal_assets.models.registry import open_backend
from tests.mock_openai import MockOpenAI


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(connection, "FIRST_WAIT_SECONDS", 0.001)
    with MockOpenAI() as mock:
        for name, value in mock.env.items():
            monkeypatch.setenv(name, value)
        yield mock


@pytest.fixture
def backend(server, tmp_path):
    return lambda **settings: open_backend(ModelSpec("openai:m", "openai", "m", settings), Home.locate(tmp_path))


@pytest.fixture
def ask(backend):
    """Through the response cache, as a run asks."""
    return lambda requests, **settings: [each.response for each in answer_requests(backend(**settings), requests)]
