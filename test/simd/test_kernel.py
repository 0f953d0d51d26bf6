"""File modes do not stop root, so a folder stands in the way of a file here, and a file of a folder."""

import os
import subprocess
import sys

import numba
import pytest

from saliency_ros.simd.kernel import kernel

CALLED = """
from saliency_ros.simd.kernel import kernel

@kernel
def called():
    return {}
"""
CALLER = """
from called import called
from saliency_ros.simd.kernel import kernel

@kernel
def caller():
    return called()
"""


@pytest.fixture
def run(tmp_path):
    """Calls a kernel in a new process, and tells its result and whether it came from the cache."""
    (tmp_path / "called.py").write_text(CALLED.format(1))
    (tmp_path / "caller.py").write_text(CALLER)
    places = {"NUMBA_CACHE_DIR": str(tmp_path / "chosen"), "XDG_CACHE_HOME": str(tmp_path / "user")}

    def call(after_import="pass"):
        code = f"from caller import caller; {after_import}; print(caller(), len(caller.stats.cache_hits))"
        output = subprocess.check_output(
            [sys.executable, "-B", "-c", code], cwd=tmp_path, env=os.environ | places, timeout=180
        )
        result, hits = map(int, output.split())
        return result, "cached" if hits else "compiled"

    return call


@pytest.mark.parametrize("blocked", [[], ["chosen", "__pycache__"]], ids=["chosen", "fallback"])
def test_the_cache_serves_until_a_called_kernel_changes(run, tmp_path, blocked):
    for name in blocked:
        (tmp_path / name).touch()
    assert [run(), run()] == [(1, "compiled"), (1, "cached")]
    (tmp_path / "called.py").write_text(CALLED.format(22))
    assert run() == (22, "compiled")


def test_compiles_where_nothing_can_be_written(run, tmp_path):
    for name in ("chosen", "__pycache__", "user"):
        (tmp_path / name).touch()
    assert run() == (1, "compiled")


def test_compiles_when_the_cache_is_lost_after_the_start(run):
    assert run("import os; os.rename('chosen', 'gone'); open('chosen', 'x').close()") == (1, "compiled")


def square(x):
    return x * x


@pytest.fixture
def restart(tmp_path, monkeypatch):
    """As `run`, but quicker: a new kernel of the same function knows only what is on disk."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def call(x=2):
        fresh = kernel(square)
        return fresh(x), "cached" if fresh.stats.cache_hits else "compiled"

    return call


def test_compiles_in_place_of_an_unreadable_file(restart, tmp_path):
    restart()
    (path,) = tmp_path.rglob("*.nbc")
    path.unlink()
    path.mkdir()
    assert restart() == (4, "compiled")


@pytest.mark.parametrize("share_left", [0, 0.5])
def test_a_cut_off_file_costs_one_compilation(restart, tmp_path, share_left):
    restart()
    (path,) = tmp_path.rglob("*.nbc")
    os.truncate(path, int(path.stat().st_size * share_left))
    assert [restart(), restart()] == [(4, "compiled"), (4, "cached")]


@pytest.mark.parametrize("place", [0, 0.05, 0.6])
def test_a_zeroed_block_costs_one_compilation(restart, tmp_path, place):
    restart()
    (path,) = tmp_path.rglob("*.nbc")
    content = bytearray(path.read_bytes())
    block = slice(int(len(content) * place), int(len(content) * place) + 512)
    content[block] = bytes(len(content[block]))
    path.write_bytes(content)
    assert [restart(), restart()] == [(4, "compiled"), (4, "cached")]


def test_a_file_of_another_signature_is_not_run(restart, tmp_path):
    restart()
    restart(1.5)
    one, other = tmp_path.rglob("*.nbc")
    contents = one.read_bytes(), other.read_bytes()
    other.write_bytes(contents[0])
    one.write_bytes(contents[1])
    assert [restart(), restart(1.5)] == [(4, "compiled"), (2.25, "compiled")]


def test_a_full_disk_leaves_no_outdated_code_in_use(run, tmp_path):
    run()
    (tmp_path / "called.py").write_text(CALLED.format(22))
    assert run("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))") == (22, "compiled")
    assert run() == (22, "compiled")


def test_other_edits_to_the_same_files_keep_the_cache(run, tmp_path):
    run()
    for path in (tmp_path / "called.py", tmp_path / "caller.py"):
        path.write_text("# A comment.\nUNUSED = 3\n" + path.read_text())
    assert run() == (1, "cached")


def test_an_edit_during_a_run_does_not_adopt_the_old_code(run):
    assert run(f"open('called.py', 'w').write({CALLED.format(22)!r})") == (1, "compiled")
    assert run() == (22, "compiled")


def test_a_constant_rebound_during_a_run_does_not_adopt_the_old_code(run, tmp_path):
    (tmp_path / "called.py").write_text(CALLED.format("VALUE") + "VALUE = 1")
    assert run("import called; called.called(); called.VALUE = 22") == (1, "compiled")
    (tmp_path / "called.py").write_text(CALLED.format("VALUE") + "VALUE = 22")
    assert run() == (22, "compiled")
