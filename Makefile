PYTHON ?= python$(shell cat .python-version)
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: repro test lint demo open paper

repro: .venv/installed
	.venv/bin/dvc repro

test: .venv/installed
	OMP_NUM_THREADS=1 .venv/bin/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

demo open paper: .venv/installed
	.venv/bin/argkg preset $@

.venv/installed: setup.cfg constraints.txt
	test -d .venv || $(PYTHON) -m venv .venv
	.venv/bin/python -c 'import sys; sys.exit(sys.version_info < (3, 14) and "argkg needs Python 3.14: delete .venv, which has an older one")'
	.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
