"""A pytest plug-in that starts the slowest files first, so that both test processes finish together.

`make test ARGS=--record-durations` writes each file's seconds to durations.json.
"""

import json
from collections import Counter
from pathlib import Path

_FILE = Path(__file__).with_suffix(".json")
_measured = Counter()


def _file_of(test):
    return test.nodeid.partition("::")[0]


def pytest_addoption(parser):
    parser.addoption("--record-durations", action="store_true", help=f"Write tests/{_FILE.name} anew.")


def pytest_collection_modifyitems(items):
    seconds = json.loads(_FILE.read_bytes())
    items.sort(key=lambda test: -seconds.get(_file_of(test), float("inf")))


def pytest_runtest_logreport(report):
    _measured[_file_of(report)] += report.duration


def pytest_sessionfinish(session):
    if session.config.getoption("--record-durations") and not hasattr(session.config, "workerinput"):
        _FILE.write_text(json.dumps({file: round(its) for file, its in _measured.most_common()}, indent=0) + "\n")
