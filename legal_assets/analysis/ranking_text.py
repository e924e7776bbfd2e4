"""A ranking as tables of text, and those as Markdown or LaTeX."""

import re
from collections.abc import Iterator, Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from legal_assets.analysis.ranking import AcrossVariants, Ranking, Standing, Table
from legal_assets.core.cells import printable
from legal_assets.scoring.wording import interval_text, p_value_text

# Eight models. With more, the groups say the same in less room.
_MOST_PAIRS_SHOWN = 28
_MOST_COLUMNS = 6
_MARKS = {
    "±": "Runs that differ only in their seed are given as their mean ± standard deviation.",
    "*": "* marks an incomplete result.",
    "†": "† marks a score that reviews have corrected.",
}
# Names can be longer than a page is wide, so their columns wrap: a narrow one and a wide one.
_WRAPPED = {"n": r"p{0.15\linewidth}", "w": r"p{0.5\linewidth}"}
_SHORT_NAME = 12
_LATEX = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "†": r"\dag{}",
    '"': "''",
    "`": r"\textasciigrave{}",
    # At the start of a row, LaTeX would take these for an argument of the line break before them.
    "[": "{[}",
    "*": "{*}",
}


class TextTable(NamedTuple):
    title: str
    columns: Sequence[str]
    # For each column: l or r for left or right, s for a score under a heading that may wrap, or a key of `_WRAPPED`.
    alignment: str
    rows: Sequence[Sequence[str]]
    note: str


def text_tables(ranking: Ranking) -> Iterator[TextTable]:
    if len(ranking.tasks) > 1 or len(ranking.repeats) < len(ranking.models):
        yield overview(ranking)
    for table in ranking.tables:
        yield _standings(table)
        if len(table.pairs) <= _MOST_PAIRS_SHOWN:
            yield _pairs(table)
        if table.across_variants:
            yield _variants(table.title, table.across_variants)


def overview(ranking: Ranking) -> TextTable:
    """Models by tasks, or tasks by models if that fits a page better."""
    tables = [*ranking.tasks, *ranking.totals]
    one_split = len({table.split for table in tables}) == 1
    titles = [table.title.removesuffix(f"/{table.split}") if one_split else table.title for table in tables]
    standings = [{each.model: each for each in table.standings} for table in tables]
    rows = [
        [
            runs[0]
            if len(runs) == 1
            else f"{runs[0].rstrip('+-_0123456789').removesuffix('+seed')} ({len(runs)} seeds)",
            *(_cell([its.get(model) for model in runs]) for its in standings),
        ]
        for runs in ranking.repeats
    ]
    columns = ["model", *titles]
    if len(tables) > max(_MOST_COLUMNS, len(rows)):
        columns, *rows = map(list, zip(["task", *titles], *rows, strict=True))
    cells = "".join(cell for row in rows for cell in row[1:])
    note = " ".join(["Scores from 0 to 100.", *(text for mark, text in _MARKS.items() if mark in cells)])
    return TextTable("Models by tasks", columns, "n" + "s" * (len(columns) - 1), rows, note)


def _cell(runs: Sequence[Standing | None]) -> str:
    if len(present := [each for each in runs if each]) < len(runs):
        return "-"
    scores = [each.score for each in present]
    spread = f" ± {stdev(scores):.1f}" if len(scores) > 1 else ""
    marks = "*" * any(not each.complete for each in present) + "†" * any(each.reviewed for each in present)
    return f"{fmean(scores):.1f}{spread}{marks}"


def _standings(table: Table) -> TextTable:
    rows = [
        [
            str(each.rank or "-"),
            each.model + " (reviewed)" * each.reviewed + " (incomplete)" * (not each.complete),
            f"{each.score:.1f}",
            interval_text(each.ci_low, each.ci_high).strip("()") or "-",
            " ".join(each.groups),
        ]
        for each in table.standings
    ]
    note = "Models that share a letter cannot be told apart."
    return TextTable(table.title, ["rank", "model", "score", "95% interval", "group"], "rwrll", rows, note)


