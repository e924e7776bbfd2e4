"""Running jobs without a daemon, and reading what the UI would show."""

import dagster as dg

from legal_assets.defs.graph import SPECS
from legal_assets.defs.instance import QUIET_RUN, open_instance
from legal_assets.defs.location import build_definitions
from legal_assets.defs.partitions import RESULTS
from legal_assets.defs.triggers import keep_colours_true
from legal_assets.store.store import Store

HEADER = "id,question,A,B,C,answer\n"


def write_table(study, task, count, *, edition=0, more=""):
    """Invented questions. `edition` rewords the first."""
    study.data.mkdir(parents=True, exist_ok=True)
    endings = [f" in edition {edition}" * bool(edition), *[""] * (count - 1)]
    rows = (
        f"{n},Invented question {n} of {task}{end}?,one,two,three,{'ABC'[n % 3]}\n" for n, end in enumerate(endings)
    )
    (study.data / ".saving").write_text(HEADER + "".join(rows) + more)
    return (study.data / ".saving").replace(study.data / f"{task}.csv")


class Shown:
    def __init__(self, study):
        self.study, self.store, self.cursor = study, Store(study.home), None
        self.instance, self.definitions = open_instance(study.home), build_definitions(study.home)

    def launch(self, job, config=None, tags=None):
        """The errors of its steps."""
        config = config or {} if job in ("run", "add_model") else QUIET_RUN | (config or {})
        job = self.definitions.resolve_job_def(job)
        result = job.execute_in_process(config, self.instance, tags=tags, raise_on_error=False)
        errors = [event.step_failure_data.error for event in result.get_step_failure_events()]
        return [(each.cause or each).message for each in errors]

    def materialize(self, first, last=None, job="evaluate", **config):
        ends = {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last}
        tags = ends if last else {"dagster/partition": first}
        return self.launch(job, {"ops": {"outputs": {"config": config}}}, tags)

    def tick(self):
        result = keep_colours_true(self.instance, self.store, self.cursor)
        self.cursor = self.cursor if result.cursor is None else result.cursor

    def keys(self, status, asset="metrics"):
        partitions = SPECS[asset].partitions_def or RESULTS
        keys = partitions.get_partition_keys(dynamic_partitions_store=self.instance)
        found = self.instance.get_status_by_partition(dg.AssetKey(asset), keys, partitions)
        return {str(key) for key, its in found.items() if its and its.value == status}

    def green(self, asset="metrics"):
        return self.keys("MATERIALIZED", asset)

    def failed(self, asset="metrics"):
        return self.keys("FAILED", asset)

    def has_badge(self, key):
        """The panel of a partition says "Materialized" if it finds one such event."""
        return bool(
            self.instance.fetch_materializations(dg.AssetRecordsFilter(dg.AssetKey("metrics"), [key]), 1).records
        )

    def check(self, asset, name):
        key = dg.AssetCheckKey(dg.AssetKey(asset), name)
        return self.instance.get_latest_asset_check_evaluation_record(key).evaluation

    def metadata(self, asset, key=None, *, observed=False):
        fetch = self.instance.fetch_observations if observed else self.instance.fetch_materializations
        (record,) = fetch(dg.AssetRecordsFilter(dg.AssetKey(asset), key and [key]), limit=1).records
        event = record.asset_observation if observed else record.asset_materialization
        return {
            name: [row.data for row in value.records] if isinstance(value, dg.TableMetadataValue) else value.value
            for name, value in event.metadata.items()
        }
