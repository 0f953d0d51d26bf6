import io
import logging
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout

import pandas as pd
import pytest

from saliency_ros.cli.main import run_command

SALIENCY = [sys.executable, "-m", "saliency_ros"]
STUDY = ["evaluate", "kitti_semantics", "--protocol", "printed"]


def saliency(*arguments, status=0, cwd=None, spawn=False, **options):
    """Run the command: in this process, which spares its imports, unless it needs one of its own."""
    words = list(map(str, arguments))
    if spawn or options or words[:1] == ["replay"]:
        done = subprocess.run(
            [*SALIENCY, *words], capture_output=True, text=True, timeout=1800, check=False, cwd=cwd, **options
        )
    else:
        done = _run_here(words, cwd)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def _run_here(words, cwd):
    stdout, stderr = io.StringIO(), io.StringIO()
    handler = logging.StreamHandler(stderr)
    handler.setFormatter(logging.Formatter("warning: %(message)s"))
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(stdout), redirect_stderr(stderr):
        patch.chdir(cwd or ".")
        patch.setattr(logging.root, "handlers", [handler])
        try:
            status = run_command(words)
        except SystemExit as ending:  # after --help
            status = ending.code
    return subprocess.CompletedProcess(words, status, stdout.getvalue(), stderr.getvalue())


def refusal(*arguments, status=1, **options):
    """Run a command that must fail, and return its last line."""
    line = saliency(*arguments, status=status, **options).stderr.splitlines()[-1]
    assert line.startswith("saliency: error: ")
    return line


def start_saliency(*arguments):
    return subprocess.Popen([*SALIENCY, *map(str, arguments)], stderr=subprocess.PIPE, text=True)


def wait_until(condition, timeout_s=180, step=lambda: time.sleep(0.01)):
    """The time-out only ends a test that hangs; it allows for compiling on a loaded machine."""
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        step()
    return result


def link_data_sets(real_data, folder):
    """Give a working folder the data sets under the names that the manual uses."""
    for data_set in (real_data / "data").iterdir():
        (folder / data_set.name).symlink_to(data_set)
    return folder


def rows(folder, name="frames"):
    text = dict.fromkeys(["frame", "sequence", "object_id", "class"], str)
    return pd.read_csv(folder / f"{name}.csv", dtype=text)


def assert_same_rows(one, other):
    for name in ("frames", "objects", "baseline_frames", "baseline_objects", "tests", "salient_objects"):
        assert (one / f"{name}.csv").read_bytes() == (other / f"{name}.csv").read_bytes(), name
