PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run test lint format bench lock

run: $(READY)
	$(BIN)/python examples/undo_scene.py

test: $(READY) lint
	$(BIN)/pytest -q -n 2

lint: $(READY)
	$(BIN)/ruff format --check -q .
	$(BIN)/ruff check -q .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

format: $(READY)
	$(BIN)/ruff check -q --fix-only .
	$(BIN)/ruff format -q .

bench: $(READY)
	$(BIN)/python -m benchmarks

# Needs uv. The lock holds names and versions only, so it works with any package index.
lock:
	uv pip compile -q pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate -o requirements.lock

$(READY): pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -c requirements.lock -e '.[dev]'
	touch $@
