import os
from pathlib import Path

import pytest

DATA_VARIABLE = "SALIENCY_ROS_TEST_DATA"


@pytest.fixture(scope="session")
def real_data():
    """The folder that holds data/ and reference/."""
    if not os.environ.get(DATA_VARIABLE):
        pytest.skip(f"needs real data: set {DATA_VARIABLE} (see docs/development.md)")
    return Path(os.environ[DATA_VARIABLE]).resolve()


@pytest.fixture(scope="session")
def kitti(real_data):
    return real_data / "data" / "kitti_semantics"
