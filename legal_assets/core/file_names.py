"""Names of models, tasks and cases as file names."""

import re

from legal_assets.core.hashing import fingerprint
from legal_assets.core.regexes import lazy_regex

_UNSAFE = lazy_regex(r'[\x00-\x1f\ud800-\udfff/\\:*?"<>|]|^\.|[. ]$')
# Windows opens a device for these, whatever the folder and the suffix.
_DEVICE = lazy_regex(r"^(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$))", re.IGNORECASE)
_LONGEST_BYTES = 160


def safe_file_name(name: str) -> str:
    """One path component that is valid on every system and cannot lead out of its folder."""
    safe = _DEVICE.sub("_", _UNSAFE.sub("_", name)) or "_"
    if len(safe.encode()) <= _LONGEST_BYTES:
        return safe
    return f"{safe.encode()[: _LONGEST_BYTES - 9].decode(errors='ignore')}-{fingerprint(name)[:8]}"
