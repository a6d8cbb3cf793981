# Every target installs what it needs into .venv. ARGS goes to the command, as in
#   make run ARGS="--host 0.0.0.0"      make test ARGS="tests/ops -x"

PYTHON ?= $(shell for python in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$python && break; done)
# The tests wait on real clocks for a third of their time, so two to a core keep it busy.
JOBS ?= 4
BIN := .venv/bin
LOWEST := .tools/lowest/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# Built outside pip's isolation so that constraints.txt pins these too.
BUILD_TOOLS := hatchling editables

.PHONY: help run demo test test-lowest lint bench faults constraints

help: ## List the targets
	@awk -F':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile

run: .venv/installed ## Start a server on its embedded Redis
	@exec $(BIN)/samedeal-server $(ARGS)

demo: .venv/installed ## Race two bots on a throwaway server
	@exec $(BIN)/samedeal demo $(ARGS)

test: .venv/installed-dev ## Run the tests
	$(BIN)/python -m pytest -n $(JOBS) --dist worksteal $(ARGS)

test-lowest: .tools/lowest/installed ## Run some tests on the lowest versions in pyproject.toml
	$(LOWEST)/python -m pytest -n $(JOBS) $(or $(ARGS),-m lowest_versions)

lint: .venv/installed-dev ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev ## Measure speed and memory
	@exec $(BIN)/python -m bench $(ARGS)

faults: .venv/installed-dev ## Run the long fault test
	@exec $(BIN)/python -m tests.faults.long $(ARGS)

# async-timeout is what redis needs on Python before 3.11.3, such as Debian 12's.
constraints: ## Pin the newest version of every dependency
	$(PYTHON) -m venv --clear .tools/constraints
	.tools/constraints/bin/python -m pip install --quiet $(BUILD_TOOLS) async-timeout -e '.[dev]'
	{ echo '# Written by `make constraints`.'; \
	  .tools/constraints/bin/python -m pip freeze --exclude-editable; } > constraints.txt

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Samedeal needs Python 3.11 or later: install it, or pass PYTHON=/path/to/python." >&2; exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Samedeal into .venv"
	@$(INSTALL) $(BUILD_TOOLS)
	@$(INSTALL) --no-build-isolation -e .
	@touch $@

.venv/installed-dev: .venv/installed
	@echo "Installing the development tools into .venv"
	@$(INSTALL) --no-build-isolation -e '.[dev]'
	@touch $@

# The pinned development tools first, and then each direct dependency at its lower bound.
.tools/lowest/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv --clear .tools/lowest
	$(LOWEST)/python -m pip install --quiet --disable-pip-version-check 'uv>=0.9,<1'
	$(LOWEST)/uv pip install --quiet --python $(LOWEST)/python -c constraints.txt -e '.[dev]'
	$(LOWEST)/uv pip compile --quiet --python $(LOWEST)/python --resolution lowest-direct \
		pyproject.toml -o .tools/lowest/versions.txt
	$(LOWEST)/uv pip install --python $(LOWEST)/python -r .tools/lowest/versions.txt
	@touch $@
