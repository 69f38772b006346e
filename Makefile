PYTHON ?= python3
BIN := .venv/bin
UV_VERSION := 0.14.0
LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
PYTEST = $(BIN)/pytest -n 2 --dist loadgroup $(OPTIONS)

.PHONY: run test test-deployed prepare lint lock messages

run: .venv/requirements.installed
	$(BIN)/carmel serve --demo --open $(OPTIONS)

test: lint prepare
	$(PYTEST) --ignore tests/deployed

# Needs PostgreSQL, Redis and docker-compose: see docs/architecture.md.
test-deployed: prepare
	$(BIN)/python -m scripts.services $(PYTEST) --ignore tests/deployed
	$(PYTEST) tests/deployed

prepare: .venv/requirements-dev.installed
	CARMEL_HOME=.venv/lint-home $(BIN)/carmel prepare

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	CARMEL_HOME=.venv/lint-home $(BIN)/mypy

# Brings the French and Arabic catalogues in line with the code. It needs gettext.
messages: .venv/requirements.installed
	for domain in django djangojs; do CARMEL_HOME=.venv/lint-home $(BIN)/carmel makemessages --all \
		--domain $$domain --no-location --no-obsolete --no-wrap --ignore 'carmel_site/demo/*'; done

# Keeps the pinned versions where it can. To upgrade: make lock OPTIONS=--upgrade
lock: $(BIN)/uv
	$(LOCK) $(OPTIONS) pyproject.toml --output-file requirements.lock
	$(LOCK) $(OPTIONS) pyproject.toml --extra dev --constraint requirements.lock \
		--output-file requirements-dev.lock

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit(\
		"Carmel needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv==$(UV_VERSION)

# Without bytecode, every command takes two seconds longer.
.venv/%.installed: %.lock pyproject.toml $(wildcard carmel_site/locale/*/*/*.po) | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r $< -e . \
		--reinstall-package carmel
	@touch $@
