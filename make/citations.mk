# make bench-dev [DATA=folder] [ENGINE=python:my_extractor:extract] [ARGS="--fail-under 0.6"]
# Without DATA: $BENCH_DATA_DIR, else the home's data, else the invented sample.
CITATIONS := $(BIN)/legal-assets citations
CITATION_DATA = $(if $(DATA),--data-dir "$(DATA)")
CITATION_ENGINE = $(if $(ENGINE),--engine "$(ENGINE)")
CITATION_OPTIONS = $(CITATION_DATA) $(CITATION_ENGINE) $(ARGS)

.PHONY: bench bench-ci bench-dev bench-test bench-quick bench-json bench-validate diagnose

# Each of these two counts as a use of the sealed test split.
bench bench-test: $(INSTALLED)
	$(CITATIONS) run --split test $(CITATION_OPTIONS)

bench-ci: $(INSTALLED)
	$(CITATIONS) run --data-dir resources/sample/citations --split sample $(CITATION_ENGINE) $(ARGS)

bench-dev: $(INSTALLED)
	$(CITATIONS) run --split validation $(CITATION_OPTIONS)

bench-quick: $(INSTALLED)
	$(CITATIONS) run --split validation --limit 50 $(CITATION_OPTIONS)

# Not echoed, so that the output can be piped.
bench-json: $(INSTALLED)
	@$(CITATIONS) run --split validation --json $(CITATION_OPTIONS)

bench-validate: $(INSTALLED)
	$(CITATIONS) validate --split validation $(CITATION_DATA) $(ARGS)

diagnose: $(INSTALLED)
	$(CITATIONS) diagnose --split validation $(CITATION_OPTIONS)
