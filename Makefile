# Every target does its own set-up, in .venv. Needs Python 3.11+, make and a C compiler.
PYTHON ?= python3
BIN := .venv/bin
WITH_TOOLS := PATH="$(abspath $(BIN)):$$PATH"
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint .ci/constraints.txt
COMPILED := $(shell find search -name '*.pyx' -o -name '*.pxd' -o -name '*.h')
RELEASED := $(shell sed -n 's/^Released commit: `\([0-9a-f]*\)`.*/\1/p' DEVELOPERS.md)
RELEASE ?= build/release-$(RELEASED)

.PHONY: serve test fuzz calibrate right-answers agree logs lint format protos build clean
.PHONY: test-benchmarks test-frontends screenshot release serve-release bench bench-interfaces
.PHONY: wheel test-wheel test-image test-languages lint-recipes

serve: build
	$(BIN)/blindhand serve $(ARGS)

# The tests start hundreds of processes. Where Python may not write bytecode, each would compile it.
test: build .venv/has-test
	$(BIN)/python -m compileall -q $(wildcard */blindhand clients/*/blindhand)
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m "not benchmark" $(ARGS)

test-benchmarks: build .venv/has-test
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m benchmark $(ARGS)

# The released commit, built from git. RELEASE may name a checkout of it that is already built.
release: $(RELEASE)/.venv/compiled

$(RELEASE)/.venv/compiled:
	mkdir -p $(RELEASE)
	git archive --output $(RELEASE)/source.tar $(RELEASED)
	tar -x -f $(RELEASE)/source.tar -C $(RELEASE) && rm $(RELEASE)/source.tar
	$(MAKE) -C $(RELEASE) build

# An opponent for the arena, as grpc://127.0.0.1:$(PORT).
PORT ?= 50052
serve-release: release
	$(RELEASE)/$(BIN)/blindhand serve --host 127.0.0.1 --grpc-port $(PORT) --http-port 0 $(ARGS)

bench: build .venv/has-test release
	$(BIN)/blindhand bench --release $(RELEASE) $(ARGS)

USERS_GAMES := --game crazy-eights --game tests/frontends/orchard.py
bench-interfaces: build .venv/has-frontends clients/js/node_modules/.package-lock.json release
	@cd clients/js && npm run --silent build
	@$(BIN)/blindhand bench --interfaces --seconds 0.6 --release $(RELEASE) $(USERS_GAMES) $(ARGS)
	@$(BIN)/python -m tests.frontends.timing

# Needs clang. RUNS inputs are shared out as in tests/fuzz/shares.py; TARGETS picks some of those.
RUNS ?= 2000000
PROCESSES ?= 2
fuzz: build .venv/has-fuzz
	$(WITH_TOOLS) sh tests/fuzz/fuzz.sh $(RUNS) $(PROCESSES) "$(TARGETS)" $(ARGS)

# These two also need Node (see clients/js/package.json) and Chromium, and the tests Firefox.
test-frontends: build .venv/has-test .venv/has-frontends clients/js/node_modules/.package-lock.json
	cd clients/js && npm run build && npm run build --workspaces --if-present && npm run lint
	$(BIN)/pytest tests/frontends $(ARGS)

screenshot: build .venv/has-frontends
	$(BIN)/python -m tests.frontends.screenshot docs/images/table.png

clients/js/node_modules/.package-lock.json: clients/js/package-lock.json
	cd clients/js && npm ci

lint: build .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@$(WITH_TOOLS) cython-lint $(filter-out %.h,$(COMPILED))
	$(BIN)/mypy
	$(BIN)/buf lint protos

# 2,000 games of Go Fish at each table size, step by step beside OpenSpiel; then the twins.
agree: build .venv/has-test
	BLINDHAND_DEPTH=50 $(BIN)/pytest tests/go_fish/test_openspiel.py -k agree --quiet
	BLINDHAND_DEPTH=50 $(BIN)/pytest tests/cards/test_agreement.py --quiet --capture=no
	BLINDHAND_DEPTH=7 $(BIN)/pytest tests/house_rules/test_twins.py --quiet

# The belief on every pair of house rules at every table size, and on many more faulty logs.
logs: build .venv/has-test
	BLINDHAND_DEPTH=7 $(BIN)/pytest tests/asking/test_true_states.py tests/asking/test_lenient.py \
		tests/asking/test_frequencies.py tests/asking/test_teaching.py --quiet
	BLINDHAND_DEPTH=7 $(BIN)/pytest tests/go_fish/test_states.py -k garbled --quiet

# The arena's statistics on many more simulated matches than `make test` runs.
calibrate: build .venv/has-test
	BLINDHAND_SIMULATIONS=4000 $(BIN)/pytest tests/arena/test_statistics.py --quiet --capture=no

# The tiny games whose answers are enumerated: 20 seeds for the choices, and 200 for the intervals.
right-answers: build .venv/has-test
	BLINDHAND_DEPTH=10 $(BIN)/pytest tests/search/test_right_answers.py --quiet

# A manylinux wheel and a source distribution, in dist/. It reuses the C of `make build`.
wheel: .venv/has-packaging
	rm -rf dist build/wheel
	BLINDHAND_STABLE_ABI=1 $(BIN)/pyproject-build --quiet --no-isolation --sdist --wheel --outdir build/wheel
	$(WITH_TOOLS) auditwheel repair --wheel-dir dist build/wheel/*.whl
	cp build/wheel/*.tar.gz dist

# PYTHONS lists the interpreters to install it in. Default: that of .venv.
test-wheel: build .venv/has-test wheel
	BLINDHAND_PYTHONS="$(PYTHONS)" $(BIN)/pytest tests/packaging/test_wheel.py $(ARGS)

# Needs HAProxy.
test-image: build .venv/has-test .venv/has-packaging
	$(BIN)/pytest tests/packaging/test_image.py $(ARGS)

# Needs the Debian packages that docs/guides/other-languages.md lists.
test-languages: build .venv/has-test .venv/has-lint
	$(WITH_TOOLS) pytest tests/packaging/test_languages.py $(ARGS)

# Needs actionlint and docker-compose.
lint-recipes: .venv/has-packaging
	actionlint .github/workflows/*.yml
	$(BIN)/cibuildwheel --platform linux --print-build-identifiers
	$(BIN)/hadolint Dockerfile
	docker-compose config --quiet

format: .venv/has-lint
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

protos: .venv/has-lint
	$(WITH_TOOLS) sh protos/generate.sh

build: .venv/compiled

clean:
	rm -rf build dist .venv
	find search -name '*.so' -delete

.venv/has-tools:
	$(PYTHON) -m venv .venv
	$(INSTALL) --upgrade setuptools Cython
	touch $@

.venv/compiled: $(COMPILED) setup.py | .venv/has-package
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

# Packages are listed because an editable install must learn of a new package.
.venv/has-package: pyproject.toml $(wildcard */blindhand/*/__init__.py) | .venv/has-tools
	BLINDHAND_COMPILED_BY_MAKE=1 $(INSTALL) --no-build-isolation --editable .
	touch $@

.venv/has-test .venv/has-fuzz .venv/has-lint .venv/has-frontends .venv/has-packaging: .venv/has-%: pyproject.toml .ci/constraints.txt | .venv/has-package
	$(BIN)/python .ci/extra.py $* > .venv/$*.txt
	$(INSTALL) --requirement .venv/$*.txt
	touch $@
