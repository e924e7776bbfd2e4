"""A user's function as a model."""

import asyncio
import functools
import importlib
import os
import sys
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import legal_assets as la
from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Document, Form, Message, Status
from legal_assets.models.meter import Budget, Meter
from legal_assets.models.own import callables
from legal_assets.models.registry import open_backend, resolve_model, resolve_models
from tests.mock_openai import writing

WHOLE = replace(
    writing("Read this. Who repairs?"),
    item_id="q1",
    question="Who repairs?",
    messages=(Message("user", "Hello"), Message("assistant", "Yes?")),
    documents=(Document("lease.pdf", "The landlord repairs."),),
    columns={"matter": "M-7"},
)
ALL = "User: Hello\n\nAssistant: Yes?\n\nUser: Read this. Who repairs?"


@pytest.fixture
def reply_now(home):
    """One run's reply, with no cache."""

    def reply(model):
        backend = open_backend(resolve_model(model, home), home)
        ((_, response),) = backend.answer([writing()])
        backend.close()
        return response.output

    return reply


def test_a_passed_function_with_a_version_is_asked_once_and_held_where_it_is_absent(home, quiz, monkeypatch):
    asked, broken = [], threading.Event()

    def always_a(prompt):
        asked.append(prompt)
        if "question 2" in prompt and not broken.is_set():
            broken.set()
            raise KeyError("no such clause")
        return "A"

    def evaluate():
        return la.evaluate(quiz, [always_a], baselines=False, home=home.root)

    always_a.version = 1
    first = evaluate()
    assert (first.computed, first.failed, first.exit_status) == (3, 1, 1)
    assert "KeyError: 'no such clause'" in str(first.problems)
    assert (evaluate().computed, len(asked)) == (1, 5)
    assert la.gate("python:always_a", min=50, home=home.root).passed

    always_a.version = 2
    assert [work.reason for work in la.status(home=home.root).stale] == ["the model changed"]

    monkeypatch.setattr(callables, "_passed", {})
    quiz.write_text(quiz.read_text().replace("question 4", "question 5"))
    (work,) = la.status(home=home.root).stale
    assert "passed to evaluate() in another process" in work.held


async def slow(prompt):
    await asyncio.sleep(0)
    return prompt


@pytest.mark.parametrize(
    ("function", "output", "cause"),
    [
        (slow, "Why?", None),
        (lambda prompt: iter(["a", "b"]), "ab", None),
        (lambda prompt: True, "True", None),
        (lambda prompt: "<think>A?</think>B", "B", None),
        (lambda prompt: None, "", "it gave nothing"),
        (lambda prompt: {"Answer": "A", "trace": 1}, "A", None),
        (lambda prompt: {"text": "A"}, "", "has no `answer`, only text"),
        (lambda prompt: {"answer": "A", "source": ["d"]}, "", "must be `sources`"),
        (lambda prompt: {"answer": "A", "cost_usd": -1}, "", "US dollars from 0"),
        (lambda prompt: {"answer": "A", "cost_usd": float("nan")}, "", "US dollars from 0"),
        (lambda prompt: __import__("sys").exit(3), "", "SystemExit: 3"),
    ],
)
def test_what_a_function_gives_is_its_reply_or_a_named_failure(ask, function, output, cause):
    (response,) = ask(function, [writing()])
    assert (response.output, response.status) == (output, Status.FAILED if cause else Status.OK)
    assert (cause or "") in (response.error or "")


def test_a_function_that_takes_other_arguments_is_a_wrong_call(home):
    with pytest.raises(ConfigError, match="one argument"):
        resolve_model(lambda prompt, context: "", home)


def test_functions_of_one_name_are_stored_apart(home):
    def always(letter):
        def answer(prompt, suffix=""):
            return letter + suffix

        return answer

    functions = [always("A"), always("B"), lambda prompt: "A", lambda prompt: "B"]
    functions += [functools.partial(always("A"), suffix=suffix) for suffix in ".!"]
    functions += [always(["A"]), always(["B"])]
    assert len({spec.name for spec in resolve_models([*functions, functions[0]], home)}) == 8


@pytest.mark.parametrize(
    ("function", "output"),
    [
        (lambda prompt, item: f"{prompt} {item['id']}", ALL + " q1"),
        (lambda item, text: f"{text} {item['id']}", ALL + " q1"),
        (lambda *, item, prompt: f"{prompt} {item['id']}", ALL + " q1"),
        (lambda item, top=3: f"{item['question']} {top}", "Who repairs? 3"),
        (functools.partial(lambda top, text, item=None: f"{top} {item['id']}", 3), "3 q1"),
    ],
)
def test_a_parameter_named_item_gets_the_item_wherever_it_stands(ask, function, output):
    assert ask(function, [WHOLE])[0].output == output


