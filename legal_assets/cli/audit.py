"""`legal-assets audit`."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

import legal_assets as la
from legal_assets.cli._grading import print_judge_audit
from legal_assets.cli._options import DataOption, HomeOption, JsonOption, SplitOption, TaskOption
from legal_assets.cli._printing import print_json, print_problems, print_table
from legal_assets.core.errors import any_failure

if TYPE_CHECKING:
    from legal_assets.analysis.audit import Audit


def audit(
    data: DataOption = None,
    task: TaskOption = None,
    split: SplitOption = None,
    judge: Annotated[
        list[str] | None, typer.Option(help="Send this judge test answers to open questions. Repeatable.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="With --judge: at most this many questions of each task.")] = 20,
    max_cost: Annotated[float | None, typer.Option(min=0, help="With --judge: a cap in US dollars.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 if any check fails.")] = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Find the shortcuts and the flawed items of multiple-choice sets, with no model. Or audit a judge.

    Example: legal-assets audit --data questions/ --task 'scotus_*'
    """
    if judge:
        with redirect_stdout(sys.stderr):
            done = la.audit_judge(
                judge, data or (), tasks=task or (), split=split, limit=limit, max_cost=max_cost, home=home
            )
        if as_json:
            print_json(asdict(done) | {"probes": [asdict(each) | {"passed": each.passed} for each in done.probes]})
        else:
            print_judge_audit(done)
        print_problems(done.problems)
        raise typer.Exit(int(any_failure(done.problems) or (strict and not done.passed)))
    with redirect_stdout(sys.stderr):
        found = la.audit(data or (), tasks=task or (), split=split, home=home)
    audits, problems = found.sets, found.problems
    if as_json:
        print_json({"sets": [_as_json(each) for each in audits], "problems": [asdict(each) for each in problems]})
    else:
        for each in audits:
            _print_audit(each)
    print_problems(problems)
    failed = any_failure(problems) or (strict and not all(each.passed for each in audits))
    raise typer.Exit(int(failed))


def _as_json(found: "Audit") -> dict[str, object]:
    return asdict(found) | {
        "passed": found.passed,
        "shortcuts": [asdict(each) | {"passed": each.passed} for each in found.shortcuts],
        "checks": [asdict(each) | {"passed": not each.offenders} for each in found.checks],
    }


def _print_audit(found: "Audit") -> None:
    print(f"{found.task}/{found.split}: {found.items} items, {found.excluded} of them excluded")
    rows = (
        (
            each.name,
            f"{each.score:.1f}",
            "none" if each.ci_low is None else f"{each.ci_low:.1f} to {each.ci_high:.1f}",
            f"{each.chance:.1f} ± {each.tolerance:.1f}",
            "" if each.passed else "SHORTCUT",
        )
        for each in found.shortcuts
    )
    print_table(("baseline", "score", "95% interval", "chance", ""), rows)
    if found.flags:
        counts = ((each.flag, each.items, each.clusters, each.example) for each in found.flags)
        print_table(("flag", "items", "clusters", "example"), counts)
    if not any(each.name == "classifier" for each in found.shortcuts):
        print("The classifier was not run: it is cross-validated by case or cluster, and there is only one.")
    for check in found.checks:
        print(f"{'FAILED' if check.offenders else 'passed'} {check.name}: {check.summary}")
    print()


def register(app: typer.Typer) -> None:
    app.command()(audit)
