PYTHON ?= python3
BIN := .venv/bin
UV_VERSION := 0.13.15

# uv is quick; pip is the fallback because it knows the machine's own mirror settings.
install-in = $(BIN)/uv pip install --quiet --compile-bytecode --python $(1)/bin/python $(2) \
	|| $(BIN)/python -m pip --python $(1)/bin/python install --quiet $(2)
lock = $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

.PHONY: run install test check bench test-model lock

run: install
	@exec $(BIN)/bethink

install: .venv/.run

test: export PYTHONDONTWRITEBYTECODE =
test: .venv/.dev .venv/.synapse .venv/.browser .venv/.pgbouncer
	$(BIN)/pytest -q -n 4 --dist worksteal $(ARGS)

check: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench .venv/.synapse
	$(BIN)/python -m benchmarks $(ARGS)

test-model: .venv/.model
	$(BIN)/pytest -q -o addopts=--import-mode=importlib --timeout 600 tests/real_model $(ARGS)

lock: $(BIN)/uv
	$(lock) pyproject.toml -o requirements/run.txt
	$(lock) --group dev -c requirements/run.txt -o requirements/dev.txt
	$(lock) --group bench -c requirements/run.txt -c requirements/dev.txt -o requirements/bench.txt
	$(lock) --group synapse -o requirements/synapse.txt
	$(lock) --group model -c requirements/run.txt -c requirements/dev.txt -o requirements/model.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Bethink needs Python 3.11 or newer. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv==$(UV_VERSION)

.venv/.run: pyproject.toml requirements/run.txt | $(BIN)/uv
	$(call install-in,.venv,-r requirements/run.txt -e .)
	@touch $@

.venv/.dev: requirements/dev.txt .venv/.run
	$(call install-in,.venv,-r $<)
	@touch $@

.venv/.synapse: requirements/synapse.txt | $(BIN)/uv
	$(PYTHON) -m venv --without-pip .venv/synapse
	$(call install-in,.venv/synapse,-r $<)
	@touch $@

# Chromium, for the dashboard's tests: the machine's own, or else Debian's under root, or else Playwright's.
.venv/.browser: | .venv/.dev
	@{ command -v chromium || command -v chromium-browser || command -v google-chrome; } > /dev/null \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium > /dev/null; } \
		|| $(BIN)/playwright install --only-shell chromium
	@touch $@

# PgBouncer is in neither PyPI nor conda-forge: the machine's own, or else Debian's under root.
.venv/.pgbouncer: | .venv/.dev
	@PATH="$$PATH:/usr/sbin" command -v pgbouncer > /dev/null \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -qq -y --no-install-recommends pgbouncer > /dev/null; } \
		|| { echo "The tests need PgBouncer. Install your system's pgbouncer package." >&2; exit 1; }
	@touch $@

.venv/.model .venv/.bench: .venv/.%: requirements/%.txt .venv/.dev
	$(call install-in,.venv,-r $<)
	@touch $@
