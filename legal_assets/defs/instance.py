"""The home's Dagster instance, which the command line and the UI share."""

import shutil
import sqlite3
from pathlib import Path
from typing import Any

import dagster as dg
import yaml
from sqlalchemy.exc import OperationalError

from legal_assets.core.atomic import replacing
from legal_assets.core.bundled import DAGSTER_YAML
from legal_assets.core.errors import ConfigError, LegalAssetsError
from legal_assets.core.home import Home
from legal_assets.defs.internals import NO_CAPTURE, ConnectedEventLog, instance_at

# Run config that keeps Dagster's events off the terminal. The UI still has them all.
QUIET_RUN = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def open_instance(home: Home) -> dg.DagsterInstance:
    """The bundled dagster.yaml is copied once, so that the user's edits to the copy stay."""
    # Two processes that create the instance's SQLite tables at once would collide.
    with home.lock("instance"):
        _provide_settings(home.dagster / "dagster.yaml")
        try:
            instance = instance_at(home.dagster, {"compute_logs": NO_CAPTURE, **_faster_storage(home)})
            instance.get_runs_count()
            instance.get_dynamic_partitions("model")
        except (OperationalError, sqlite3.OperationalError) as error:
            raise database_failure(home, error) from error
        except ModuleNotFoundError as error:
            raise ConfigError(
                f"{home.dagster / 'dagster.yaml'} needs the module {error.name}. For PostgreSQL, install legal-assets "
                "with its extra 'cluster', and begin the address with postgresql+psycopg2://."
            ) from error
        except (yaml.YAMLError, dg.DagsterInvalidConfigError) as error:
            cause = str(error).partition("Stack Trace")[0].strip()
            raise ConfigError(f"{home.dagster / 'dagster.yaml'} is not valid: {cause}") from error
    return instance


def _provide_settings(path: Path) -> None:
    if not path.exists():
        with replacing(path) as scratch:
            shutil.copyfile(DAGSTER_YAML, scratch)


def database_failure(home: Home, error: Exception) -> LegalAssetsError:
    """A full disk or a stopped PostgreSQL often shows first in Dagster's own database."""
    cause = getattr(error, "orig", error)
    return LegalAssetsError(
        f"Dagster's database for {home.dagster} cannot be used ({cause}). What was stored is intact."
    )


def _faster_storage(home: Home) -> dict[str, Any]:
    """Overrides of dagster.yaml, unless it names a storage of its own."""
    configured = yaml.safe_load((home.dagster / "dagster.yaml").read_text(encoding="utf-8")) or {}
    if any(key.endswith("storage") and key != "local_artifact_storage" for key in configured):
        return {}
    config = {"base_dir": str(home.dagster / "history" / "runs")}
    return {
        "event_log_storage": {
            "module": ConnectedEventLog.__module__,
            "class": ConnectedEventLog.__name__,
            "config": config,
        }
    }