def test_a_function_gets_the_parts_apart_and_each_is_in_its_cache_key(ask):
    given = []

    def system(prompt, item):
        given.append(item)
        return {"answer": "The landlord.", "sources": [{"document": "lease.pdf", "start": 4, "end": 12}], "cost_usd": 2}

    system.revision = 1
    (first,), (cached,) = ask(system, [WHOLE]), ask(system, [WHOLE])
    assert given == [
        {
            "id": "q1",
            "question": "Who repairs?",
            "messages": [
                {"role": "user", "content": "Hello"},
                {"role": "assistant", "content": "Yes?"},
                {"role": "user", "content": "Who repairs?"},
            ],
            "documents": [{"name": "lease.pdf", "text": "The landlord repairs."}],
            "columns": {"matter": "M-7"},
        }
    ]
    assert (cached, cached.cost_usd, cached.seconds > 0) == (first, 2, True)
    assert cached.sources == [{"document": "lease.pdf", "start": 4, "end": 12}]
    changes = {"item_id": "q2", "question": "Who?", "messages": (), "documents": (), "columns": {}}
    ask(system, [replace(WHOLE, **{name: value}) for name, value in changes.items()])
    assert len(given) == 1 + len(changes)


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (("a b", 12, np.int64(3)), ["a b", "12", "3"]),
        ([], []),
        ([{"document": "d", "text": "x", "score": 0.5}], [{"document": "d", "text": "x"}]),
        ([{"document": 7, "start": "0", "end": 2.0}], [{"document": "7", "start": 0, "end": 2}]),
        ("d1", "must be a list"),
        ({"d1", "d2"}, "must be a list"),
        (["d", None], "source 2 names no document"),
        ([True], "names no document"),
        ([{"text": "x"}], "names no document"),
        ([{"document": "d"}], "has neither"),
        ([{"document": "d", "start": 1}], "needs both"),
        ([{"document": "d", "start": -1, "end": 2}], "whole numbers from 0"),
        ([{"document": "d", "start": 2, "end": 2}], "`end` after its `start`"),
        ([{"document": "d", "text": 5}], "holds no text"),
        (None, "has no `sources`"),
    ],
)
def test_sources_are_read_or_fail_their_item_with_the_cause(ask, sources, expected):
    (response,) = ask(lambda prompt: {"sources": sources}, [replace(writing(), form=Form.SOURCES)])
    if isinstance(expected, str):
        assert response.status is Status.FAILED and expected in response.error
    else:
        assert (response.status, response.sources) == (Status.OK, expected)


def test_the_cost_that_a_function_reports_is_recorded_and_capped(home):
    backend, bills = open_backend(resolve_model(lambda prompt: {"answer": "A", "cost_usd": 0.4}, home), home), {}
    backend.meter = Meter(Budget(1.0), bills.__setitem__)
    responses = [response for _, response in backend.answer([writing()] * 3)]
    assert ([bill.cost_usd for bill in bills.values()], responses[2].status) == ([0.4, 0.4], Status.FAILED)


@pytest.mark.parametrize("edited", ["app.py", "rules/at_import.py", "in_a_call.py", "prompt.txt", "lib/elsewhere.py"])
def test_each_run_loads_a_function_as_it_is_now(home, reply_now, monkeypatch, edited):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    files = dict.fromkeys(["rules/at_import.py", "in_a_call.py", "lib/elsewhere.py"], "WORD = 'old'")
    files["prompt.txt"] = "old"
    files["app.py"] = (
        "import elsewhere, rules.at_import\nREAD = open('prompt.txt').read()\ndef answer(prompt):\n"
        "    import in_a_call\n    return 'old' + READ + rules.at_import.WORD + in_a_call.WORD + elsewhere.WORD"
    )
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    sys.path[:0] = [str(Path.cwd()), str(Path("lib").absolute())]
    for name in ("app", "rules", "rules.at_import", "in_a_call", "elsewhere"):
        sys.modules.pop(name, None)
    assert importlib.import_module("app").answer("") == reply_now("python:app.py:answer") == "old" * 5
    backend = open_backend(resolve_model("python:app.py:answer", home), home)
    identity, before = backend.identity(), Path(edited).stat()

    Path(edited).write_text(files[edited].replace("old", "new"))
    os.utime(edited, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert reply_now("python:app.py:answer").count("new") == 1
    assert not backend.is_versioned and open_backend(backend.spec, home).identity() == identity
    assert sys.modules[__name__].__dict__ is globals()


def test_a_function_that_was_defined_again_is_not_asked_in_its_old_form(home):
    cell = {}
    exec("def answer(prompt): return 'old'", cell)
    spec = resolve_model(cell["answer"], home)
    exec("def answer(prompt): return 'new'", cell)
    with pytest.raises(ConfigError, match="defined again"):
        open_backend(spec, home).identity()


def test_a_declared_folder_or_revision_makes_a_function_in_a_file_be_asked_again(ask, capsys):
    Path("index").mkdir()
    Path("mine.py").write_text(
        "import pathlib\ndef f(prompt):\n    print('looking')\n    return pathlib.Path('index/a').read_text()"
    )

    def reply(text, settings):
        Path("index/a").write_text(text)
        Path("models.yaml").write_text(f"models: {{mine: {{model: 'python:mine.py:f', settings: {settings}}}}}")
        return ask("mine", [writing()])[0].output

    assert [reply(text, "{depends_on: [index/], revision: 0}") for text in "ab"] == ["a", "b"]
    assert [reply(text, f"{{revision: {number}}}") for text, number in zip("cde", (1, 1, 2), strict=True)] == list(
        "cce"
    )
    Path("mine.py").write_text("def f(prompt): return 'edited'")
    assert reply("f", "{revision: 2}") == "edited"
    assert capsys.readouterr().out == ""
    with pytest.raises(ConfigError, match="matches no file"):
        reply("g", "{depends_on: [indx/], revision: 0}")
