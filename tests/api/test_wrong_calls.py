"""A wrong call of any function raises LegalAssetsError, before the home is touched."""

import inspect

import numpy as np
import pytest

import legal_assets as la

FUNCTIONS = [name for name in la.__all__ if name != "LegalAssetsError"]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_an_unknown_keyword_and_a_value_of_the_wrong_type_are_named(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function = getattr(la, name)
    parameters = inspect.signature(function).parameters.values()
    named = [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    needed = {each.name: "x" for each in named if each.default is each.empty}
    with pytest.raises(la.LegalAssetsError, match=r"Unknown .* 'nonsense'"):
        function(**needed, nonsense=1)
    for each in named:
        with pytest.raises(la.LegalAssetsError, match=f"argument {each.name} of {name} takes"):
            function(**needed | {each.name: object()})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: la.sql(), "missing a required argument: 'query'"),
        (lambda: la.sql("SELECT 1", "h"), "too many positional"),
        (lambda: la.compare("a", "b", 3), "argument more"),
        (lambda: la.compare("a", modes=(1,)), "argument modes"),
        (lambda: la.evaluate(prompt=3), "prompt takes a file"),
        (lambda: la.audit_judge("j", limit=0), "--limit is 1 or more"),
        (lambda: la.audit_judge("j", max_cost=float("nan")), "--max-cost is an amount"),
        (lambda: la.compare_early("a", "b", max_cost=-1), "--max-cost is an amount"),
        (lambda: la.ui(99999), "between 0 and 65535"),
        (lambda: la.export("csv", f"{__file__}/x"), "is a file"),
        # These fit, and so get as far as the missing home.
        (lambda: la.gc(grace_hours=np.int64(1)), "no results"),
        (lambda: la.compare(iter("ab"), tasks=None, modes=[0, 1]), "no results"),
    ],
)
def test_the_message_names_the_cause(call, message, tmp_path, monkeypatch):
    monkeypatch.setenv("LEGAL_ASSETS_HOME", str(tmp_path / "home"))
    with pytest.raises(la.LegalAssetsError, match=message):
        call()
