import doctest
import inspect
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import saliency_ros

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "write_reference.py"))


@pytest.mark.parametrize("name", [name for name in saliency_ros.__all__ if not name.startswith("_")])
def test_each_public_name_documents_its_arguments_and_has_an_example_that_holds(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    public = getattr(saliency_ros, name)
    for argument in inspect.signature(public).parameters if inspect.isfunction(public) else ():
        assert f"{argument}: " in public.__doc__
    example = doctest.DocTestParser().get_doctest(
        public.__doc__, {"np": np, "saliency_ros": saliency_ros}, name, None, 0
    )
    outcome = doctest.DocTestRunner().run(example)
    assert outcome.attempted
    assert not outcome.failed


def test_the_reference_page_is_that_of_the_docstrings():
    assert SCRIPT["PAGE"].read_text() == SCRIPT["reference"](), "run `make reference`"


def test_importing_the_package_loads_no_heavy_library():
    code = (
        "import sys, saliency_ros; print(*{'numpy', 'cv2', 'numba', 'pandas', 'rclpy'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
