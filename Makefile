PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
# Python compiles the few modules that are imported, and keeps them. pip would take a minute for all.
INSTALL := $(BIN)/pip install --no-compile --editable
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test bench deps

run: .venv/installed
	$(BIN)/pixgrove run

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

bench: .venv/installed
	$(INSTALL) ".[bench]"
	$(BIN)/python -m benchmarks $(DATA) $(ONLY)

deps: .venv/installed
	$(BIN)/python scripts/update_deps.py

.venv/installed: pyproject.toml requirements.txt .python-version
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) ".[dev,text]"
	touch $@
