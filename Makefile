PYTHON ?= python3
VENV ?= .venv
WHEELS ?= kilted
SET_UP = $(PYTHON) scripts/make_environment.py $(VENV) --wheels $(WHEELS) $(if $(CONSTRAINTS),--constraints $(CONSTRAINTS))

.PHONY: demo test lint reference setup setup-test

demo: setup
	$(VENV)/bin/saliency replay demo

test: setup-test
	$(VENV)/bin/python -m pytest $(TESTS)

lint: setup
	$(VENV)/bin/python -m pip install --quiet -r requirements/lint.txt
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

reference: setup
	$(VENV)/bin/python scripts/write_reference.py

setup:
	@$(SET_UP)

setup-test:
	@$(SET_UP) --test
