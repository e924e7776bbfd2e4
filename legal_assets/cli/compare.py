"""`legal-assets compare`."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import legal_assets as la
from legal_assets.cli._options import DataOption, HomeOption, JsonOption, SplitOption, TaskOption
from legal_assets.cli._printing import print_json, print_table, say
from legal_assets.cli._stopping import (
    MaxCostOption,
    SeedOption,
    StopEarlyOption,
    finish_early,
    refuse_without_stop_early,
)
from legal_assets.core.cells import printable
from legal_assets.core.errors import ConfigError
from legal_assets.scoring.wording import p_value_text

if TYPE_CHECKING:
    from legal_assets.analysis.comparison import Comparison

_CHARACTERS_SHOWN = 30


class ProtocolName(StrEnum):
    OFFICIAL = "official"
    CORRECTED = "corrected"


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    LATEX = "latex"


def compare(
    models: Annotated[list[str], typer.Argument(help="Models or variants with stored results, or globs of them.")],
    task: TaskOption = None,
    split: SplitOption = None,
    protocol: Annotated[ProtocolName, typer.Option(help="Which scoring to compare.")] = ProtocolName.OFFICIAL,
    mode: Annotated[int | None, typer.Option(help="Only this context mode. Default: the mean of the modes.")] = None,
    modes: Annotated[tuple[int, int] | None, typer.Option(help="A's mode and B's mode.")] = None,
    flips: Annotated[int, typer.Option(min=0, help="Flipped items to list for each task. --json has all.")] = 5,
    text_format: Annotated[Format, typer.Option("--format", help="How to print the tables.")] = Format.TEXT,
    output: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", help="Also write tables (.md, .tex) or a plot (.pdf, .svg). Repeatable."),
    ] = None,
    stop_early: StopEarlyOption = False,
    data: DataOption = None,
    judge: Annotated[list[str] | None, typer.Option(help="With --stop-early: it grades open answers.")] = None,
    seed: SeedOption = 0,
    max_cost: MaxCostOption = None,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Test which models, variants or context modes are better than others, on the items that each two answered.

    Example: legal-assets compare baseline:longest baseline:random

    Example: legal-assets compare 'openai:m+*' baseline:longest -o table.tex -o plot.pdf

    Example: legal-assets compare baseline:overlap --modes 3 1
    """
    from legal_assets.analysis import ranking_text
    from legal_assets.analysis.comparison import Comparison

    scope: dict[str, Any] = {"tasks": task or (), "split": split, "protocol": protocol.value, "home": home}
    if stop_early:
        if len(models) != 2 or mode is not None or modes or output or text_format is not Format.TEXT:
            raise ConfigError("--stop-early takes two models, and none of --mode, --modes, --format and --output.")
        finish_early(
            la.compare_early(*models, data=data or (), judge=judge or (), seed=seed, max_cost=max_cost, **scope),
            as_json,
        )
    refuse_without_stop_early(data or judge, seed, max_cost)
    if as_json and text_format is not Format.TEXT:
        raise ConfigError("Give --json or --format, not both.")
    if modes and text_format is not Format.TEXT:
        raise ConfigError("--format is for a ranking of models, so it does not go with --modes.")
    if text_format is Format.TEXT:
        found = la.compare(*models, mode=mode, modes=modes, output=output, **scope)
    else:
        found = la.rank(*models, mode=mode, output=output, **scope)
    if isinstance(found, Comparison):
        _print_comparison(found, protocol, flips, as_json)
    elif as_json:
        print_json(asdict(found))
    elif text_format is Format.TEXT:
        for table in ranking_text.text_tables(found):
            print(printable(table.title))
            print_table(table.columns, ([printable(cell) for cell in row] for row in table.rows))
            print(printable(table.note), end="\n\n")
        print(f"Methods: {printable(found.methods)}")
    else:
        print((ranking_text.latex if text_format is Format.LATEX else ranking_text.markdown)(found), end="")
    for warning in found.warnings:
        say(f"warning: {warning}")


def _print_comparison(found: "Comparison", protocol: str, flips: int, as_json: bool) -> None:
    if as_json:
        print_json({"protocol": protocol, **asdict(found), "a": found.a._asdict(), "b": found.b._asdict()})
    else:
        print(f"A: {found.a}\nB: {found.b}\nProtocol: {protocol}")
        _print_gaps(found)
        _print_flips(found, flips)


def _print_gaps(found: "Comparison") -> None:
    rows = (
        [
            f"{gap.task}/{gap.split}",
            gap.n,
            f"{gap.score_a:.1f}",
            f"{gap.score_b:.1f}",
            gap.difference_text,
            p_value_text(gap.p_value),
            p_value_text(gap.p_adjusted),
            gap.verdict,
        ]
        for gap in found.tasks
    )
    print_table(["task", "items", "A", "B", "A - B (95%)", "p", "p (Holm)", "verdict"], rows)
    for total in found.totals:
        print(
            f"Total of {total.benchmark}/{total.split}, as one test of its own: "
            f"{total.difference_text}, p {p_value_text(total.p_value)}: {total.verdict}."
        )
    for gap in found.totals or found.tasks:
        if gap.to_settle:
            where = f"{gap.benchmark if found.totals else gap.task}/{gap.split}"
            print(f"{where}: if the gap is as large as it looks, {gap.to_settle} would show it 4 times in 5.")


def _print_flips(found: "Comparison", shown: int) -> None:
    for gap in found.tasks:
        if gap.flips and shown:
            for_a = sum(flip.score_a > flip.score_b for flip in gap.flips)
            print(f"\n{gap.task}/{gap.split}: {for_a} answers favour A and {len(gap.flips) - for_a} favour B.")
            rows = (
                [
                    printable(flip.item_id),
                    flip.mode,
                    *map(_start_of, (flip.answer, flip.reply_a, flip.reply_b)),
                    f"{flip.score_a:.0f} : {flip.score_b:.0f}",
                ]
                for flip in gap.flips[:shown]
            )
            print_table(["item", "mode", "right answer", "A said", "B said", "scores"], rows)


def _start_of(text: str) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= _CHARACTERS_SHOWN else line[:_CHARACTERS_SHOWN] + "…"


def register(app: typer.Typer) -> None:
    app.command()(compare)
