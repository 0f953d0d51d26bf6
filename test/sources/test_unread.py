import json
import shutil

import numpy as np
import pytest
from PIL import Image
from support.inputs import noise, objects_in, read_input, write_coco, write_files, write_kitti

from saliency_ros.models.learnt.weights import SHIPPED
from saliency_ros.pictures import read_picture, write_picture
from saliency_ros.sources import unread

PICTURE, LINE = noise(8, 12), "0 .5 .5 .5 .5"


def notes(path):
    return [note for note in read_input(path).info.notes if "read" in note]


def test_what_lies_beside_and_below_plain_pictures_is_named(tmp_path):
    others = [
        "b.HEIC",
        "c.gif",
        "d.avif",
        "clip.h264",
        "drive/more/a.mcap",
        "a.xml",
        "a.json",
        "two\nlines.xml",
    ]
    write_files(tmp_path, {"a.png": PICTURE, "night/a.png": PICTURE} | dict.fromkeys(others, "content"))
    assert notes(tmp_path) == [
        "Not read: 4 pictures (d.avif, c.gif, b.HEIC, ...).",
        "Not read: 1 clip (clip.h264).",
        "Not read: 1 bag (drive/more/a.mcap).",
        "Not read: 3 label files (a.json, a.xml, 'two\\nlines.xml').",
    ]
    assert notes(tmp_path / "a.png") == []


def test_other_splits_and_labels_without_a_picture_are_named(tmp_path):
    kitti = write_files(write_kitti(tmp_path / "kitti", 1), {"testing/image_2/0.png": PICTURE})
    assert notes(kitti) == ["Not read: 1 picture (testing/image_2/0.png)."]
    coco = write_files(write_coco(tmp_path / "coco"), {"val/unlisted.png": PICTURE})
    assert notes(coco) == ["Not read: 1 picture (val/unlisted.png)."]
    files = {"images/a.png": PICTURE} | {f"labels/{name}.txt": LINE for name in "abcdefghijklm"}
    assert notes(write_files(tmp_path / "yolo", files)) == [
        "Not read: 12 label files (labels/b.txt, labels/c.txt, labels/d.txt, ...)."
    ]


def test_our_own_output_and_the_usual_clutter_cause_no_note(tmp_path):
    root = write_files(
        tmp_path / "set",
        {
            "labels/a.txt": LINE,
            "train.txt": "images/a.png",
            "README.roboflow.txt": "1 2 3 4",
            "calib/a.txt": "P2: 1 0 0 0",
            ".cache/a.png": PICTURE,
            "out/run.json": json.dumps({}),
            "out/pictures/0.jpg": PICTURE,
            "saliency_results/first/a.mcap": "",
        },
    )
    (root / "images").symlink_to(write_files(tmp_path / "elsewhere", {"a.png": PICTURE}))
    (root / "again").symlink_to(root / "images")
    (root / "up").symlink_to(tmp_path)
    (root / "circle").symlink_to(root / "circle")
    shutil.copy(SHIPPED, root / "road.json")
    (root / "maps/sr").mkdir(parents=True)
    for name in ("a.png", "a.jpg"):
        write_picture(root / "maps/sr" / name, PICTURE)
        assert read_picture(root / "maps/sr" / name).shape == PICTURE.shape
        with Image.open(root / "maps/sr" / name) as written:
            written.verify()
    assert notes(root) == []


@pytest.mark.parametrize("limit", ["_MAX_UNREAD_ENTRIES", "_MAX_FOLDERS"])
def test_the_search_is_bounded_and_says_so(limit, tmp_path, monkeypatch):
    monkeypatch.setattr(unread, limit, 4)
    write_files(
        tmp_path, {"a.png": PICTURE, "b.gif": "", "c.gif": ""} | {f"0/{n}/a.gif": "" for n in range(9)}
    )
    count, warning = notes(tmp_path)
    assert count.startswith("Not read: at least")
    assert "too large" in warning


@pytest.mark.parametrize(
    "name", ["kitti_object", "kitti_raw", "bdd100k_yolo", "bdd100k_coco", "camvid", "kitti_tracking"]
)
def test_endings_in_capitals_make_no_difference(name, real_data, tmp_path):
    original = real_data / "data" / name
    for path in filter(lambda path: path.is_file(), original.rglob("*.*")):
        link = tmp_path / path.relative_to(original).with_suffix(path.suffix.upper())
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(path)
    for kind in ["kitti_tracking", "kitti_mots"] if name == "kitti_tracking" else ["auto"]:
        sources = [read_input(root, format=kind) for root in (original, tmp_path)]
        frames = [next(source.entries()).load() for source in sources]
        assert (frames[0].camera, frames[0].stamp_ns) == (frames[1].camera, frames[1].stamp_ns)
        assert not sources[0].info.labelled or objects_in(sources[0]) == objects_in(sources[1])


@pytest.mark.parametrize(
    ("files", "label"),
    [
        (("image_2/a.PNG", "instance/a.PNG"), 26 * 256 + 1),
        (("leftImg8bit/val/c/a_leftImg8bit.PNG", "gtFine/val/c/a_gtFine_instanceIds.PNG"), 26000),
        (("image_02/0000/000000.PNG", "instances/0000/000000.PNG"), 1001),
    ],
)
def test_label_images_may_end_in_capitals(files, label, tmp_path):
    write_files(tmp_path, dict(zip(files, (PICTURE, np.full((8, 12), label, np.uint16)), strict=True)))
    assert objects_in(read_input(tmp_path)) == [[("car", 96)]]
    assert notes(tmp_path) == []
