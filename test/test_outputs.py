import os
import signal
import subprocess
import sys

import pytest
from support.commands import wait_until

from saliency_ros.errors import OutputError
from saliency_ros.outputs import protect_inputs, scratch_folder

DRAFTING = """
import pathlib, time
from saliency_ros.outputs import scratch_folder
with scratch_folder(pathlib.Path()) as folder:
    (folder / "draft").touch()
    print(flush=True)
    time.sleep(300)
"""


@pytest.mark.parametrize("link", ["symbolic", "hard", "folder", "input", "chain"])
def test_an_input_is_recognised_through_any_link(tmp_path, link):
    given, out = tmp_path / "in" / "a.png", tmp_path / "out"
    given.parent.mkdir(), (out / "deep").mkdir(parents=True), (out / "deep" / "loop").symlink_to(out)
    given.touch()
    protect_inputs([given, tmp_path / "absent"], [out, tmp_path / "absent"])
    held = out / "deep" / "b"
    if link == "hard":
        os.link(given, held)
    elif link == "input":
        given.rename(held), given.symlink_to(held)
    else:
        held.symlink_to(given.parent if link == "folder" else given)
    if link == "chain":
        (given := tmp_path / "c.png").symlink_to(held)
    with pytest.raises(OutputError, match="holds the input"):
        protect_inputs([given], [out])


def test_a_killed_process_leaves_no_draft(tmp_path):
    command = [sys.executable, "-c", DRAFTING]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, start_new_session=True) as process:
        process.stdout.readline()
        with scratch_folder(tmp_path):
            assert len(list(tmp_path.rglob("draft"))) == 1
        os.killpg(process.pid, signal.SIGKILL)
    assert wait_until(lambda: not any(tmp_path.iterdir()), timeout_s=30)


def test_a_draft_from_before_a_power_cut_goes_with_the_next(tmp_path):
    with scratch_folder(tmp_path) as folder:
        (folder / "draft").touch()
        subprocess.run(["cp", "-r", folder, f"{folder}old"], check=True)
    with scratch_folder(tmp_path):
        pass
    assert not any(tmp_path.iterdir())


def test_a_forked_child_that_lives_on_holds_nothing_up(tmp_path):
    code = DRAFTING.replace(
        "time.sleep(300)", "import multiprocessing as m; pool = m.get_context('fork').Pool(1)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True, timeout=120)
    assert not any(tmp_path.iterdir())
