"""The work behind each asset, free of Dagster. A stage returns drafts; the IO manager stores them."""
