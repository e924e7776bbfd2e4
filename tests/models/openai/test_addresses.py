"""Which server gets which key, and whose replies are used for which."""

import pytest

from legal_assets.cluster.handover import Handover
from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Response
from legal_assets.engine.asking.answering import cache_keys
from legal_assets.models.openai.endpoint import key_variable
from legal_assets.models.openai.settings import ServerSettings
from legal_assets.models.registry import open_backend
from legal_assets.store.response_cache import ResponseCache
from tests.mock_openai import KEY, MockOpenAI, Reply, choice, error

# That of `openai:m` in release 0.1.
RELEASED_IDENTITY = {
    "backend": "openai",
    "revision": "m",
    "settings": {"temperature": 0.0, "logprobs": True, "reasoning_tokens": 0, "extra_body": {}, "answer_version": 1},
}


@pytest.fixture
def other():
    with MockOpenAI(lambda call: "B") as mock:
        yield mock


@pytest.mark.parametrize(
    ("base_url", "gets_key"),
    [
        (None, True),
        ("https://api.openai.com/v1", True),
        ("https://eu.api.openai.com/v1", True),
        ("https://Gateway.example:443/team/v1/", True),
        ("https://gateway.example/others/v1", False),
        ("http://gateway.example/team/v1", False),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com.example/v1", False),
    ],
)
def test_openais_key_is_for_openai_and_the_address_beside_it(monkeypatch, base_url, gets_key):
    monkeypatch.setenv("OPENAI_BASE_URL", "https://gateway.example/team/v1")
    assert key_variable(ServerSettings(base_url=base_url)) == ("OPENAI_API_KEY" if gets_key else None)


def test_a_third_party_gets_only_the_key_that_its_entry_names(ask, other, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-invented")
    monkeypatch.setenv("THEIRS", "their-key")
    other.reply = lambda call: "B" if call.authorization == "Bearer their-key" else error(401)
    with pytest.raises(ConfigError, match="name its variable in the setting api_key_env"):
        ask([choice()], base_url=other.url)
    assert ask([choice()], base_url=other.url, api_key_env="THEIRS")[0].output == "B"
    assert not [call for call in other.calls if KEY in str(call.headers) or "org-invented" in str(call.headers)]


def test_a_redirect_is_followed_only_on_the_same_server(server, ask, other):
    server.reply = lambda call: Reply(307, {}, {"Location": f"{other.url}/chat/completions"})
    assert f"redirects to {other.url.removesuffix('/v1')}" in ask([choice()])[0].error
    assert (len(server.calls), other.calls) == (1, [])
    server.reply = lambda call: Reply(307, {}, {"Location": server.route}) if call.number == 2 else "A"
    assert ask([choice()])[0].output == "A"


@pytest.mark.parametrize(
    "url", ["h:8000/v1#SECRET", "http://h/v1?code=SECRET", "http://u:SECRET@h/v1", "http://h/v1?api-version=1;k=SECRET"]
)
def test_an_address_with_no_scheme_or_with_a_secret_is_refused_unquoted(backend, url):
    with pytest.raises(ConfigError, match="base_url") as raised:
        backend(base_url=url)
    assert "SECRET" not in str(raised.value)


def test_a_query_value_from_the_environment_is_neither_stored_nor_shown(server, backend, ask, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}?code=SECRET%2B1")
    server.route += "?code=SECRET%2B1"
    server.reply = lambda call: "A" if call.prompt == "good" else error(400, f"{call.path}: bad code SECRET+1")
    good, bad = ask([choice("good"), choice("bad")])
    assert (good.output, bad.error.count("[hidden]")) == ("A", 2)
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert "SECRET" not in f"{bad.error} {backend().identity()} {stored}"


def test_another_server_is_asked_again_unless_it_only_moved(server, backend, ask, other):
    assert ask([choice()])[0].output == "A"
    moved = {"base_url": other.url, "moved_from": server.url.replace("127.0.0.1", "localhost")}
    assert (ask([choice()], **moved)[0].output, backend(**moved).caveats(), other.calls) == ("A", [], [])
    assert f"moved_from: {server.url}" in backend(base_url=other.url).caveats()[0]
    assert [ask([choice()], base_url=each.url)[0].output for each in (other, server, other)] == ["B", "A", "B"]
    assert (len(server.calls), len(other.calls)) == (1, 1)


def test_the_replies_that_a_released_home_holds_belong_to_the_address_that_it_noted(server, backend, ask, other):
    model, key = backend(), fingerprint(RELEASED_IDENTITY)
    with model.home.editing("servers") as noted, ResponseCache(model.home, key).writer() as remember:
        noted[key] = server.url
        remember(*cache_keys(model, [choice()]), Response("C"))
    assert [ask([choice()], base_url=each.url)[0].output for each in (server, other, server)] == ["C", "B", "C"]
    assert not server.calls


def test_with_no_address_the_last_server_is_meant_and_openai_is_not_asked(server, backend, ask, monkeypatch):
    ask([choice()])
    monkeypatch.delenv("OPENAI_BASE_URL")
    with pytest.raises(ConfigError, match=f"last asked at {server.url}"):
        backend().caveats()
    monkeypatch.delenv("OPENAI_API_KEY")
    assert (backend().caveats(), ask([choice()])[0].output) == ([], "A")
    with pytest.raises(ConfigError, match=f"last asked at {server.url}"):
        ask([choice("new")])


def test_a_worker_asks_its_own_server_for_the_model_of_the_run(server, backend, ask, other, monkeypatch):
    model, request = backend(), choice()
    with Handover.opened(model, dict.fromkeys(cache_keys(model, [request]), request), 1) as handover:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        assert handover.work_on(open_backend(handover.spec, model.home)) == 1
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert (ask([request])[0].output, len(other.calls)) == ("B", 1)
