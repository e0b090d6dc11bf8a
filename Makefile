# A front for CMake. Each target first installs what this machine lacks.
BUILD ?= build
CMAKE_FLAGS ?=
DATA ?= ../shared/data
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

SWARM := $(DATA)/swarm/dorsogna_xy.csv
QUIET := -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF
VENV := build/venv
PYTHON := $(abspath $(VENV))/bin/python
INTEROP := build/venv-interop
CLASPY := build/venv-claspy
SYSTEM_PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
TOOLCHAIN := build/toolchain
RELEASED := build/version-0.1
ASSETS := app/report/assets
C_FILES = $(shell find include tables src app cli python packaging bench calibration examples tests -name '*.[ch]')

MAKEFLAGS += --no-print-directory
export TOPOTIP := $(abspath $(BUILD))/topotip
export PYTHONPATH := $(abspath $(BUILD))/python
export TOPOTIP_DATA := $(abspath $(DATA))

CLANG := -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DTOPOTIP_WERROR=ON
SANITIZED := $(CLANG) -DCMAKE_C_FLAGS=-O2 -DTOPOTIP_SANITIZE=address -DTOPOTIP_TESTS=ON
FUZZ_SECONDS ?= 120

.PHONY: all demo test test-browser test-interop test-sanitized test-races test-arm test-macos test-install test-upgrade wheel docs pages fuzz bench calibrate validate experiments lint format signatures clean

all:
	@scripts/require build
	@cmake -S . -B $(BUILD) $(QUIET) $(CMAKE_FLAGS) >/dev/null
	cmake --build $(BUILD) -j $(JOBS)

demo: all
	$(BUILD)/topotip simulate rvp -o $(BUILD)/oscillator.csv --force
	$(BUILD)/topotip run $(BUILD)/oscillator.csv -o $(BUILD)/oscillator --force

test: $(VENV)/installed
	@scripts/require test
	@$(MAKE) all CMAKE_FLAGS="$(CMAKE_FLAGS) -DTOPOTIP_TESTS=ON -DTOPOTIP_PYTHON=$(PYTHON)"
	cd $(BUILD) && ctest --output-on-failure -j $(JOBS)

test-browser: all $(VENV)/installed
	@scripts/require browser
	$(PYTHON) -m pytest -q -p no:cacheprovider tests/command/browser

test-interop: all $(INTEROP)/installed
	@scripts/require lammps
	MPLBACKEND=agg $(INTEROP)/bin/python -m pytest -q -rs -p no:cacheprovider tests/command/interop

test-sanitized:
	@scripts/require clang
	@$(MAKE) test BUILD=build/sanitized CMAKE_FLAGS="$(SANITIZED) -UTOPOTIP_FUZZ_OPTIONS"

# Archer tells the sanitiser how OpenMP orders its threads.
test-races: $(VENV)/installed
	@scripts/require clang
	@$(MAKE) all BUILD=build/races CMAKE_FLAGS="$(CLANG) -DCMAKE_C_FLAGS=-O1 -DTOPOTIP_SANITIZE=thread"
	TOPOTIP=build/races/topotip TSAN_OPTIONS=ignore_noninstrumented_modules=1 \
	    OMP_TOOL_LIBRARIES=$$(clang -print-resource-dir)/../../libarcher.so \
	    $(PYTHON) -m pytest -q -p no:cacheprovider tests/command/test_threads.py tests/races

build/arm-root/fetched:
	scripts/fetch-arm $(@D) libc6-dev libgomp1 libopenblas-openmp-dev liblapacke-dev libcsv-dev \
	    libjansson-dev zlib1g-dev libzip-dev libxxhash-dev libnifti2-dev libcmocka-dev
	touch $@

# The tests in C, cross-built for 64-bit Arm and run under qemu-user.
test-arm: build/arm-root/fetched
	@scripts/require arm
	@$(MAKE) all BUILD=build/arm \
	    CMAKE_FLAGS="-DCMAKE_TOOLCHAIN_FILE=$(abspath cmake/arm64.cmake) -DTOPOTIP_TESTS=ON -DTOPOTIP_WERROR=ON"
	cd build/arm && ctest --output-on-failure -j $(JOBS) -E '^(command|package)_'

$(TOOLCHAIN)/fetched: scripts/fetch-toolchain scripts/build-libraries packaging/libraries/CMakeLists.txt
	@scripts/require build sources
	scripts/fetch-toolchain $(@D)
	@touch $@

wheel: $(VENV)/installed $(TOOLCHAIN)/fetched
	scripts/build-wheel $(PYTHON) $(TOOLCHAIN) build/wheel

