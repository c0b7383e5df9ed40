# Every target sets up what it needs, in .venv, at the exact versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/bin
PYTEST := -m pytest -q -n auto --maxprocesses 4 --dist worksteal
QUICK := tests/citadels tests/bloody_inn tests/gold_fortress tests/tower_of_doubt/test_rules.py tests/inputs \
	tests/stats tests/frame/test_answers.py tests/test_docs.py --ignore tests/stats/test_honesty.py

.PHONY: demo test test-quick test-browser test-newest test-platforms lint pins update benchmark reports guides

demo: .venv/has-demo
	$(BIN)/citadels-sim compare citadels --rules standard --rules standard:thief_takes=half --seed 1 \
		--out out/demo-$$(date +%Y%m%d-%H%M%S)

test: .venv/has-test
	$(BIN)/python $(PYTEST)

# The rules, the inputs, the statistics and the answers: about a minute, once the games are compiled.
test-quick: .venv/has-test
	$(BIN)/python $(PYTEST) $(QUICK)

# The pages of `replay` and `play`, in Chromium or Chrome. CHROMIUM=PATH names one that is not on the PATH.
test-browser: .venv/has-browser
	$(BIN)/python -m pytest -q tests/browser

# The same tests, with the newest libraries that pyproject.toml allows, as a user would get them.
test-newest:
	$(PYTHON) -m venv --clear .venv-newest
	.venv-newest/bin/python -m pip install -q -e '.[test]'
	.venv-newest/bin/python $(PYTEST)

# Every verb on Colab's Numba, the lowest versions allowed, Windows (Wine) and ARM (qemu). ON=wine picks one.
test-platforms: .venv/has-test
	$(BIN)/python -m pip install -q uv
	$(BIN)/python -m tests.platforms $(ON)

# Moves constraints.txt on to the newest versions, for every platform and Python.
pins: | $(BIN)/python
	$(BIN)/python -m pip install -q uv
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --universal --python-version 3.11 --upgrade \
		--no-annotate --custom-compile-command 'make pins' -o constraints.txt

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites the recorded games and the manual's tables, after a change that was meant.
update: .venv/has-test
	UPDATE=1 $(BIN)/python -m pytest -q tests/test_docs.py tests/test_limits_page.py tests/test_conformance.py \
		tests/stored/test_pinned_games.py -k 'current_tables or recorded or pinned'
	UPDATE=1 $(BIN)/python -m pytest -q tests/test_notebooks.py

benchmark: .venv/has-benchmark
	$(BIN)/python -m benchmarks

# Steps whose arguments and code are unchanged are taken from out/studies.
reports: $(patsubst analysis/%.toml,report-%,$(wildcard analysis/*.toml))

report-%: .venv/has-demo
	$(BIN)/citadels-sim run analysis/$*.toml --out out/studies/$*
	$(BIN)/citadels-sim report out/studies/$* --out reports/$* --format markdown

guides: $(addprefix guide-,citadels bloody-inn tower-of-doubt gold-fortress)

# The search ends at other rules with each seed. This one's page for Tower of Doubt says outright never to steal a 3.
GUIDE_SEED = 1
guide-tower-of-doubt: GUIDE_SEED = 204218824

guide-%: .venv/has-demo
	rm -rf out/guides/$*
	$(BIN)/citadels-sim guide $* --seed $(GUIDE_SEED) --out out/guides/$*
	$(BIN)/citadels-sim report out/guides/$* --out reports/guides/$* --format markdown
	cp out/guides/$*/guide.toml reports/guides/$*

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/has-demo: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -c constraints.txt -e .
	touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -c constraints.txt -e '.[$*]'
	touch $@
