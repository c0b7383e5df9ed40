# Every target sets up what it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint update benchmark reports

demo: .venv/has-demo
	$(BIN)/citadels-sim compare citadels --rules first-edition --rules arclight-2006 \
		--players balanced,rush,builder,aggressive --games 1e6 --seed 1 \
		--out out/demo-$$(date +%Y%m%d-%H%M%S)

test: .venv/has-test
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites the recorded games and the manual's tables, after a change that was meant.
update: .venv/has-test
	UPDATE=1 $(BIN)/python -m pytest -q tests/test_docs.py tests/test_limits_page.py tests/test_conformance.py -k 'current_tables or recorded'

benchmark: .venv/has-benchmark
	$(BIN)/python -m benchmarks

# Steps whose arguments and code are unchanged are taken from out/studies.
reports: $(patsubst analysis/%.toml,report-%,$(wildcard analysis/*.toml))

report-%: .venv/has-demo
	$(BIN)/citadels-sim run analysis/$*.toml --out out/studies/$*
	$(BIN)/citadels-sim report out/studies/$* --out reports/$* --format markdown

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/has-demo: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e '.[$*]'
	touch $@