def _pairs(table: Table) -> TextTable:
    rows = [[pair.a, pair.b, pair.difference_text, p_value_text(pair.p_adjusted), pair.verdict] for pair in table.pairs]
    columns = ["A", "B", "A - B (95%)", "p (Holm)", "verdict"]
    note = "The intervals are not corrected."
    if table.pairs and (first := table.pairs[0]).to_settle:
        note += f" Between {first.a} and {first.b}, a gap of this size would take {first.to_settle} to show."
    return TextTable(f"{table.title}: paired differences", columns, "nnrrl", rows, note)


def _variants(title: str, found: AcrossVariants) -> TextTable:
    reversals = (
        f"{each.a} leads {each.b} in {', '.join(each.a_leads_in)} and trails it in {', '.join(each.b_leads_in)}"
        + (", significantly both ways." if each.significant else ", but not significantly both ways.")
        for each in found.reversals
    )
    note = " ".join([f"The ranking {'holds' if found.holds else 'does not hold'} across variants.", *reversals])
    rows = [[variant, ", ".join(models)] for variant, models in found.orders.items()]
    return TextTable(f"{title}: order in each variant", ["variant", "from the highest score down"], "lw", rows, note)


def markdown(ranking: Ranking) -> str:
    def row(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(_markdown_text, cells))} |"

    blocks = []
    for table in text_tables(ranking):
        rule = f"|{'|'.join('--:' if side in 'rs' else '---' for side in table.alignment)}|"
        lines = "\n".join([row(table.columns), rule, *map(row, table.rows)])
        blocks += [f"### {_markdown_text(table.title)}", lines, _markdown_text(table.note)]
    for heading, text in _paragraphs(ranking):
        blocks += [f"### {heading}", _markdown_text(text)]
    return "\n\n".join(blocks) + "\n"


def latex(ranking: Ranking) -> str:
    """Tables and paragraphs to `\\input` into a document that loads booktabs."""

    def row(cells: Sequence[str], alignment: str) -> str:
        texts = (
            _breakable(cell) if kind in (*_WRAPPED, "s") else _latex_text(cell)
            for cell, kind in zip(cells, alignment, strict=True)
        )
        return " & ".join(texts) + r" \\"

    lines = [r"% Needs \usepackage{booktabs}."]
    for table in text_tables(ranking):
        caption = _latex_text(f"{table.title}. {table.note}")
        # The scores share what the names leave of the line.
        share = min(0.16, 0.8 / max(1, table.alignment.count("s")))
        widths = _WRAPPED | {"s": rf"p{{\dimexpr{share:.3f}\linewidth-2\tabcolsep}}"}
        columns = table.alignment.translate(str.maketrans(widths))
        header, *rows = (row(cells, table.alignment) for cells in (table.columns, *table.rows))
        lines += [r"\begin{table}[!htbp]", r"\centering\footnotesize", rf"\caption{{{caption}}}"]
        lines += [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule"]
        lines += [*rows, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""]
    lines += [
        rf"{{\sloppy\paragraph{{{heading}.}} {_latex_text(text)}\par}}" + "\n" for heading, text in _paragraphs(ranking)
    ]
    return "\n".join(lines)


def _paragraphs(ranking: Ranking) -> list[tuple[str, str]]:
    return [("Methods", ranking.methods), *([("Warnings", " ".join(ranking.warnings))] if ranking.warnings else [])]


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", _one_line(text))


def _latex_text(text: str) -> str:
    # Two hyphens would be set as one dash.
    return re.sub("-(?=-)", "-{}", _one_line(text).translate(str.maketrans(_LATEX)))


def _breakable(text: str) -> str:
    """A long name may break after each of its parts."""
    escaped = _latex_text(text)
    return escaped if len(text) <= _SHORT_NAME else re.sub(r"[/:+]|\\_", r"\g<0>\\allowbreak{}", escaped)
