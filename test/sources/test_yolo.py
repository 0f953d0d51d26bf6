import json

import numpy as np
import pytest
from support.commands import saliency
from support.inputs import noise, objects_in, read_input, write_files

from saliency_ros.errors import FrameError, InputError, SettingError

PICTURE = noise(64, 96)
BOX, OUTLINE = "0 .5 .5 .25 .5", "0 .25 .25 .5 .25 .5 .5 .375 .5 .25 .5"  # 768 and 384 pixels
POINTS = ".45 .4 .55 .6"


def yolo(root, *labels, beside=None):
    for number, text in enumerate(labels):
        write_files(root, {f"images/{number}.png": PICTURE, f"labels/{number}.txt": text})
    return write_files(root, beside or {})


def pixels(path, **options):
    return [[count for _, count in frame] for frame in objects_in(read_input(path, **options))]


@pytest.mark.parametrize(
    ("line", "kpt_shape", "area"),
    [
        (BOX, None, 768),
        (OUTLINE, None, 384),
        ("0 .25 .25 .5 .25 .5 .5 .25 .5", None, 384),
        (f"{BOX} {POINTS}", "[2, 2]", 768),
        (f"{BOX} .45 .4 2 .55 .6 1", "[2, 3]", 768),
        (f"{BOX} .45 .4 .98 .55 .6 .1", "[2, 3]", 768),
        (f"{BOX} .45 .4 2", "[1, 3]", 768),
    ],
)
@pytest.mark.parametrize(
    ("endings", "kept"),
    [
        (("", ""), 2),
        ((".9", ".1"), 1),
        (("1", "0"), 2),
        (("7", ""), 2),
        ((".9 1", ".1 2"), 1),
        ((".1", ".9 12"), 1),
    ],
)
def test_every_shape_with_every_ending(line, kpt_shape, area, endings, kept, tmp_path):
    config = "names: [car]\n" + f"kpt_shape: {kpt_shape}" * bool(kpt_shape)
    split = yolo(tmp_path / "valid", "\n".join(f"{line} {ending}" for ending in endings))
    write_files(tmp_path, {"data.yaml": "val: ../valid/images\n" + config})
    assert pixels(split) == [[area] * kept]
    assert pixels(split, min_score=0) == [[area] * 2]
    assert any("--min-score" in note for note in read_input(split).info.notes) == (kept == 1)


def test_scores_are_judged_over_the_whole_set(tmp_path):
    assert pixels(yolo(tmp_path / "none", f"{BOX} 0.0", f"{BOX} 0")) == [[768], [768]]
    scored = yolo(tmp_path / "some", f"{BOX} 0", f"{BOX} .25\n{BOX} 1\n{BOX}")
    assert pixels(scored) == [[], [768] * 3]
    assert pixels(scored, min_score=0.5) == [[], [768] * 2]


def test_a_first_track_or_a_corner_on_the_edge_is_told_by_other_lines_or_else_asked(tmp_path):
    line = f"{BOX} .9 1"
    assert pixels(yolo(tmp_path / "tracks", line, f"{BOX} .9 2")) == [[768], [768]]
    (triangle,), _ = pixels(yolo(tmp_path / "outlines", line, OUTLINE))
    assert triangle == pytest.approx(24 * 32 / 2, abs=16)
    alone = yolo(tmp_path / "alone", line)
    with pytest.raises(InputError, match=r"`--yolo-columns outline` or `--yolo-columns tracked`"):
        read_input(alone)
    assert pixels(alone, yolo_columns="tracked") == [[768]]
    assert pixels(alone, yolo_columns="outline") == [[triangle]]
    with pytest.raises(SettingError, match="17x3"):
        read_input(alone, yolo_columns="pose")


def test_keypoints_are_told_by_label_studios_notes_or_by_their_visibility(tmp_path):
    notes = json.dumps({"categories": [{"id": 4, "name": "person", "keypoints": ["head", "foot"]}]})
    beside = {"notes.json": notes, "classes.txt": "person"}
    exported = yolo(tmp_path / "notes", "4 .5 .5 .25 .5 0.0 0.0 0 0.0 0.0 0", beside=beside)
    assert objects_in(read_input(exported)) == [[("person", 768)]]
    assert read_input(exported).info.notes == []
    assert pixels(yolo(tmp_path / "bare", f"{BOX} .45 .4 2 0 0 0")) == [[768]]


@pytest.mark.parametrize("seed", range(12))
def test_undeclared_keypoints_are_never_taken_for_outlines(seed, tmp_path):
    rng = np.random.default_rng(seed)
    count, size = [1, 4, 5, 17][seed % 4], 2 + seed % 3 % 2
    points = rng.uniform([0.38, 0.26, 0][:size], [0.62, 0.74, 1][:size], (5, count, size)).reshape(5, -1)
    root = yolo(tmp_path, "\n".join(f"{BOX} {' '.join(map(str, row))}{' .9' * (seed > 5)}" for row in points))
    with pytest.raises(InputError, match=f"--yolo-columns {count}x{size}"):
        read_input(root)
    assert pixels(root, yolo_columns=f"{count}x{size}") == [[768] * 5]


