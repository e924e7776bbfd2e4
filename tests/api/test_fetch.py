"""`fetch`, against a loopback server that serves the real files as Oyez and GitHub do."""

import json
from urllib.parse import unquote, urlsplit

import pytest

from legal_assets.tasks.registry import benchmarks
from tests.mirror import Mirror


@pytest.fixture
def mirror(data, cli, tmp_path):
    with Mirror() as server:
        terms = {}
        for path in [*(data / "court_transcripts/oyez").iterdir(), *(data / "scotus_truth/oyez").glob("2024.24-[37]*")]:
            document = json.loads(path.read_bytes())
            if "docket_number" in document:
                server.files[unquote(urlsplit(document["href"]).path)] = path.read_bytes()
                terms.setdefault(document["term"], []).append(
                    {name: document[name] for name in ("href", "docket_number")}
                )
            else:
                server.files[f"/case_media/oral_argument_audio/{document['id']}"] = path.read_bytes()
        server.files |= {
            f"/cases?per_page=0&filter=term:{term}": json.dumps(cases).encode() for term, cases in terms.items()
        }
        options = ("--base-url", server.url, "-o", tmp_path / "out", "--pause", 0.01)
        server.fetch = lambda *arguments, **expected: cli("fetch", *arguments, *options, **expected)
        yield server


def test_a_term_resumes_after_an_outage_and_waits_when_asked(mirror, data, tmp_path):
    hearing = data / "scotus_truth/oyez/2024.24-362-t01.json"
    url = f"/case_media/oral_argument_audio/{json.loads(hearing.read_bytes())['id']}"
    mirror.faults[url] = [429, 500, 500, 500]
    failed = mirror.fetch("--term", 2024, status=1)
    assert "CC BY-NC" in failed.stderr and "again later to resume" in failed.stderr
    first, second, *_ = [when for path, when in mirror.asked if path == url]
    assert second - first >= 1

    mirror.fetch("--term", 2024)
    assert (tmp_path / "out" / hearing.name).read_bytes() == hearing.read_bytes()
    assert len(list((tmp_path / "out").iterdir())) == 2 * 6
    hearings = [path for path, _ in mirror.asked if "case_media" in path and path != url]
    assert len(hearings) == len(set(hearings))
    mirror.asked.clear()
    mirror.fetch("--term", 2024)
    assert len(mirror.asked) == 1


def test_a_docket_that_was_argued_two_terms_after_its_filing(mirror, tmp_path):
    mirror.files["/cases/2021/19-46"] = mirror.files.pop("/cases/2019/19-46")
    mirror.fetch("--docket", "19-46")
    assert (tmp_path / "out/2021.19-46-t01.json").is_file()


def test_single_dockets(mirror, tmp_path):
    mirror.fetch("--docket", "70-18")
    mirror.fetch("--docket", "23-191")
    assert "no transcript" in mirror.fetch("--term", 1962, "--docket", "51").stderr
    assert "no case 24-1" in mirror.fetch("--docket", "24-1", status=1).stderr
    saved = {path.stem for path in (tmp_path / "out").iterdir()}
    assert saved == {"1971.70-18", "1971.70-18-t01", "1971.70-18-t02", "2024.23-191", "2024.23-191-t01", "1962.51"}


@pytest.mark.parametrize(
    ("name", "published", "folder", "pattern"),
    [
        ("scotus", benchmarks()["scotus"].downloads()["scotus"], "scotus", "*/*Martin*"),
        ("citations", benchmarks()["citations"].downloads()["citations"], "citations/fixtures", "*.jsonl"),
        ("lawbench", benchmarks()["lawbench"].downloads()["lawbench"], "lawbench", "one_shot/*"),
    ],
)
def test_a_published_set_is_checked_against_its_commit(mirror, data, tmp_path, name, published, folder, pattern):
    originals = {path.relative_to(data / folder): path for path in (data / folder).glob(pattern)}
    served = mirror.publish(published, originals)
    mirror.files |= served | {next(iter(served)): b"changed"}
    assert "other content" in mirror.fetch(name, status=1).stderr

    mirror.files |= served
    again = mirror.fetch(name)
    assert published.terms in again.stderr and "1 files saved" in again.stderr
    assert all((tmp_path / "out" / path).read_bytes() == file.read_bytes() for path, file in originals.items())
