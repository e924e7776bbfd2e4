import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.support import ROOT

# Each is part of a declared package's own public interface, and comes with it.
BROUGHT_ALONG = {"pydantic_core"}


def canonical(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def imported_at_start(path):
    for node in ast.parse(path.read_text(encoding="utf-8")).body:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_no_module_needs_a_package_that_only_developers_have():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [names for extra, names in project["optional-dependencies"].items() if extra not in ("dev", "bench")]
    declared = {
        canonical(re.match(r"[\w.-]+", each)[0]) for names in (project["dependencies"], *extras) for each in names
    }
    modules = {module for path in ROOT.glob("legal_assets/**/*.py") for module in imported_at_start(path)}
    providers = packages_distributions()
    foreign = modules - sys.stdlib_module_names - BROUGHT_ALONG - {"legal_assets"}
    assert {module for module in foreign if not declared & set(map(canonical, providers.get(module, ())))} == set()
