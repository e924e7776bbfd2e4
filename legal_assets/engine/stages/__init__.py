"""One function for each stage, from stored inputs to a draft of its output. No Dagster."""
