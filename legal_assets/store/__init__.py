"""Partition files, the DuckDB catalog and the response cache."""
