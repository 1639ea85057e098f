PYTHON ?= python3
BIN := .venv/bin
export NO_MKDOCS_2_WARNING := 1

.PHONY: serve build test lint bench commands

serve: .venv/ready
	$(BIN)/mkdocs serve $(ARGS)

build: .venv/ready
	$(BIN)/mkdocs build --strict $(ARGS)

test: .venv/ready
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

lint: .venv/ready node_modules/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint
	$(BIN)/python -m scripts.check_js_types

bench: .venv/ready
	$(BIN)/pip install --quiet --editable '.[engines]'
	$(BIN)/python -m benchmarks $(ARGS)

commands: .venv/ready
	$(BIN)/python -m scripts.command_reference

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

node_modules/ready: package.json
	npm install --silent
	touch $@
