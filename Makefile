# `make` lists the targets. ARGS goes to the target's command: make play ARGS="--size 8x8"

PYTHON ?= python3
VENV ?= .venv
# Versions to hold a new venv to, such as numpy==1.24.*
PINS ?=

BIN := $(VENV)/bin
PIP_INSTALL := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check
# The tests start pimaze hundreds of times, so its bytecode is kept even where that is turned off.
PYTEST := PYTHONDONTWRITEBYTECODE= "$(BIN)/python" -m pytest
DONE := $(VENV)/installed
COMPILED := setup.py $(wildcard physics/*.py physics/*/*.py hardware/leds/flashes.p*)

.PHONY: help play test lint test-slow test-sweep test-curve test-packaging test-system test-kernel test-arm install uninstall clean
.PHONY: benchmark benchmark-physics benchmark-daemon benchmark-frame benchmark-limits benchmark-hub75 case
.PHONY: workshop lint-js test-browser test-firefox test-webkit test-hub75
# One venv takes one pip at a time, and a benchmark needs the machine to itself.
.NOTPARALLEL:

help:
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1:/p' Makefile | awk -F: '{ printf "  make %-18s %s\n", $$1, $$2 }'

play: $(DONE)/sim ## play in the simulator
	@"$(BIN)/pimaze" sim $(ARGS)

workshop: $(DONE)/web ## draw levels and play in a browser, with a simulated toy
	@"$(BIN)/pimaze" web --sim $(ARGS)

test: $(DONE)/sim $(DONE)/web $(DONE)/test $(DONE)/pi ## run the tests
	$(PYTEST) --numprocesses=auto --maxprocesses=8 --dist=worksteal $(ARGS)

lint: $(DONE)/sim $(DONE)/web $(DONE)/test $(DONE)/lint ## check style, types and imports
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

