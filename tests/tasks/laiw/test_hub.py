"""The real Hub client, against a server on loopback."""

import json

from tests.tasks.laiw.hub_server import HubServer, commit_of

RESULT = "SELECT n, complete FROM metrics WHERE metric = 'score' AND protocol = 'official'"


def test_a_task_with_no_data_is_fetched_and_its_revision_recorded(cli, tmp_path):
    rows = [{"id": number, "query": f"虚构{number}", "answer": "BC"[number % 2]} for number in range(260)]
    files = {"README.md": b"Invented.", "test.jsonl": "\n".join(map(json.dumps, rows)).encode()}
    run = ("run", "--model", "baseline:majority", "--no-baselines", "--task")
    with HubServer({"daishen/legal-scm": files}) as hub:
        env = {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "0"}
        env["HF_HUB_CACHE"] = str(tmp_path / "hub" / "cache")
        cli(*run, "legal_scm", env=env)
        assert cli.rows(RESULT) == [{"n": 260, "complete": True}]
        assert cli.value("SELECT input_files[1].revision FROM lineage") == commit_of(files)
        assert "hf://datasets/daishen/legal-cp: cannot be fetched" in cli(*run, "legal_cp", env=env, status=2).stderr
    assert cli.json(*run, "legal_scm", env=env)["cached"] == 260
