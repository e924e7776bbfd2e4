"""The functions that `legal_assets` exports. They plan, launch Dagster jobs and return records, and print nothing."""
