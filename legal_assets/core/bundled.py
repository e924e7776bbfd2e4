"""Files that ship with the product: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = PACKAGE if (PACKAGE / "resources").is_dir() else PACKAGE.parent

RESOURCES = _ROOT / "resources"
PROMPTS = RESOURCES / "prompts"
SAMPLE = RESOURCES / "sample"
# By task of the sample, the entries of the bundled models.yaml that answer it in a run that names no model.
SAMPLE_SYSTEMS = {"contract_review": ("invented-careful", "invented-hasty")}
SQL = _ROOT / "sql"
DAGSTER_YAML = _ROOT / "dagster.yaml"


def sql_files(kind: str) -> list[Path]:
    """The `tables` or the `derived` scripts, each benchmark's own included, in the order of their names."""
    paths = [*SQL.glob(f"{kind}/*.sql"), *PACKAGE.glob(f"tasks/*/sql/{kind}/*.sql")]
    return sorted(paths, key=lambda path: (path.name, path))
