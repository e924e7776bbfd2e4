.PHONY: cluster
WORKERS ?= 2

# make cluster [WORKERS=2]: Redis, PostgreSQL and workers on loopback, for the home in LEGAL_ASSETS_HOME.
cluster: $(INSTALLED)
	$(BIN)/python -m scripts.local_cluster --workers $(WORKERS)
