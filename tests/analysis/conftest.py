import pytest

from tests.analysis.results import build_home
from tests.analysis.views import VIEWS, Reader
from tests.support import Cli


@pytest.fixture(scope="session")
def stored(tmp_path_factory, data):
    """The command line on a home with results of every benchmark. Tests only read it."""
    folder = tmp_path_factory.mktemp("analysis")
    build_home(folder, data)
    return Cli(folder / "home")


@pytest.fixture
def page(watched, home):
    watched.page.goto((home / "report.html").as_uri())
    yield watched.page
    assert (watched.errors, watched.outside_requests) == ([], [])


@pytest.fixture(params=VIEWS)
def reader(request, watched):
    """Runs its test in each view. Name it before `page`, so that the report opens in that view."""
    return Reader(watched.page, VIEWS[request.param])