lint-js: ## check the workshop page's style and types, and run its unit tests (needs npm)
	npx --yes @biomejs/biome@2.6.11 check --error-on-warnings $(ARGS)
	npx --yes --package typescript@5.9.3 tsc --project jsconfig.json
	node --test tests/web/*.test.js

test-browser: $(DONE)/web $(DONE)/test $(DONE)/pi $(DONE)/browser ## drive the page in Chromium
	$(PYTEST) -m browser tests/web $(ARGS)

test-firefox: $(DONE)/web $(DONE)/test $(DONE)/pi $(DONE)/firefox ## run the same tests in Firefox
	PIMAZE_TEST_BROWSER=firefox $(PYTEST) -m browser tests/web $(ARGS)

test-webkit: $(DONE)/web $(DONE)/test $(DONE)/webkit ## try the page's main jobs in WebKitGTK
	xvfb-run --auto-servernum --server-args="-screen 0 1800x1800x24" \
	  env $(PYTEST) -m webkit tests/web $(ARGS)

test-hub75: $(DONE)/test $(DONE)/hub75 ## drive a modelled HUB75 panel with its real library (needs g++)
	$(PYTEST) -m hub75 --numprocesses=2 --dist=worksteal tests/hub75 $(ARGS)

test-slow: $(DONE)/sim $(DONE)/web $(DONE)/test $(DONE)/pi ## run the soaks, the kills and other long tests
	$(PYTEST) -m slow --numprocesses=auto --maxprocesses=8 --dist=worksteal $(ARGS)

test-sweep: $(DONE)/test ## try every level at every steady tilt, and solve generated mazes
	$(PYTEST) -m sweep --numprocesses=2 tests/packs $(ARGS)

test-curve: $(DONE)/test ## have the hand models play the 8x8 and 16x16 campaigns
	$(PYTEST) -m curve tests/packs tests/toy $(ARGS)

test-packaging: $(DONE)/test ## install from a wheel, an sdist and a git URL, and play
	$(PYTEST) -m packaging --numprocesses=2 --dist=worksteal tests/packaging $(ARGS)

test-system: $(DONE)/web $(DONE)/test ## as root, install and run the service in a throw-away container
	$(PYTEST) -m system --verbose tests/system $(ARGS)

test-kernel: $(DONE)/test ## as root, boot the installed toy under a real kernel in QEMU
	$(PYTEST) -m kernel --verbose -rP tests/kernel $(ARGS)

test-arm: $(DONE)/web $(DONE)/test ## as root, build and run the solver on emulated ARMv6, v7 and v8
	$(PYTEST) -m arm --verbose tests/system $(ARGS)

benchmark: benchmark-physics benchmark-daemon benchmark-frame benchmark-limits ## run all the benchmarks

benchmark-physics: $(DONE)/peers ## measure the solver beside pymunk and Box2D
	"$(BIN)/python" -m benchmarks.physics $(ARGS)

benchmark-daemon: $(DONE)/test $(DONE)/pi ## measure the daemon on the virtual Pi (64-bit Linux)
	"$(BIN)/python" -m benchmarks.daemon

benchmark-frame: $(DONE)/pimaze ## count the instructions of one frame (needs valgrind)
	"$(BIN)/python" -m benchmarks.frame

benchmark-limits: $(DONE)/pimaze ## play 512x512 levels at a Pi Zero's pace, and measure memory (Linux)
	"$(BIN)/python" -m benchmarks.limits $(ARGS)

benchmark-hub75: $(DONE)/test $(DONE)/hub75 ## measure the HUB75 library beside the game (64-bit Linux)
	"$(BIN)/python" -m benchmarks.hub75

case: ## render the handheld's case to build/case, and check it (needs OpenSCAD)
	"$(PYTHON)" docs/case/render.py $(ARGS)

# Whoever gives DESTDIR expects the running system to be left alone.
refuse_destdir = $(if $(DESTDIR),$(error DESTDIR is not supported. `pimaze service $@ --root DIR` \
	changes only files under DIR))

install: ## on a Pi, with sudo, install or upgrade the toy (ARGS=--yes asks nothing)
	@$(refuse_destdir)sh systemd/install.sh $(ARGS)

uninstall: ## on a Pi, with sudo, remove the toy (ARGS=--purge takes config and scores too)
	@$(refuse_destdir)sh systemd/uninstall.sh $(ARGS)

clean: ## remove the venv and all that was built
	if [ -f "$(VENV)/pyvenv.cfg" ]; then rm -r "$(VENV)"; fi
	rm -rf build dist pimaze.egg-info
	rm -f physics/*.so hardware/leds/*.so

# A dangling link counts as missing, so a venv whose Python was removed is made anew.
$(BIN)/python:
	@"$(PYTHON)" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	  echo "pimaze needs Python 3.11 or newer, and '$(PYTHON)' is older or missing." \
	    "Install one and name it: make $(MAKECMDGOALS) PYTHON=python3.11" >&2; exit 1; }
	@"$(PYTHON)" -c 'import ensurepip, venv' 2>/dev/null || { \
	  echo "'$(PYTHON)' cannot make a venv. On Debian, Ubuntu and Raspberry Pi OS:" \
	    "sudo apt install python3-venv" >&2; exit 1; }
	@rm -rf "$(DONE)"
	@"$(PYTHON)" -m venv --without-pip "$(VENV)"

$(DONE)/pimaze: $(BIN)/python pyproject.toml $(COMPILED)
	@echo "Installing pimaze into $(VENV) and building its solver: half a minute on a PC." >&2
	@"$(BIN)/python" -m ensurepip >/dev/null
	@$(PIP_INSTALL) --editable . $(foreach pin,$(PINS),'$(pin)') >&2
	@mkdir -p "$(DONE)" && touch "$@"

# An extra's libraries are installed by name: `.[extra]` would build the solver again each time.
# The pins are repeated, or the newest scipy would bring a newer numpy.
install_extra = "$(BIN)/python" -c 'import tomllib; \
	extra = tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]["$(@F)"]; \
	print(*(line for line in extra if not line.startswith("pimaze")), sep="\n")' > "$@.txt" \
	&& $(PIP_INSTALL) --requirement "$@.txt" $(foreach pin,$(PINS),'$(pin)')

$(addprefix $(DONE)/,sim web browser firefox webkit test lint peers): pyproject.toml $(BIN)/python | $(DONE)/pimaze
	@echo "Installing the '$(@F)' libraries." >&2
	@$(install_extra) >&2 && touch "$@"

$(DONE)/pi: pyproject.toml $(BIN)/python | $(DONE)/pimaze
	@echo "Installing the Pi's LED libraries." >&2
	@$(install_extra) > "$@.log" 2>&1 && touch "$@" || echo "They need a C compiler and" \
	  "Python's headers ($@.log says more). Going on: their tests will be skipped." >&2

# It needs nothing of pimaze's, so CI can compile it while it builds another venv.
$(DONE)/hub75: pyproject.toml $(BIN)/python
	@echo "Compiling the HUB75 library: under a minute on a PC." >&2
	@"$(BIN)/python" -m ensurepip >/dev/null && mkdir -p "$(DONE)"
	@$(install_extra) > "$@.log" 2>&1 && touch "$@" || echo "It needs Linux, g++ and" \
	  "Python's headers ($@.log says more). Going on: its tests will be skipped." >&2
