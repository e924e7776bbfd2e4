"""Evaluate language models on legal work.

Example:
    import legal_assets as la

    run = la.evaluate(data=["leases.csv"], models=["openai:m"], home="h")
    print(run.leaderboard)

Each function loads what it needs when it is first used, so importing this package is quick.
"""

import importlib
from typing import TYPE_CHECKING

from legal_assets.core.errors import LegalAssetsError as LegalAssetsError

if TYPE_CHECKING:
    from legal_assets.api.auditing import audit as audit
    from legal_assets.api.breakdowns import breakdown as breakdown
    from legal_assets.api.changes import changes_since as changes_since
    from legal_assets.api.comparing import compare as compare
    from legal_assets.api.comparing import rank as rank
    from legal_assets.api.evaluation import evaluate as evaluate
    from legal_assets.api.exporting import export as export
    from legal_assets.api.fetching import fetch as fetch
    from legal_assets.api.gating import gate as gate
    from legal_assets.api.generating import generate as generate
    from legal_assets.api.importing import import_outputs as import_outputs
    from legal_assets.api.judge_audit import audit_judge as audit_judge
    from legal_assets.api.listing import list_models as list_models
    from legal_assets.api.listing import list_tasks as list_tasks
    from legal_assets.api.querying import sql as sql
    from legal_assets.api.reporting import report as report
    from legal_assets.api.review import review_export as review_export
    from legal_assets.api.review import review_import as review_import
    from legal_assets.api.serving import ui as ui
    from legal_assets.api.serving import worker as worker
    from legal_assets.api.staleness import status as status
    from legal_assets.api.stopping import compare_early as compare_early
    from legal_assets.api.stopping import gate_early as gate_early
    from legal_assets.api.upkeep import forget as forget
    from legal_assets.api.upkeep import gc as gc
    from legal_assets.tasks.citations.api import citations_diagnose as citations_diagnose
    from legal_assets.tasks.citations.api import citations_run as citations_run
    from legal_assets.tasks.citations.api import citations_validate as citations_validate
    from legal_assets.tasks.laiw.api import eval_laiw as eval_laiw
    from legal_assets.tasks.scotus.api import parse as parse

# Each function, with its module. One that is particular to a benchmark is in that benchmark's folder.
_MODULES = {
    "audit": "api.auditing",
    "breakdown": "api.breakdowns",
    "changes_since": "api.changes",
    "audit_judge": "api.judge_audit",
    "citations_diagnose": "tasks.citations.api",
    "citations_run": "tasks.citations.api",
    "citations_validate": "tasks.citations.api",
    "compare": "api.comparing",
    "compare_early": "api.stopping",
    "evaluate": "api.evaluation",
    "eval_laiw": "tasks.laiw.api",
    "export": "api.exporting",
    "fetch": "api.fetching",
    "forget": "api.upkeep",
    "gate": "api.gating",
    "gate_early": "api.stopping",
    "gc": "api.upkeep",
    "generate": "api.generating",
    "import_outputs": "api.importing",
    "list_models": "api.listing",
    "list_tasks": "api.listing",
    "parse": "tasks.scotus.api",
    "rank": "api.comparing",
    "report": "api.reporting",
    "review_export": "api.review",
    "review_import": "api.review",
    "sql": "api.querying",
    "status": "api.staleness",
    "ui": "api.serving",
    "worker": "api.serving",
}
__all__ = ["LegalAssetsError", *_MODULES]


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from legal_assets.api.arguments import checking_calls

    function = getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
    return globals().setdefault(name, checking_calls(function))


def __dir__() -> list[str]:
    return __all__
