PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
NODE_MODULES := tools/page/node_modules

.PHONY: run test test-all year lint lint-page docs bench pins

run: .venv/run.stamp
	$(BIN)/catalog run --sample
	@echo
	$(BIN)/catalog fit --release sample --cpu 500m --memory 1Gi --replicas 20 --limit 8
	@echo
	@echo 'To go on: . .venv/bin/activate && catalog --help'

# Needs no account, no network and no outside program. .ci/run adds the tests that do.
test: .venv/dev.stamp
	$(BIN)/pytest --numprocesses 2 -m "not standins and not tools and not slow"

# Everything that .ci/run checks, and the slow tests, which hold the long forms.
test-all:
	.ci/run --all

# The simulation of tests/pipeline/test_year.py at its full length. `make test-all` runs its first weeks.
year: .venv/dev.stamp
	NIGHTS=365 $(BIN)/pytest tests/pipeline/test_year.py --capture=no

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint --processes 2 sql
	$(BIN)/lint-imports

# The page's JavaScript. Only this target needs Node.js (20.19 or later) and npm.
lint-page: $(NODE_MODULES)/install.stamp
	$(NODE_MODULES)/.bin/eslint --config tools/page/eslint.config.js catalog/web/static
	$(NODE_MODULES)/.bin/tsc --project tools/page

# Regenerates the reference and the shown outputs, and builds the manual into build/manual.
docs: .venv/dev.stamp
	$(BIN)/python -m tools.reference
	$(BIN)/python -m tools.doc_outputs
	$(BIN)/mkdocs build

# For its groups and options: make bench ARGS=--help
bench: .venv/dev.stamp
	$(BIN)/python -m benchmarks.pipeline $(ARGS)

pins:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --upgrade \
		--no-header --no-annotate --quiet --output-file constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Needs Python 3.11 or later. Name one: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv; this takes a few minutes, once."
	$(PIP) --editable .
	@touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv; this takes a few minutes, once."
	$(PIP) --editable '.[dev,docs,s3,gcs,azure,dask]'
	@touch $@ .venv/run.stamp

.tools/uv/bin/uv:
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/pip install --quiet --disable-pip-version-check uv==0.13.15

$(NODE_MODULES)/install.stamp: tools/page/package.json
	cd tools/page && npm install --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel error
	@touch $@
