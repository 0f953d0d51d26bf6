import gc
import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from support import plugins, workers
from support.commands import STUDY, link_data_sets, saliency
from support.inputs import write_kitti

from saliency_ros.cli.process import prepare_process
from saliency_ros.pysaliency_bridge import import_pysaliency

DATA_VARIABLE = "SALIENCY_ROS_TEST_DATA"

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["ROS_DOMAIN_ID"] = str(workers.ros_domain_id())
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"
if os.environ.get("ROS_DISTRO") == "humble":
    os.environ["ROS_LOCALHOST_ONLY"] = "1"
prepare_process()  # most commands run in this process, which shares the cores with other workers


@pytest.hookimpl(tryfirst=True)  # before -m and pytest-xdist read the marks
def pytest_collection_modifyitems(items):
    workers.group_and_order(items)


def pytest_collection_finish():
    """Or each full garbage collection would walk all the libraries that the tests have imported."""
    gc.freeze()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """Where everything is said to be installed, a skip would hide that it is not."""
    report = (yield).get_result()
    if report.skipped and os.environ.get("SALIENCY_ROS_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"must not skip here: {report.longrepr}"


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Keeps the user's downloaded KITTI, and ROS's logs, out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("ROS_LOG_DIR", str(tmp_path_factory.mktemp("ros_log")))
        yield


@pytest.fixture(scope="session")
def real_data():
    """The folder that holds data/ and reference/."""
    if not os.environ.get(DATA_VARIABLE):
        pytest.skip(f"needs real data: set {DATA_VARIABLE} (see docs/development.md)")
    return Path(os.environ[DATA_VARIABLE]).resolve()


@pytest.fixture(scope="session")
def kitti(real_data):
    return real_data / "data" / "kitti_semantics"


@pytest.fixture(scope="session")
def pysaliency():
    if not find_spec("pysaliency"):
        pytest.skip('needs pysaliency: pip install ".[pysaliency]"')
    return import_pysaliency()


@pytest.fixture
def small_kitti(tmp_path):
    """Six small synthetic frames in KITTI's layout, for the test to change."""
    return write_kitti(tmp_path / "kitti", 6)


@pytest.fixture(scope="session")
def printed_study(real_data, tmp_path_factory):
    """The results of the whole study under the printed protocol, from the command in the manual."""
    folder = link_data_sets(real_data, tmp_path_factory.mktemp("printed"))
    assert saliency(*STUDY, cwd=folder).stdout
    (out,) = (folder / "saliency_results").iterdir()
    return out


@pytest.fixture
def with_plugins(tmp_path, monkeypatch):
    """Installs the models of support.plugins for the processes that the test starts."""
    plugins.install(tmp_path / "site", monkeypatch)
