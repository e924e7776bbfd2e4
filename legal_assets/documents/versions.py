"""The declared version of the readers."""

from legal_assets.core.versions import Version

READER = Version("documents_reader", 2)
