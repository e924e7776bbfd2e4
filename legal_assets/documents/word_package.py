"""The parts of a Word file."""

import io
import posixpath
import re
import zipfile
from functools import cached_property
from typing import Any

from lxml import etree

from legal_assets.core.regexes import lazy_regex
from legal_assets.documents.outline import UnreadableError
from legal_assets.files import limits

R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
# The second copy of a text box, which is for older programs.
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_STRICT_NAMESPACE = lazy_regex(rb"http://purl\.oclc\.org/ooxml/(\w+)/(\w+)")


class Package:
    """Only the parts that are asked for are unpacked."""

    def __init__(self, content: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._xml_bytes = 0
        if sum(each.file_size for each in self._zip.infolist()) > limits.MAX_WHOLE_BYTES:
            raise UnreadableError(f"unpacks to more than the limit of {limits.in_megabytes(limits.MAX_WHOLE_BYTES)}")
        self.main = dict(self._links("").values())["officeDocument"]
        self.links = self._links(self.main)

    def read(self, name: str) -> bytes:
        return self._zip.read(name)

    def xml(self, name: str) -> Any:
        self._xml_bytes += self._zip.getinfo(name).file_size
        if self._xml_bytes > limits.MAX_TEXT_BYTES:
            limit = limits.in_megabytes(limits.MAX_TEXT_BYTES)
            raise UnreadableError(f"unpacks to more than the limit of {limit} of text and formatting")
        text = _STRICT_NAMESPACE.sub(rb"http://schemas.openxmlformats.org/\1/2006/\2", self.read(name))
        return etree.fromstring(text, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))

    def part(self, kind: str) -> Any:
        name = dict(self.links.values()).get(kind)
        return self.xml(name) if name in self._zip.NameToInfo and name else None

    @cached_property
    def has_backdrop(self) -> bool:
        """Whether a page colour or a floating shape may lie behind the text."""
        names = (self.main, *(name for kind, name in self.links.values() if kind in ("header", "footer")))
        return any(re.search(rb":background |:anchor |z-index:", self.read(name)) for name in names)

    def _links(self, source: str) -> dict[str, tuple[str, str]]:
        """By their ids, the kind and the name of the parts that one part refers to."""
        folder, name = posixpath.split(source)
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in self._zip.NameToInfo:
            return {}
        return {
            each.get("Id"): (
                posixpath.basename(each.get("Type", "")),
                posixpath.normpath(posixpath.join(folder, each.get("Target", ""))).lstrip("/"),
            )
            for each in self.xml(listing)
            if each.get("TargetMode") != "External"
        }
