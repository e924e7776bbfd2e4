"""The named entities that a text lists."""

import re
import unicodedata


def listed_entities(text: str) -> set[tuple[str, str]]:
    """Each type and value of `type:value、value;type:value`. The type is empty where none is given."""
    entities = set()
    for entry in re.split(r"[;\r\n]", unicodedata.normalize("NFKC", text)):
        kind, values = entry.split(":", 1) if ":" in entry else ("", entry)
        entities |= {(kind.strip(), value.strip()) for value in re.split("[、,]", values) if value.strip()}
    return entities
