PYTHON ?= python3
VENV ?= .venv
WHEELS ?= kilted

.PHONY: demo test lint setup

demo: setup
	$(VENV)/bin/saliency replay demo

test: setup
	$(VENV)/bin/python -m pytest $(TESTS)

lint: setup
	$(VENV)/bin/python -m pip install --quiet -r requirements/lint.txt
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

setup:
	@$(PYTHON) scripts/make_environment.py $(VENV) --wheels $(WHEELS) $(if $(CONSTRAINTS),--constraints $(CONSTRAINTS))
