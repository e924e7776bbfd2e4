"""`legal-assets run`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import legal_assets as la
from legal_assets.cli._dry_run import print_dry_run
from legal_assets.cli._options import DataOption, HomeOption, JsonOption, SplitOption, TaskOption
from legal_assets.cli._printing import command_for, finish, print_json, print_paragraph, print_problems, say
from legal_assets.core.records import Method

if TYPE_CHECKING:
    from legal_assets.api.records import Run

_CHANGES = """
    SELECT model, task, split, score_before, score_after, difference, cause FROM changes_since(?)
    WHERE is_current AND abs(difference) > 1e-9
"""
_MOST_CHANGES = 5
_UNREVIEWED = """
    SELECT task, split, model FROM results ANTI JOIN review_summaries USING (model, task, split)
    WHERE judge IS NOT NULL AND list_contains(?, task || '/' || split) AND list_contains(?::VARCHAR[], model)
    ORDER BY ALL LIMIT 1
"""


def run(
    data: DataOption = None,
    model: Annotated[
        list[str] | None, typer.Option(help="hf:ID, vllm:ID, openai:NAME, baseline:NAME or a name in models.yaml.")
    ] = None,
    judge: Annotated[
        list[str] | None, typer.Option(help="The model that grades open answers, or none. Repeat it for a panel.")
    ] = None,
    task: TaskOption = None,
    split: SplitOption = None,
    variant: Annotated[str | None, typer.Option(help="Store the results as MODEL+NAME, beside the others.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many items of each task.")] = None,
    method: Annotated[Method | None, typer.Option(help="How choice questions are answered. Default: letter.")] = None,
    fewshot: Annotated[int | None, typer.Option(min=0, help="Worked examples before each question.")] = None,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="The output budget of generation.")] = None,
    dtype: Annotated[str | None, typer.Option(help="The number format of local models.")] = None,
    system: Annotated[str | None, typer.Option(help="A system prompt.")] = None,
    prompt: Annotated[Path | None, typer.Option(help="A file with another wording of the prompt.")] = None,
    samples: Annotated[int | None, typer.Option(min=1, help="Draw so many replies for each item.")] = None,
    temperature: Annotated[float | None, typer.Option(min=0, max=2, help="Default: 0, or 1 with --samples.")] = None,
    seed: Annotated[int | None, typer.Option(help="The seed of the samples. Default: 0.")] = None,
    study: Annotated[Path | None, typer.Option(help="A YAML file with data, models and variants.")] = None,
    max_cost: Annotated[
        float | None, typer.Option(min=0, help="Stop before spending more US dollars than this.")
    ] = None,
    rotations: Annotated[bool, typer.Option("--rotations", help="Also ask every rotation of the options.")] = False,
    baselines: Annotated[bool, typer.Option(help="Run the model-free baselines beside the models.")] = True,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print requests, tokens and cost; ask no model.")] = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Evaluate models on your data, or on the bundled sample if the home has none.

    Example: legal-assets run --data arguments/ --model hf:HuggingFaceTB/SmolLM2-135M-Instruct
    """
    arguments: dict[str, Any] = {
        "tasks": task or (),
        "split": split,
        "variant": variant,
        "judge": judge or None,
        "limit": limit,
        "method": method,
        "fewshot": fewshot,
        "max_tokens": max_tokens,
        "dtype": dtype,
        "system": system,
        "prompt": prompt,
        "samples": samples,
        "temperature": temperature,
        "seed": seed,
        "study": study,
        "max_cost": max_cost,
        "rotations": rotations or None,
        "baselines": None if baselines else False,
        "home": home,
    }
    # Whatever a library or a user's code prints must not end up in the JSON.
    if dry_run:
        with redirect_stdout(sys.stderr):
            forecast = la.evaluate(data or (), model or (), dry_run=True, **arguments)
        print_dry_run(forecast, as_json)
        finish(forecast.problems)
    started = datetime.now(UTC)
    with redirect_stdout(sys.stderr):
        done = la.evaluate(data or (), model or (), dry_run=False, **arguments)
    changes = _changes(done, started)
    if as_json:
        details = {
            "models": done.tallies,
            "judges": done.judges,
            "health": done.health,
            "changes": changes,
            "problems": [asdict(problem) for problem in done.problems],
        }
        print_json(
            done.counts | details | {"sample": done.sample, "database": done.database, "trials": done.trial_metrics}
        )
        finish(done.problems)
    _print_outcome(done, changes)
    raise typer.Exit(done.exit_status)


def _changes(done: "Run", since: datetime) -> list[dict[str, Any]]:
    from legal_assets.store.reading import query

    rows = query(done.home, _CHANGES, [since.replace(tzinfo=None)]) if done.keys else []
    own = {(key.task, key.split, key.model) for key in done.keys if not done.named or key.model in done.named}
    return [row for row in rows if (row["task"], row["split"], row["model"]) in own]


def _print_outcome(done: "Run", changes: Sequence[dict[str, Any]]) -> None:
    from legal_assets.cli._findings import print_findings

    if done.sample:
        print("This is the invented sample, which says nothing about any real system.\n")
    has_scores = print_findings(done)
    for each in sorted(changes, key=lambda each: -abs(each["difference"]))[:_MOST_CHANGES]:
        said = "{model} on {task}/{split}: {score_before:.1f} to {score_after:.1f} ({difference:+.1f}; {cause})"
        print_paragraph(f"Score changed for {said.format_map(each)}.")
    if len(changes) > _MOST_CHANGES:
        print(f"{len(changes) - _MOST_CHANGES} more scores changed. The view result_changes has them all.")
    print_paragraph(" ".join(_effort(done)))
    sys.stdout.flush()
    print_problems(done.problems)
    if not done.task_splits and not done.exit_status:
        say("No questions were found to ask. Make some from transcripts with: legal-assets generate")
    if has_scores:
        print("", *_next_steps(done), sep="\n")


def _effort(done: "Run") -> Iterator[str]:
    for who, tally in {"": done.counts, **{f"Judge {name}: ": its for name, its in done.judges.items()}}.items():
        parts = ", ".join(f"{tally[kind]:,} {kind}" for kind in ("computed", "cached", "failed") if tally[kind])
        if parts:
            yield f"{who}{tally['requests']:,} requests: {parts}."
    if spent := done.counts["spent_usd"]:
        yield f"This run spent ${spent:,.4f}."
    yield f"The results are in {done.database}"


def _next_steps(done: "Run") -> Iterator[str]:
    from legal_assets.store.reading import query

    yield f"Next, write the memo: {command_for(done.home, 'report', '-o', 'report.html')}"
    if done.sample:
        yield f"Then try your own data: {command_for(done.home, 'run', '--data', 'PATH', '--model', 'MODEL')}"
    elif done.judges:
        for row in query(done.home, _UNREVIEWED, [list(map(str, done.task_splits)), done.named]):
            words = (word for name, value in row.items() for word in (f"--{name}", value))
            yield f"To check the judge: {command_for(done.home, 'review', 'export', *words, '-o', 'review.xlsx')}"


def register(app: typer.Typer) -> None:
    app.command()(run)
