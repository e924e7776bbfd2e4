"""The report's file in the home. Automation reads this without importing what draws a report."""

from pathlib import Path

FILE_NAME = "report.html"
# An attribute of the first element, in a report that was limited to some tasks or models.
LIMITED_MARK = "data-limited"
_FIRST_BYTES = 100


def holds_limited_report(folder: Path) -> bool:
    try:
        with (folder / FILE_NAME).open("rb") as file:
            return LIMITED_MARK.encode() in file.read(_FIRST_BYTES)
    except FileNotFoundError:
        return False
