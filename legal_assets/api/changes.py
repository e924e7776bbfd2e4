"""`changes_since`: which scores have changed, and why."""

from datetime import UTC, date, datetime
from typing import TYPE_CHECKING

from legal_assets.api.arguments import HomeArgument
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.store.reading import existing_store, frame

if TYPE_CHECKING:
    import polars as pl


def changes_since(since: str | date, *, home: HomeArgument = None) -> "pl.DataFrame":
    """Each result that has replaced another since that time, with both scores, the cause and its counts.

    Args:
        since: A date or a time, or its ISO text. Without a time zone it is in UTC, like the times in the tables.

    Example:
        changes_since("2026-03-01").select("model", "task", "difference", "cause", "cause_detail")
    """
    try:
        moment = datetime.fromisoformat(str(since).strip())
    except ValueError:
        raise ConfigError(f"{since!r} is not a date. Write it as 2026-03-01 or 2026-03-01T14:30.") from None
    in_utc = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    return frame(existing_store(Home.locate(home)).home.database, "FROM changes_since(?)", [in_utc])
