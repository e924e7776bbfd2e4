"""Earlier turns and structured output."""

import pytest

from legal_assets.cluster.handover import Handover
from legal_assets.core.records import Document, Message, Status
from legal_assets.engine.asking.answering import cache_keys
from tests.mock_openai import error, writing

TURNS = (Message("user", "First?"), Message("assistant", "One."))
OPEN = {"type": "object", "properties": {"grade": {"enum": [0, 1]}}}
CLOSED = OPEN | {"required": ["grade"], "additionalProperties": False}


def turns(call):
    return [(each["role"], each["content"]) for each in call.body["messages"]]


def test_earlier_turns_are_sent_as_turns(server, ask):
    server.reply = lambda call: error(400, "System role not supported") if call.number == 1 else "A"
    ask([writing(messages=TURNS, system="Be brief.")])
    later = [("assistant", "One."), ("user", "Why?")]
    assert turns(server.calls[0]) == [("system", "Be brief."), ("user", "First?"), *later]
    assert turns(server.calls[1]) == [("user", "Be brief.\n\nFirst?"), *later]


def test_turns_that_a_server_refuses_fail_their_item(server, ask):
    server.reply = lambda call: error(400, "roles must alternate")
    assert (ask([writing(messages=TURNS[:1])])[0].status, len(server.calls)) == (Status.FAILED, 1)


def test_a_conversation_that_is_too_long_loses_its_oldest_turns(server, ask):
    server.reply = lambda call: error(400, "prompt is too long") if len(turns(call)) > 3 else "A"
    (response,) = ask([writing(messages=(Message("user", "Old " * 50), Message("assistant", "Yes."), *TURNS))])
    assert response.truncated
    assert turns(server.calls[-1]) == [("user", "First?"), ("assistant", "One."), ("user", "Why?")]


@pytest.mark.parametrize(
    ("schema", "strict"), [(CLOSED, True), (OPEN, False), (CLOSED | {"properties": {"grade": OPEN}}, False)]
)
def test_a_schema_is_sent_as_structured_output(server, ask, schema, strict):
    ask([writing(schema=schema)])
    wanted = {"name": "reply", "schema": schema, "strict": strict}
    assert server.calls[0].body["response_format"] == {"type": "json_schema", "json_schema": wanted}


@pytest.mark.parametrize(
    "fault",
    [
        error(400, "This response_format type is unavailable now"),
        error(500, "JSON schema conversion failed"),
        error(422, "Invalid request"),
    ],
)
def test_a_rejected_schema_is_left_out_of_all_later_requests(server, backend, fault):
    server.reply = lambda call: fault if "response_format" in call.body else "A"
    model = backend()
    for text in ("one", "two"):
        ((_, response),) = model.answer([writing(text, schema=CLOSED)])
        assert (response.output, response.detail["adapted"]) == ("A", {"response_format": "left out"})
    assert len(server.calls) == 3


def test_a_request_reaches_a_worker_whole(backend):
    lease = Document("lease.pdf", "§ 1", ((0, "page 1"),), ocr=True)
    request = writing(messages=TURNS, schema=CLOSED, documents=(lease,), columns={"Client": "Acme", "Rent": 9.5})
    model = backend()
    (key,) = cache_keys(model, [request])
    with Handover.opened(model, {key: request}, 1) as handover:
        (arrived,) = handover.batches[0].requests.values()
    assert (arrived, cache_keys(model, [arrived])) == (request, [key])
    assert (arrived.documents[0].place_of(1), arrived.documents[0].ocr) == ("page 1", True)
