import os
import pkgutil
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numba
import pytest

import saliency_ros
from saliency_ros.simd.fingerprint import fingerprint

SOURCE = """
import math
from collections import namedtuple

import numpy as np

from saliency_ros.simd.kernel import kernel, kernel_part, strict_kernel
from saliency_ros.simd.lanes import filled, lane_max as extreme

GAIN, UNUSED = 2, 7
TABLE = np.arange(5000, dtype=np.int32)
Pair = namedtuple("Pair", "low high")
Argument = namedtuple("Argument", "left right")
argument = Argument(Argument(1, 2), 3)

def scaler(factor):
    return kernel(lambda x: x * factor)

scale = scaler(3)

@kernel_part
def part(x, offset=4):
    return sum([TABLE[i] for i in range(x)]) + offset + math.sin(0.0)

@strict_kernel
def callee(x):
    return callee(x - 1) if x > 9 else GAIN * part(x) + Pair(1, 2).low

@kernel
def caller(x):
    return scale(callee(x.left.left)) + extreme(filled(0.5))

@kernel
def bystander():
    return UNUSED
"""


def fingerprint_of(source, folder):
    scope = {"__name__": "example"}
    (folder / "example.py").write_text(source)
    exec(compile(source, folder / "example.py", "exec"), scope)
    return fingerprint(scope["caller"], numba.typeof(scope["argument"]))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 2, 7", "= 3, 7"),
        ("= 2, 7", "= 2.0, 7"),
        ("np.int32)", "np.uint32)"),
        ("np.int32)", "np.int32); TABLE[2500] = 0"),
        ("low high", "high low"),
        ("left right", "right left"),
        ("scaler(3)", "scaler(4)"),
        ("offset=4", "offset=5"),
        ("TABLE[i]", "-TABLE[i]"),
        ("math.sin", "math.cos"),
        ("sin(0.0)", "sin(-0.0)"),
        ("@strict_kernel", "@kernel"),
        ("@kernel_part", "@kernel"),
        ("lane_max as", "lane_min as"),
    ],
)
def test_follows_all_that_a_kernel_uses(old, new, tmp_path):
    assert fingerprint_of(SOURCE.replace(old, new), tmp_path) != fingerprint_of(SOURCE, tmp_path)


@pytest.mark.parametrize(
    ("old", "new"), [("= 2, 7", "= 2, 8"), ("return UNUSED", "return 1"), ("\n@", "\n# A comment.\n@")]
)
def test_ignores_the_rest(old, new, tmp_path):
    assert old in SOURCE
    assert fingerprint_of(SOURCE.replace(old, new), tmp_path) == fingerprint_of(SOURCE, tmp_path)


@pytest.mark.parametrize("value", ["__import__('saliency_ros')", "object()", "[1]"])
def test_refuses_what_it_cannot_follow(value, tmp_path):
    with pytest.raises(TypeError, match="a kernel cannot use"):
        fingerprint_of(SOURCE + f"GAIN = {value}", tmp_path)


def all_fingerprints():
    """Return a line for each kernel of the package."""
    lines = set()
    for package in ("imaging", "models", "attention", "fitting"):
        root = import_module(f"saliency_ros.{package}")
        for found in pkgutil.walk_packages(root.__path__, f"{root.__name__}."):
            for value in vars(import_module(found.name)).values():
                if numba.extending.is_jitted(value):
                    lines.add(f"{value.__module__}.{value.__name__}:{fingerprint(value).decode()}")
    return lines


def test_another_process_agrees_but_for_the_users_of_an_edited_intrinsic(tmp_path):
    copy = tmp_path / "saliency_ros"
    shutil.copytree(Path(saliency_ros.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    with (copy / "simd" / "tile_transpose.py").open("a") as file:
        file.write("EDITED = True\n")
    code = f"import runpy; print(*runpy.run_path({__file__!r})['all_fingerprints']())"
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONHASHSEED": "1"}
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True)
    changed = {line.partition(":")[0] for line in all_fingerprints() ^ set(output.split())}
    assert changed == {"saliency_ros.models.itti_koch.sliding.slide_and_transpose"}
