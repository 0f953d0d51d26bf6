PYTHON ?= python3
VENV ?= .venv
WHEELS ?= kilted
SET_UP = $(PYTHON) scripts/make_environment.py $(VENV) --wheels $(WHEELS) $(if $(CONSTRAINTS),--constraints $(CONSTRAINTS))
# One more than the cores, because tests of the node spend part of their time waiting.
WORKERS ?= $(shell expr $$(nproc) + 1)
PYTEST = OPENBLAS_NUM_THREADS=1 $(VENV)/bin/python -m pytest -n $(WORKERS) --maxprocesses 8 --dist loadgroup --no-loadscope-reorder
# Between them, these compile every kernel. Of test/models, they take the comparisons with references, and odd sizes.
KERNEL_TESTS = test/models test/simd/test_lanes.py test/attention test/focus test/fitting/test_gradients.py \
	test/fitting/test_optimiser.py test/evaluation/test_auc.py test/evaluation/test_metrics.py \
	test/cli/test_detect.py::test_figures_are_those_of_pycocotools \
	-m "not study" -k "not models or correlates or check_values or any_size or at_their_limits or test_composition"

# Or every process that a test starts would compile the package from source.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-generic coverage lint reference setup setup-test

demo: setup
	$(VENV)/bin/saliency replay demo

test: setup-test
	$(PYTEST) $(TESTS)

test-generic: setup-test
	NUMBA_CPU_NAME=generic NUMBA_CACHE_DIR=$(abspath $(VENV))/generic_kernels $(PYTEST) $(KERNEL_TESTS)

coverage: setup-test
	$(PYTEST) --cov --cov-report term --cov-report html $(TESTS)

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
