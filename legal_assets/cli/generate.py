"""`legal-assets generate`."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

import legal_assets as la
from legal_assets.cli._options import DataOption, HomeOption, JsonOption, TaskOption
from legal_assets.cli._printing import finish, print_json, print_table

if TYPE_CHECKING:
    from legal_assets.api.generating import Generated

_AUDIT = {True: "passed", False: "FAILED", None: ""}


def generate(
    data: DataOption = None,
    task: TaskOption = None,
    generator: Annotated[str | None, typer.Option(help="The model that writes intention questions.")] = None,
    seed: Annotated[
        int | None, typer.Option(min=-(2**63), max=2**63 - 1, metavar="N", help="Default: the home's last, at first 0.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Questions for each case or contract. Default: the last, at first 60.")
    ] = None,
    write_distractors: Annotated[
        bool, typer.Option("--write-distractors", help="The generator also writes the other tasks' wrong options.")
    ] = False,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="The generator's output budget for a request.")] = None,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Make the split `generated`: new questions from transcripts, and altered copies of a review table's contracts.

    Example: legal-assets generate --data arguments/ --seed 7
    """
    with redirect_stdout(sys.stderr):
        generated = la.generate(
            data or (),
            tasks=task or (),
            generator=generator,
            seed=seed,
            limit=limit,
            write_distractors=write_distractors,
            max_tokens=max_tokens,
            home=home,
        )
    if as_json:
        print_json(asdict(generated))
    elif generated.tasks:
        _print_summary(generated)
    finish(generated.problems)


def _print_summary(generated: "Generated") -> None:
    rows = ((each.task, each.cases, each.questions, _AUDIT[each.passes_audit]) for each in generated.tasks)
    print_table(("task", "cases", "questions", "audit"), rows)
    for each in generated.tasks:
        if each.kept_share is not None:
            tried = each.kept + sum(each.rejected.values())
            reasons = ", ".join(f"{count} {reason}" for reason, count in each.rejected.items()) or "none"
            print(
                f"{each.task}: kept {each.kept} of {tried} ({each.kept_share:.0%}) written by "
                f"{', '.join(each.generators)}, as model-labelled. Rejected: {reasons}."
            )
        if each.left_out:
            reasons = "; ".join(f"{count} where {reason}" for reason, count in each.left_out.items())
            print(f"{each.task}: left out {reasons}.")
    if generated.sample:
        print("These questions are on the invented sample. For your own: legal-assets generate --data PATH")
    if any(each.questions for each in generated.tasks):
        print("Ask them with: legal-assets run --split generated --model MODEL")


def register(app: typer.Typer) -> None:
    app.command()(generate)