test-install: all wheel
	@scripts/require git
	tests/install $(SYSTEM_PYTHON) $(BUILD) build/wheel $(TOOLCHAIN)

# Compiles and links everything for macOS, on Arm and on Intel. Nothing is run.
test-macos: $(TOOLCHAIN)/fetched
	tests/macos osx-arm64 $(TOOLCHAIN) build/macos
	tests/macos osx-64 $(TOOLCHAIN) build/macos

# Needs the history, from which it builds 0.1.
test-upgrade: all $(VENV)/installed $(RELEASED)/build/topotip
	TOPOTIP_RELEASED=$(abspath $(RELEASED))/build/topotip MPLBACKEND=agg \
	    $(PYTHON) -m pytest -q -p no:cacheprovider tests/command/upgrade

# Runs the manual's code, and builds the site. A warning, as for a dead link, fails it.
docs: all $(VENV)/installed
	MPLBACKEND=agg PYTHONPATH=$(PYTHONPATH):$(abspath scripts/manual) \
	    $(PYTHON) -m pytest -q -p no:cacheprovider tests/command/manual
	$(PYTHON) -m sphinx --quiet --fail-on-warning --fresh-env --conf-dir docs --doctree-dir build/doctrees . build/site
	@cp build/site/README.html build/site/index.html
	@echo "Open build/site/index.html"

pages: all $(VENV)/installed
	MPLBACKEND=agg $(PYTHON) scripts/manual/write_pages.py

fuzz:
	@scripts/require test clang
	@$(MAKE) all BUILD=build/sanitized \
	    CMAKE_FLAGS="$(SANITIZED) -DTOPOTIP_FUZZ_OPTIONS=-max_total_time=$(FUZZ_SECONDS)"
	cd build/sanitized && ctest --output-on-failure -j $(JOBS) -R fuzz

bench: all $(VENV)/installed $(RELEASED)/build/topotip
	@scripts/require bench
	@$(PYTHON) -m pip install --quiet -r requirements-bench.txt
	@if [ -x $(BUILD)/kernel_share ]; then $(BUILD)/kernel_share; fi
	TOPOTIP_RELEASED=$(abspath $(RELEASED))/build/topotip $(PYTHON) bench/run.py $(BENCH)

calibrate: all $(VENV)/installed
	cmake --build $(BUILD) --target probe
	$(PYTHON) calibration/calibrate.py $(CALIBRATE)

validate: all $(VENV)/installed $(CLASPY)/installed
	@scripts/require lammps
	$(PYTHON) validation/validate.py --data $(DATA) $(VALIDATE)

experiments: all $(VENV)/installed
	@for script in examples/experiment*.py; do \
	    $(PYTHON) $$script $(BUILD)/experiments || exit 1; done
	@if [ -f $(SWARM) ]; then $(PYTHON) examples/experiment3_swarm.py $(BUILD)/experiments $(SWARM); fi

lint: $(VENV)/installed
	@scripts/require build test clang lint
	$(PYTHON) scripts/check_layers.py
	@echo clang-format
	@clang-format --dry-run --Werror $(C_FILES)
	@cmake -S . -B build/sanitized $(QUIET) $(SANITIZED) >/dev/null
	@echo clang-tidy
	@printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P $(JOBS) -n 4 clang-tidy --quiet -p build/sanitized \
	    --extra-arg=-fno-caret-diagnostics
	NODE_PATH=/usr/share/nodejs:/usr/lib/nodejs eslint --format unix $(ASSETS)
	tidy -quiet -errors $(ASSETS)/page.html
	sassc $(ASSETS)/page.css >/dev/null
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy

format: $(VENV)/installed
	@scripts/require lint
	@clang-format -i $(C_FILES)
	@$(PYTHON) -m ruff check -q --fix-only
	@$(PYTHON) -m ruff format -q

signatures: all $(VENV)/installed
	$(PYTHON) scripts/write_signatures.py

clean:
	rm -rf build

# Version 0.1, which the benchmarks time beside this one.
$(RELEASED)/build/topotip:
	@scripts/require git
	@mkdir -p $(RELEASED)
	git archive 608d889 | tar -x -C $(RELEASED)
	@$(MAKE) -C $(RELEASED) all BUILD=build >/dev/null

$(VENV)/installed: requirements-dev.txt
$(INTEROP)/installed: requirements-interop.txt
$(CLASPY)/installed: requirements-claspy.txt
$(VENV)/installed $(INTEROP)/installed $(CLASPY)/installed:
	@scripts/require python
	@echo "Installing the Python packages of $^ in $(@D)"
	@$(SYSTEM_PYTHON) -m venv $(@D)
	@$(@D)/bin/python -m pip install --quiet -r $^
	@touch $@
