import math
import re

import pytest

import legal_assets as la


def exam(answers):
    return "question,A,B,answer\n" + "".join(f"Q{n}?,x,a longer one,{answer}\n" for n, answer in enumerate(answers))


def test_a_folder_gives_a_total_and_a_table_by_task(cli, desk):
    desk.write("leases.csv", exam("BBBA"))
    desk.write("torts/dev.csv", exam("AB"))
    desk.write("wills.csv", exam("AABBBAAAAA"))
    run = ("run", "--model", "baseline:longest", "--no-baselines")
    shown = cli(*run, "--data", desk.folder).stdout
    assert re.search(r"the mean of 2 tasks\) +baseline:longest +52.5 \(.*\n leases +baseline:longest +75.0 ", shown)

    total, *tasks = cli.rows("FROM folder_scores WHERE protocol = 'official' ORDER BY is_total DESC, task")
    assert [(row["task"], row["score"]) for row in tasks] == [("leases", 75), ("wills", pytest.approx(30))]
    assert (total["folder"], total["score"], total["complete"]) == (str(desk.folder), pytest.approx(52.5), True)
    assert total["ci_low"] == pytest.approx(52.5 - math.hypot(*(row["score"] - row["ci_low"] for row in tasks)) / 2)
    assert cli.value("SELECT list(DISTINCT benchmark ORDER BY benchmark) FROM leaderboard") == [
        "leases",
        "torts",
        "wills",
    ]

    desk.write("trusts.csv", exam("AB"))
    desk.write("broken.json", '{"question": "cut')
    cli(*run, "--data", desk.folder, "--task", "leases", status=1)
    (total,) = cli.rows("FROM folder_scores WHERE protocol = 'official' AND is_total")
    assert (total["score"], total["complete"], total["note"]) == (None, False, "2 of 3 tasks; files with errors")


def test_rows_of_two_tasks_with_the_same_ids_are_one_cluster_only_if_they_ask_the_same(cli, desk):
    for task, first in (("leases", "Rent"), ("wills", "Heir")):
        rows = (f"{n},{first if n < 3 else 'Both'} {n}?,x,a longer one,B\n" for n in range(5))
        desk.write(f"{task}.csv", "id,question,A,B,answer\n" + "".join(rows))
    models = ["baseline:longest", "baseline:random"]
    cli("run", "--data", desk.folder, "--no-baselines", *(f"--model={model}" for model in models))
    (total,) = la.compare(*models, home=cli.home).totals
    assert (total.n, total.clusters) == (10, 8)
