"""The examples in the manual's pages."""

import re
import shlex
from typing import NamedTuple

from tests.support import ROOT

README, DOCS = ROOT / "README.md", ROOT / "docs"
_BLOCK = re.compile(r"(?:^`(\S+)`:\n\n)?^( *)```(\w*)\n(.*?)^\2```", re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    # Set where the line before it names the file that it shows.
    file: str
    language: str
    text: str


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page):
    return [Block(file, language, text) for file, _, language, text in _BLOCK.findall(read(page))]


def commands_in(text):
    """The words of each command, without a prompt, variables, a comment or a redirection."""
    for line in re.split(r"\n| && ", text.replace("\\\n", " ")):
        found = re.match(r" *(?:\$ )?(?:[A-Z_]+=\S+ )*((?:legal-assets|make) .*?)(?: [|>&] [^\"]*)?$", line)
        if found and "[--" not in line and line.count('"') % 2 == 0:  # Brackets mark a synopsis.
            yield shlex.split(found[1], comments=True)
