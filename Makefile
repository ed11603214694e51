PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin

.PHONY: run test bench deps

run: .venv/installed
	$(BIN)/pixgrove run

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

bench: .venv/installed
	$(BIN)/pip install --editable ".[bench]"
	$(BIN)/python -m benchmarks $(DATA) $(ONLY)

deps: .venv/installed
	$(BIN)/python scripts/update_deps.py

.venv/installed: pyproject.toml requirements.txt .python-version
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --editable ".[dev,text]"
	touch $@
