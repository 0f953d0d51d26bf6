import json
import subprocess
import sys
from contextlib import ExitStack

import pytest
from support.bags import KIT, camera, stamp, write_ros2
from support.commands import assert_same_rows, saliency, start_saliency, wait_until

from saliency_ros.frame import Box, Detection
from saliency_ros.messages.detections import encode_detections

distributed = pytest.importorskip("distributed", reason="needs the dask extra")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(with_plugins, tmp_path):  # noqa: ARG001
    with ExitStack() as stack:

        def start(program, *arguments):
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *LOOPBACK, *arguments]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        file = tmp_path / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(address) as client:
            client.wait_for_workers(2)
        yield address, workers


def test_two_workers_of_which_one_is_killed_give_the_rows_of_one_machine(cluster, small_kitti, tmp_path):
    address, workers = cluster
    for name in ("a", "b", "c"):
        boxes = [Detection("", "car", Box(20 + 9 * index, 60, 30, 20)) for index in range(13)]
        labels = [
            ("/boxes", stamp(i), encode_detections(KIT, KIT.header(stamp(i)), [box]))
            for i, box in enumerate(boxes)
        ]
        write_ros2(tmp_path / "bags" / name, camera(13) + labels)
    command = ["evaluate", tmp_path / "bags", "--models", "slow,change,sr", "--out"]
    with start_saliency(*command, tmp_path / "fleet", "--scheduler", address) as run:
        wait_until(lambda: (tmp_path / "fleet" / "progress.jsonl").exists() or run.poll() is not None)
        workers[0].kill()
        assert not (tmp_path / "fleet" / "report.html").exists()
        said = run.communicate(timeout=300)[1]
    assert run.returncode == 0, said
    saliency(*command, tmp_path / "local")
    assert_same_rows(tmp_path / "fleet", tmp_path / "local")

    for name, where in (("here", []), ("there", ["--scheduler", address])):
        saliency("evaluate", small_kitti, "--models", "sr", "--out", tmp_path / name, *where)
    assert_same_rows(tmp_path / "here", tmp_path / "there")
