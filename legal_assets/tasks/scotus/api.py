"""The oral-argument benchmark's own function, `parse`."""

from pathlib import Path

from legal_assets.api.arguments import Location
from legal_assets.core.errors import ConfigError
from legal_assets.tasks.scotus.transcripts.reading import read_transcript
from legal_assets.tasks.scotus.transcripts.transcript import Transcript


def parse(file: Location) -> Transcript:
    """Read one transcript as turns, roles and conversations. Nothing is stored.

    Example:
        parse("Martin v. United States _ Oyez.pdf").turns[0].speaker
    """
    if not Path(file).is_file():
        raise ConfigError(f"There is no file {file}.")
    return read_transcript(Path(file))