@pytest.mark.parametrize("corners", [4, 5, 8, 13, 40])
def test_equally_long_outlines_in_the_middle_need_no_flag(corners, tmp_path):
    rng, angles = np.random.default_rng(corners), np.linspace(0, 2 * np.pi, corners, endpoint=False)
    radii = rng.uniform(0.1, 0.15, (5, corners if corners > 6 else 1, 1))
    outlines = 0.5 + radii * np.column_stack([np.cos(angles), np.sin(angles)])
    root = yolo(tmp_path, "\n".join("0 " + " ".join(map(str, outline.ravel())) for outline in outlines))
    x, y = (outlines * [96, 64]).transpose(2, 0, 1)
    areas = np.abs((x * np.roll(y, 1, 1) - y * np.roll(x, 1, 1)).sum(axis=1)) / 2
    assert pixels(root)[0] == pytest.approx(areas, rel=0.12)


def test_columns_of_no_known_meaning_are_refused(tmp_path):
    with pytest.raises(InputError, match="four corners"):
        read_input(yolo(tmp_path / "angles", f"{BOX} .3", f"{BOX} 1.2\n{BOX} -.4"))
    beside = {"data.yaml": "names: [car]\nkpt_shape: [17, 3]"}
    with pytest.raises(FrameError, match=r"line 1: .*kpt_shape\) has 56 columns, not 11"):
        pixels(yolo(tmp_path / "pose", OUTLINE, beside=beside))
    with pytest.raises(InputError, match="kpt_shape must be"):
        read_input(yolo(tmp_path / "shape", BOX, beside={"data.yaml": "kpt_shape: 17"}))


@pytest.mark.parametrize(
    ("split", "files", "name"),
    [
        ("data/train", {"data.yaml": "path: data\ntrain: train/images\nnames: {0: car}"}, "car"),
        ("a/b/c/d/val", {"set.YML": "path: C:\\sets\\d\nval: val\\images\nnames: [car]"}, "car"),
        ("sets/cars", {"cars.yaml": "path: /x/cars\ntrain: images/train\nnames: [car]"}, "car"),
        ("data/train", {"classes.TXT": "car", "broken.yaml": "names: ["}, "car"),
        ("train", {"train/_darknet.labels": "car", "classes.txt": "bus"}, "car"),
        (
            "val",
            {"a.yaml": "val: other/images\nnames: [bus]", "b.yaml": "val: val/images\nnames: [car]"},
            "car",
        ),
        ("data/train", {"other.yaml": "train: other/images\nnames: [bus]\nkpt_shape: [2, 2]"}, "0"),
        ("data/train", {"team.yaml": "names: {left: Ann}", "data.yaml": "names: [car]"}, "car"),
        ("data/train", {"data/classes.txt": "car", "classes.txt": b"\xff"}, "car"),
        ("a/b/c/train", {"classes.txt": "bus"}, "0"),
    ],
)
def test_class_names_are_found_further_up_but_not_those_of_another_set(split, files, name, tmp_path):
    yolo(write_files(tmp_path, files) / split, BOX)
    assert objects_in(read_input(tmp_path / split)) == [[(name, 768)]]


def test_a_source_lists_every_file_that_it_reads(tmp_path):
    root = yolo(tmp_path, f"{BOX} .9", beside={"classes.txt": "car", "data.yaml": "kpt_shape: [2, 2]"})
    assert set(read_input(root, classes="car").files) == set(root.rglob("*.*"))


def test_a_neighbouring_sets_description_changes_no_shape_and_no_name(tmp_path):
    foreign = "train: images/train\nnames: [cat]\nkpt_shape: [3, 2]"
    write_files(tmp_path, {"pose.yaml": foreign, "a/b/pose.yaml": foreign, "a/b/mine/classes.txt": "car"})
    assert objects_in(read_input(yolo(tmp_path / "a/b/mine", BOX))) == [[("car", 768)]]
    assert objects_in(read_input(yolo(tmp_path / "c/d/mine", BOX))) == [[("0", 768)]]


def test_rendered_maps_and_masks_are_no_frames_and_labels_next_door_are_named(tmp_path):
    root = yolo(tmp_path, BOX)
    saliency("render", root, "--models", "gaussian", "--out", root / "images")
    assert read_input(root).info.frame_count == 1
    (picture,) = (root / "images").glob("*.*")
    picture.with_stem(f"{picture.stem}_mask").write_bytes(picture.read_bytes())
    info = read_input(root / "images").info
    assert info.frame_count == 1
    assert [note.partition(";")[0].partition(" (")[0] for note in info.notes] == [
        "Its labels are not read",
        "Not read: 1 picture",
    ]
