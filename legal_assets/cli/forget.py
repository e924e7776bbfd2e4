"""`legal-assets forget`."""

from typing import Annotated

import typer

from legal_assets.cli._options import HomeOption
from legal_assets.cli._printing import say
from legal_assets.core.home import Home


def forget(
    paths: Annotated[list[str], typer.Argument(help="As they were given to --data.")], home: HomeOption = None
) -> None:
    """Stop reading data that the home remembers. The files and the cached responses stay.

    Example: legal-assets forget old-questions/
    """
    from legal_assets.pipeline import locations
    from legal_assets.pipeline.session import Session
    from legal_assets.pipeline.stages.sources import available_task_splits

    with Session(Home.locate(home)) as session:
        locations.forget(session.home, [locations.normalized(path) for path in paths])
        session.observe()
        session.prepare(available_task_splits(session.store))
        session.finish()
    say(f"Forgot {', '.join(paths)}.")


def register(app: typer.Typer) -> None:
    app.command()(forget)
