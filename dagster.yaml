# The Dagster instance. Each home gets a copy in its dagster/ folder, which you may edit.
telemetry:
  enabled: false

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
