import subprocess
import sys
import time

import pandas as pd

SALIENCY = [sys.executable, "-m", "saliency_ros"]


def saliency(*arguments, status=0, **options):
    """Run the command as a user does."""
    command = [*SALIENCY, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False, **options)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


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


def rows(folder, name="frames"):
    text = dict.fromkeys(["frame", "sequence", "object_id", "class"], str)
    return pd.read_csv(folder / f"{name}.csv", dtype=text)


def assert_same_rows(one, other):
    for name in ("frames", "objects", "baseline_frames", "baseline_objects", "tests", "salient_objects"):
        assert (one / f"{name}.csv").read_bytes() == (other / f"{name}.csv").read_bytes(), name
