# The Python of .python-version, the newest that TensorFlow is built for, if it is installed.
PYTHON ?= $(shell python3.14 -c "" 2>/dev/null && echo python3.14 || echo python3)
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIOME := npx --yes @biomejs/biome@2.6.13

.PHONY: run test lint artifacts bench animation

run: .venv/.installed
	$(BIN)/python -m digitlab $(if $(ARGS),serve $(ARGS))

test: .venv/.dev
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) ci --error-on-warnings

artifacts: .venv/.installed
	$(BIN)/python -m digitlab.ship $(ARGS)

# DATA is a folder of other people's handwriting; docs/benchmarks.md describes it.
bench: .venv/.dev
	$(BIN)/python -m benchmarks $(DATA)

animation: .venv/.dev
	$(BIN)/python -m benchmarks.animation

# A .venv whose installation never finished may be another Python's, so it is started afresh.
.venv/.installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14))' || { \
	  echo "DigitLab needs Python 3.14 or later, and $(PYTHON) is not that. Install one from python.org,"; \
	  echo "then name it, as in: make run PYTHON=python3.14"; exit 1; }
	$(PYTHON) -m venv $(if $(wildcard $@),,--clear) .venv
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/.dev: .venv/.installed
	$(BIN)/python -m pip install --editable ".[dev]"
	touch $@
