"""How the tests are spread over the processes of pytest-xdist."""

import os

import pytest

_STUDY_FIXTURES = {"printed_study", "text_study"}


def ros_domain_id():
    """One for each worker of a run. The ports of domains above 100 may be in use by other programs."""
    worker = os.environ.get("PYTEST_XDIST_WORKER")
    number = os.getppid() + int(worker.removeprefix("gw")) if worker else os.getpid()
    return 20 + number % 80


def group_and_order(items):
    """Keep tests that share a costly fixture in one worker, and start the longest ones first."""
    for item in items:
        is_study = not _STUDY_FIXTURES.isdisjoint(item.fixturenames)
        if is_study:
            item.add_marker(pytest.mark.study)
        group = "study" if is_study else item.nodeid.partition("::")[0].replace("/", ".")
        item.add_marker(pytest.mark.xdist_group("fit" if item.get_closest_marker("full_fit") else group))
    items.sort(key=lambda item: [not item.get_closest_marker(name) for name in ("full_fit", "study")])
