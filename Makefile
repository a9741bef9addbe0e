PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
# The install links each source file, so it is repeated when a file comes or goes.
SOURCES := $(shell find app datasets game hardware models vision -type f ! -name '*.pyc' | sort)
INSTALLED := $(VENV)/installed-$(firstword $(shell echo $(SOURCES) | cksum))

PICAMERA2 := $(VENV)/picamera2-0.3.31 $(VENV)/picamera2-0.3.38

.PHONY: demo test test-slow lint setup

demo: setup
	$(BIN)/treeferee demo

test: setup $(PICAMERA2)
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal -m 'not slow'

test-slow: setup $(PICAMERA2)
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal -m 'slow and not alone'
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -m alone

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict -p treeferee
	$(BIN)/lint-imports --no-cache

setup: $(INSTALLED)

$(BIN)/pip:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Treeferee needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(INSTALLED): pyproject.toml | $(BIN)/pip
	rm -rf $(VENV)/installed-* build/__editable__.*
	$(BIN)/pip install --quiet -e '.[dev]' --config-settings editable_mode=strict
	touch $@

# Bookworm's and the newest, each in a folder of its own. The tests run them over a fake libcamera.
$(VENV)/picamera2-%: | $(BIN)/pip
	$(BIN)/pip install --quiet --no-deps picamera2==$* --target $@
