# Every target sets up .venv first, from the pinned versions in constraints.txt.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt $(PIP_FLAGS)
PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder
INSTALLED := $(VENV)/.installed
MODEL ?= hf:HuggingFaceTB/SmolLM2-135M-Instruct

.PHONY: install run ui test lint speed
.DEFAULT_GOAL := install

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(PIP_INSTALL) pip
	$(PIP_INSTALL) torch
	$(PIP_INSTALL) --editable '.[dev]'
	touch $@

# make run [DATA=path] [MODEL=name]
run: $(INSTALLED)
	$(BIN)/legal-assets run --model "$(MODEL)" $(if $(DATA),--data "$(DATA)")

ui: $(INSTALLED)
	$(BIN)/legal-assets ui

test: $(INSTALLED)
	$(PYTEST) $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# make speed [ONLY="parsing choice"]
speed: $(INSTALLED)
	$(PIP_INSTALL) --editable '.[dev,bench]'
	$(BIN)/python -m bench $(ONLY)

-include make/*.mk
