"""A ranking as tables of text, and those as Markdown or LaTeX."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from legal_assets.analysis.ranking import AcrossVariants, Ranking, Table
from legal_assets.core.cells import printable
from legal_assets.scoring.wording import interval_text, p_value_text

# Eight models. With more, the groups say the same in less room.
_MOST_PAIRS_SHOWN = 28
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
    '"': "''",
    "`": r"\textasciigrave{}",
    # At the start of a row, LaTeX would take these for an argument of the line break before them.
    "[": "{[}",
    "*": "{*}",
}


class TextTable(NamedTuple):
    title: str
    columns: Sequence[str]
    # For each column: l or r for left or right, or a key of `_WRAPPED`.
    alignment: str
    rows: Sequence[Sequence[str]]
    note: str


def text_tables(ranking: Ranking) -> Iterator[TextTable]:
    for table in ranking.tables:
        yield _standings(table)
        if len(table.pairs) <= _MOST_PAIRS_SHOWN:
            yield _pairs(table)
        if table.across_variants:
            yield _variants(table.title, table.across_variants)


def _standings(table: Table) -> TextTable:
    rows = [
        [
            str(each.rank or "-"),
            each.model if each.complete else f"{each.model} (incomplete)",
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
    return TextTable(f"{table.title}: paired differences", columns, "nnrrl", rows, "The intervals are not corrected.")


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
        rule = f"|{'|'.join('--:' if side == 'r' else '---' for side in table.alignment)}|"
        lines = "\n".join([row(table.columns), rule, *map(row, table.rows)])
        blocks += [f"### {_markdown_text(table.title)}", lines, _markdown_text(table.note)]
    for heading, text in _paragraphs(ranking):
        blocks += [f"### {heading}", _markdown_text(text)]
    return "\n\n".join(blocks) + "\n"


def latex(ranking: Ranking) -> str:
    """Tables and paragraphs to `\\input` into a document that loads booktabs."""

    def row(cells: Sequence[str], alignment: str) -> str:
        texts = (
            _breakable(cell) if kind in _WRAPPED else _latex_text(cell)
            for cell, kind in zip(cells, alignment, strict=True)
        )
        return " & ".join(texts) + r" \\"

    lines = [r"% Needs \usepackage{booktabs}."]
    for table in text_tables(ranking):
        caption, columns = (
            _latex_text(f"{table.title}. {table.note}"),
            table.alignment.translate(str.maketrans(_WRAPPED)),
        )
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
    return escaped if len(text) <= _SHORT_NAME else re.sub("[/:+]", r"\g<0>\\allowbreak{}", escaped)
