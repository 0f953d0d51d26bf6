"""No command harms what it reads, whatever --overwrite says."""

import shutil
from pathlib import Path

import pytest
from support.bags import camera, write_ros2
from support.commands import refusal
from support.inputs import small_frame, write_coco, write_picture, write_video

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("inputs")
    write_ros2(root / "drive", camera(2))
    write_coco(root / "coco")
    write_video(root / "clip.mp4", 2)
    write_picture(root / "maps" / "sr" / "0.png", small_frame(0)[0])
    shutil.copytree(STORED / "results_1", root / "results")
    shutil.copy(STORED / "weights_2.json", root / "results" / "found.csv")
    for link, target in {
        "link.db3": "drive/drive.db3",
        "link.mp4": "clip.mp4",
        "linked/0.png": "maps/sr/0.png",
    }.items():
        (root / link).parent.mkdir(exist_ok=True)
        (root / link).symlink_to(root / target)
    return root


@pytest.mark.parametrize(
    "command",
    [
        "convert drive drive/drive.db3",
        "convert drive link.db3",
        "convert link.db3 drive",
        "convert drive drive/copy.mcap",
        "fit coco --out coco/annotations/instances_val.json",
        "render linked --models sr --out maps",
        "render clip.mp4 --models sr --out link.mp4",
        "render coco --models none --maps sr=linked --out maps",
        "evaluate results/report_pictures --models sr --out results",
        "evaluate coco --models road --set road.weights=results/found.csv --out results",
        "report results results --out results/frames.csv",
    ],
)
def test_an_input_is_never_replaced(folder, command):
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    line = refusal(*command.split(), "--overwrite", cwd=folder)
    assert "the input" in line or "part of the bag" in line
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before
