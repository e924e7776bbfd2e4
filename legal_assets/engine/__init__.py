"""The stages, the planner and the driver. No Dagster."""
