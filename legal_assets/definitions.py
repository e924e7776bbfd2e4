"""The code location that workspace.yaml names. It serves the home in LEGAL_ASSETS_HOME, else `.legal-assets`."""

from legal_assets.core.collector import collect_less_often
from legal_assets.core.home import Home
from legal_assets.defs.location import build_definitions

collect_less_often()
defs = build_definitions(Home.locate())
