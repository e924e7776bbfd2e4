"""A chat completions server on loopback whose replies and faults a test decides.

with MockOpenAI(lambda call: error(429) if call.attempt == 1 else "B") as server:
    cli("run", "--model", "openai:mock", env=server.env)
"""

import json
import os
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from legal_assets.core.records import Form, Method, Prompt, Request

KEY = "sk-invented-0123456789"


def choice(text="Which?", **fields):
    return Request("item", Prompt(tail=text), Form.CHOICE, Method.LETTER, labels=("A", "B", "C", "D"), **fields)


def writing(text="Why?", **fields):
    return Request("item", Prompt(tail=text), Form.TEXT, Method.GENERATE, **fields)


@dataclass
class Call:
    path: str
    body: dict
    headers: Message
    # Counted from 1: among all calls, and among those with this prompt.
    number: int = 0
    attempt: int = 0
    arrived: float = field(default_factory=time.monotonic)
    status: int | None = None

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"] if "messages" in self.body else ""

    @property
    def authorization(self):
        return self.headers.get("Authorization")

    @property
    def budget(self):
        return self.body.get("max_completion_tokens") or self.body["max_tokens"]


@dataclass
class Reply:
    """A body of bytes is sent as it is. A status of None closes the connection with no reply."""

    status: int | None
    body: object = None
    headers: dict = field(default_factory=dict)


def completion(content, *, logprobs=None, refusal=None, finish_reason="stop", usage=(100, 2), cached_tokens=0, **more):
    """`logprobs` maps the alternatives of the first token to their log-probabilities. `more` joins the message."""
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content, "refusal": refusal, **more},
        "finish_reason": finish_reason,
    }
    if logprobs:
        top = [{"token": token, "logprob": value} for token, value in logprobs.items()]
        choice["logprobs"] = {"content": [max(top, key=lambda each: each["logprob"]) | {"top_logprobs": top}]}
    body = {"id": "mock", "object": "chat.completion", "created": 0, "model": "mock-2026", "choices": [choice]}
    if usage:
        body["usage"] = {
            "prompt_tokens": usage[0],
            "completion_tokens": usage[1],
            "total_tokens": sum(usage),
            "prompt_tokens_details": {"cached_tokens": cached_tokens},
        }
    return Reply(200, body)


def error(status, message="invented fault", *, retry_after=None, **fields):
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Reply(status, {"error": {"message": message, **fields}}, headers)


class PrefixCache:
    """A `reply` that counts each character as a token. As on a real server, a prompt is cached once it is answered.

    With `by_slot`, a cached prompt serves one request at a time, and the reply says that it is llama.cpp.
    """

    def __init__(self, seconds=0.02, *, by_slot=False, reply=lambda call: "A"):
        self._seconds, self._by_slot, self._reply = seconds, by_slot, reply
        self._idle, self._lock = [], threading.Lock()
        self.computed = 0

    def __call__(self, call):
        text = "\n".join(each["content"] for each in call.body["messages"])
        with self._lock:
            shared = ((len(os.path.commonprefix([text, each])), each) for each in self._idle)  # noqa: RUF071
            cached, slot = max(shared, default=(0, None))
            if self._by_slot and cached > len(text) / 2:
                self._idle.remove(slot)
            self.computed += len(text) - cached
        time.sleep(self._seconds)
        with self._lock:
            self._idle.append(text)
        reply = completion(self._reply(call), usage=(len(text), 1), cached_tokens=cached)
        return Reply(200, reply.body | ({"timings": {"cache_n": cached}} if self._by_slot else {}))


class MockOpenAI(ThreadingHTTPServer):
    """`reply(call)` gives a Reply, or just the text. It may be swapped while the server runs."""

    request_queue_size = 256

    def __init__(self, reply=lambda call: "A", latency=0.0, route="/v1/chat/completions"):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply, self.latency, self.route = reply, latency, route
        self.calls = []
        self.most_in_flight = 0
        self.url = f"http://127.0.0.1:{self.server_address[1]}/v1"
        self.env = {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": KEY}
        self.in_flight = 0
        self._attempts = Counter()
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def respond(self, call):
        with self._lock:
            self.calls.append(call)
            self._attempts[call.prompt] += 1
            call.number, call.attempt = len(self.calls), self._attempts[call.prompt]
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            reply = self.reply(call) if call.path == self.route else error(404, "no such route")
            time.sleep(max(0, call.arrived + self.latency - time.monotonic()))
        finally:
            with self._lock:
                self.in_flight -= 1
        reply = reply if isinstance(reply, Reply) else completion(reply)
        call.status = reply.status
        return reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # Tests end clients on purpose.
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        reply = self.server.respond(Call(self.path, body, self.headers))
        if reply.status is None:
            self.close_connection = True
            return
        payload = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(payload),
            **reply.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST

    def log_message(self, *_):
        pass
