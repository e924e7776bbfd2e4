"""A ranking as a file: tables for a paper, or a plot."""

from pathlib import Path

from legal_assets.analysis.ranking import Ranking
from legal_assets.analysis.ranking_text import latex, markdown
from legal_assets.core.atomic import replacing
from legal_assets.core.errors import ConfigError

TEXTS = {".md": markdown, ".tex": latex}
PLOTS = (".pdf", ".svg")


def check_path(path: Path) -> None:
    if path.suffix.lower() not in (*TEXTS, *PLOTS):
        raise ConfigError(f"{path} must end in .md or .tex for tables, or in .pdf or .svg for a plot.")
    if path.is_dir():
        raise ConfigError(f"{path} is a folder, and a file is needed there.")
    if in_the_way := [parent for parent in path.parents if parent.is_file()]:
        raise ConfigError(f"{in_the_way[0]} is a file, and a folder is needed there.")


def write(ranking: Ranking, path: Path) -> list[str]:
    """Returns warnings."""
    suffix, warnings = path.suffix.lower(), list[str]()
    if suffix in TEXTS:
        content = TEXTS[suffix](ranking).encode()
    else:
        from legal_assets.analysis.ranking_plot import plot  # matplotlib is slow to import.

        content, warnings = plot(ranking, suffix[1:])
    with replacing(path) as scratch:
        scratch.write_bytes(content)
    return [f"{path}: {warning}" for warning in warnings]
