# The Dagster instance. Each home gets a copy in its dagster/ folder, which you may edit.
telemetry:
  enabled: false

# Capturing a step's output takes helper processes for every run, and would mix progress bars into the logs.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

concurrency:
  runs:
    max_concurrent_runs: 4
  # The pool `gpu` holds every evaluation step. With only local models, set its limit to the number of cards.
  pools:
    granularity: op
    default_limit: 4

run_monitoring:
  enabled: true
  free_slots_after_run_end_seconds: 60

nux:
  enabled: false
