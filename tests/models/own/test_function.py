"""A user's function as a model."""

import asyncio
import functools
import re
import threading
from pathlib import Path

import numpy as np
import pytest

import legal_assets as la
from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Status
from legal_assets.models.own import callables
from legal_assets.models.own.code_version import code_version
from legal_assets.models.registry import resolve_model, resolve_models
from tests.mock_openai import writing
from tests.support import ROOT


def test_the_example_in_the_docs_passes_its_gate_until_its_notes_change(home, cli):
    page = (ROOT / "docs" / "own-systems.md").read_text()
    block = {kind: re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("sh", "python", "text", "csv")}
    for name, kind in {"assistant.py": "python", "notes.txt": "text", "questions.csv": "csv"}.items():
        Path(name).write_text(block[kind])
    run, gate = (line.split()[1:] for line in block["sh"].splitlines())
    cli(*run, cwd=Path.cwd())
    cli(*gate, cwd=Path.cwd())
    model = gate[1]
    assert (
        la.sql(f"SELECT value FROM metrics WHERE model = '{model}' AND metric = 'score'", home=home.root)[0, 0] == 100
    )

    Path("notes.txt").write_text("Nothing is known.\n")
    assert not la.gate(model, min=0, home=home.root).passed
    assert la.evaluate(models=model, baselines=False, home=home.root).computed == 4
    assert la.gate(model, min=0, home=home.root).passed
    assert not la.gate(model, min=80, home=home.root).passed
    Path("assistant.py").write_text("def answer(:")
    assert not la.gate(model, min=0, home=home.root).passed


def test_a_passed_function_is_scored_asked_once_and_held_where_it_is_absent(home, quiz, monkeypatch):
    asked, broken = [], threading.Event()

    def always_a(prompt):
        asked.append(prompt)
        if "question 2" in prompt and not broken.is_set():
            broken.set()
            raise KeyError("no such clause")
        return "A"

    def evaluate():
        return la.evaluate(quiz, [always_a], baselines=False, home=home.root)

    first = evaluate()
    assert (first.computed, first.failed, first.exit_status) == (3, 1, 1)
    assert "KeyError: 'no such clause'" in str(first.problems)
    assert (evaluate().computed, len(asked)) == (1, 5)
    gate = la.gate("python:always_a", min=50, home=home.root)
    assert (gate.passed, gate.warnings) == (True, [])
    assert not la.gate("python:always_a", min=51, home=home.root).passed

    always_a.version = 2
    assert "has changed since it was passed" in la.gate("python:always_a", home=home.root).warnings[0]

    del always_a.version
    monkeypatch.setattr(callables, "_by_version", {})
    gate = la.gate("python:always_a", home=home.root)
    assert gate.conditions[0].detail == "complete, but not known to be current"
    assert "in another process" in gate.warnings[0]
    quiz.write_text(quiz.read_text().replace("question 4", "question 5"))
    (work,) = la.status(home=home.root).stale
    assert "passed to evaluate() in another process" in work.held
    assert evaluate().computed == 1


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
        (lambda prompt: {"answer": "A"}, "", "it gave a dict"),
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
    assert len({spec.name for spec in resolve_models(functions, home)}) == 6


NOTEBOOK = """
import dataclasses, functools, threading, types
import numpy as np
TOP = 3
INDEX = {"lease": np.arange(4)}

@functools.cache
def find(prompt, exact=False):
    return [key for key in INDEX if key in {"lease", "deed"}][:TOP]

class Ranker:
    def __init__(self):
        self.lock, self.weight = threading.Lock(), 1.5
    def best(self, found):
        return max(found)

@dataclasses.dataclass
class Options:
    depth: int = 7

def shout(text):
    return text.upper()

ranker, options, chain = Ranker(), Options(), types.SimpleNamespace(steps=[shout])

def answer(prompt):
    return chain.steps[0](ranker.best(find(prompt)))[: options.depth]
"""


def version_in_notebook(source, cell="<cell 1>"):
    scope = {"__name__": "__main__"}
    exec(compile(source, cell, "exec"), scope)
    return code_version(scope["answer"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("TOP = 3", "TOP = 4"),
        ("arange(4)", "arange(5)"),
        ('"deed"', '"will"'),
        ("exact=False", "exact=True"),
        ("1.5", "2.5"),
        ("max(found)", "min(found)"),
        ("upper()", "lower()"),
        ("= 7", "= 8"),
        ("options.depth]", "options.depth]\nanswer.version = 2"),
    ],
)
def test_a_change_to_anything_that_a_function_reaches_is_a_new_version(old, new):
    assert version_in_notebook(NOTEBOOK.replace(old, new)) != version_in_notebook(NOTEBOOK)


def test_a_cell_that_is_run_again_or_gets_a_comment_keeps_its_version():
    assert version_in_notebook(f"# Retrieval\nother = 1\n{NOTEBOOK}", "<cell 9>") == version_in_notebook(NOTEBOOK)


def test_a_change_by_the_user_counts_and_one_by_the_function_does_not(ask):
    weights, calls = np.zeros(2), 0

    def answer(prompt):
        nonlocal calls
        calls += 1
        return f"{weights.sum()} at call {calls}"

    assert [ask(answer, [writing()])[0].output for _ in range(2)] == ["0.0 at call 1"] * 2
    weights[0] = 1
    assert ask(answer, [writing()])[0].output == "1.0 at call 2"


def test_what_an_object_loads_at_its_first_call_is_no_new_version(ask):
    class Assistant:
        @functools.cached_property
        def calls(self):
            return []

        def __call__(self, prompt):
            self.calls.append(prompt)
            return "A"

    assistant = Assistant()
    for _ in range(2):
        ask(assistant, [writing()])
    assert assistant.calls == ["Why?"]


def test_a_declared_folder_or_revision_makes_a_function_in_a_file_be_asked_again(ask, capsys):
    Path("index").mkdir()
    Path("mine.py").write_text(
        "import pathlib\ndef f(prompt):\n    print('looking')\n    return pathlib.Path('index/a').read_text()"
    )

    def reply(text, settings):
        Path("index/a").write_text(text)
        Path("models.yaml").write_text(f"models: {{mine: {{model: 'python:mine.py:f', settings: {settings}}}}}")
        return ask("mine", [writing()])[0].output

    assert [reply(text, "{depends_on: [index/]}") for text in "ab"] == ["a", "b"]
    assert [reply(text, f"{{revision: {number}}}") for text, number in zip("cde", (1, 1, 2), strict=True)] == list(
        "cce"
    )
    assert capsys.readouterr().out == ""
