import pytest

from tests.automation.study import Study, reply
from tests.mock_openai import MockOpenAI


@pytest.fixture
def server():
    with MockOpenAI(reply) as running:
        yield running


@pytest.fixture
def study(tmp_path, monkeypatch):
    # A models.yaml in the working directory would count as the user's.
    monkeypatch.chdir(tmp_path)
    return Study(tmp_path)
