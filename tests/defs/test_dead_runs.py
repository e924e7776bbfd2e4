import os

import dagster as dg

from legal_assets.defs.dead_runs import bury_dead_runs
from legal_assets.defs.instance import open_instance
from legal_assets.store.garbage import RUNS
from legal_assets.store.presence import Presence


@dg.job
def idle():
    pass


def test_only_a_dead_run_is_failed_and_loses_its_slot(study):
    with open_instance(study.home) as instance:
        slots, descriptors = instance.event_log_storage, {}
        slots.set_concurrency_slots("pool", 2)
        dead, alive = (instance.create_run_for_job(idle, status=dg.DagsterRunStatus.STARTED).run_id for _ in range(2))
        for run_id in (dead, alive):
            descriptors[run_id] = Presence(study.home, RUNS).enter(run_id)
            slots.claim_concurrency_slot("pool", run_id, "step")
        os.close(descriptors[dead])
        bury_dead_runs(instance, study.home)
        assert instance.get_run_by_id(dead).is_failure and not instance.get_run_by_id(alive).is_finished
        assert slots.get_concurrency_info("pool").active_run_ids == {alive}
        os.close(descriptors[alive])
