"""The stages as Dagster's assets."""

import dagster as dg

from legal_assets.defs.partitions import RESULTS, TASK_SPLITS
from legal_assets.engine.graph import STAGES, Partitioning, Stage

_PARTITIONS = {Partitioning.BY_TASK: TASK_SPLITS, Partitioning.BY_RESULT: RESULTS}
_KINDS = {"raw_pdfs": {"pdf"}, "report": {"html"}}


def _spec(stage: Stage) -> dg.AssetSpec:
    partitions = _PARTITIONS.get(stage.partitioning)
    return dg.AssetSpec(
        stage.name,
        group_name=stage.group,
        deps=stage.inputs,
        code_version=stage.version,
        description=stage.description,
        partitions_def=partitions,
        skippable=partitions is not None,
        kinds=_KINDS.get(stage.name, {"duckdb"} if stage.group == "results" else None),
    )


SPECS = {name: _spec(stage) for name, stage in STAGES.items() if stage.is_asset}
