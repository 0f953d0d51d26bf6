import json
import shutil
import time
from collections import Counter

import cv2
import numpy as np
import pytest
from PIL import Image
from pycocotools import mask as coco_mask
from support.inputs import noise, small_frame, write_coco, write_picture, write_video

from saliency_ros.attention.objects import locate_objects
from saliency_ros.camera import Camera
from saliency_ros.errors import FrameError, InputError, SettingError
from saliency_ros.sources.formats.kitti_text import parse_object
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.recognise import open_source

SAVED_BY_PEOPLE = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "no final newline": str.rstrip,
}


def read(path, **options):
    return open_source(str(path), InputOptions(**options))


def objects_of(source):
    return [locate_objects(*entry.load_labels()) for entry in source.entries()]


def classes_in(source):
    return Counter(detection.class_name for objects in objects_of(source) for detection in objects.detections)


def described(source):
    frames = [entry.load() for entry in source.select(range(min(source.info.frame_count, 3)))]
    labels = [[(d.id, d.class_name, d.box, d.distance_m) for d in frame.labels or ()] for frame in frames]
    return labels, [(frame.stamp_ns, frame.camera) for frame in frames]


@pytest.fixture
def data(real_data):
    return real_data / "data"


def test_kitti_object_has_distance_and_occlusion_and_no_dont_care(data):
    source = read(data / "kitti_object")
    assert classes_in(source) == {"Pedestrian": 1, "Truck": 1, "Car": 2, "Cyclist": 1, "Misc": 1}
    truck, _, cyclist = objects_of(source)[1].detections
    assert (round(truck.distance_m, 1), truck.occlusion, cyclist.occlusion) == (69.4, "visible", None)
    assert next(source.entries()).load().camera == Camera(707.0493, 707.0493, 604.0814, 180.5066)


def test_kitti_tracking_and_mots_share_a_folder_so_the_choice_is_offered(data):
    root = data / "kitti_tracking"
    with pytest.raises(InputError, match=r"--format kitti_tracking` or `.* --format kitti_mots`"):
        read(root)
    lines = [line.split() for line in (root / "training/label_02/0000.txt").read_text().splitlines()]
    expected = Counter(line[2] for line in lines if int(line[0]) < 40 and line[2] != "DontCare")
    assert classes_in(read(root, format="kitti_tracking")) == expected

    lines = [line.split() for line in (root / "instances_txt/0000.txt").read_text().splitlines()]
    areas = [
        coco_mask.area({"size": [375, 1242], "counts": line[5]})
        for line in lines
        if int(line[0]) < 40 and line[2] != "10"
    ]
    masks = objects_of(read(root, format="kitti_mots"))
    assert sorted(np.concatenate([objects.pixel_counts() for objects in masks])) == sorted(areas)


def test_bdd100k_and_camvid(data):
    lines = [
        line for path in (data / "bdd100k_yolo/labels").iterdir() for line in path.read_text().splitlines()
    ]
    assert classes_in(read(data / "bdd100k_yolo")).total() == len(lines)
    assert "traffic sign" not in classes_in(read(data / "bdd100k_yolo", classes="road_users"))
    assert set(classes_in(read(data / "bdd100k_yolo", classes="Traffic_Sign, bus"))) == {
        "traffic sign",
        "bus",
    }
    assert classes_in(read(data / "bdd100k_coco")) == {"car": 4}
    assert set(classes_in(read(data / "camvid"))) == {"Bicyclist", "Car", "Child", "Pedestrian", "Truck_Bus"}
    assert set(classes_in(read(data / "camvid", classes="SignSymbol"))) == {"SignSymbol"}
    with pytest.raises(SettingError, match="unknown class 'sign'; valid classes: Animal"):
        read(data / "camvid", classes="sign")


@pytest.mark.parametrize("change", SAVED_BY_PEOPLE)
@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((name, "auto") for name in ("kitti_object", "kitti_raw", "bdd100k_yolo", "bdd100k_coco", "camvid")),
        *(("kitti_tracking", kind) for kind in ("kitti_tracking", "kitti_mots")),
    ],
)
def test_text_files_as_people_save_them_read_like_clean_ones(name, kind, change, data, tmp_path):
    copy = shutil.copytree(data / name, tmp_path / name, copy_function=lambda _old, _new: None)
    for path in (data / name).rglob("*.*"):
        target = copy / path.relative_to(data / name)
        target.parent.chmod(0o755)
        if path.suffix in (".txt", ".json"):
            target.write_bytes(SAVED_BY_PEOPLE[change](path.read_text()).encode())
        else:
            target.symlink_to(path)
    assert described(read(copy, format=kind)) == described(read(data / name, format=kind))


@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo"])
def test_raw_times_keep_their_line_and_their_nanoseconds(zone, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", zone)
    time.tzset()
    stream = tmp_path / "drive_sync" / "image_02"
    for number in (0, 2):
        write_picture(stream / "data" / f"{number:010d}.png", noise(9, 9))
    (stream / "timestamps.txt").write_text("2011-09-26 13:02:44.1\n\n2011-09-26 13:02:44.330000001")
    source = read(tmp_path)
    monkeypatch.undo()
    time.tzset()
    assert [entry.load().stamp_ns for entry in source.entries()] == [1317042164100000000, 1317042164330000001]
    assert "gap" in source.info.notes[0]

    write_picture(stream / "data" / "0000000001.png", noise(9, 9))
    with pytest.raises(FrameError, match="has no time"):
        next(read(tmp_path).select([1])).load()


def test_tracking_calibration_and_mots_label_images(tmp_path):
    write_picture(tmp_path / "training/image_02/0003/000007.png", noise(1, 4))
    write_picture(tmp_path / "instances/0003/000007.png", np.array([[1001, 10000, 2004, 0]], np.uint16))
    (tmp_path / "training/calib").mkdir()
    (tmp_path / "training/calib/0003.txt").write_text(
        "P2: 7 0 6 0 0 8 2 0 0 0 1 0\nR_rect 1 0 0 0 1 0 0 0 1\n"
    )
    assert classes_in(read(tmp_path)) == {"car": 1, "pedestrian": 1}
    assert next(read(tmp_path).entries()).load().camera == Camera(7, 8, 6, 2)


def test_cityscapes_counts_no_crowd(tmp_path):
    for split in ("val", "test"):
        write_picture(tmp_path / f"leftImg8bit/{split}/ulm/ulm_1_leftImg8bit.png", noise(1, 4))
        labels = np.array([[26, 26000, 26001, 20]], np.uint16)
        write_picture(tmp_path / f"gtFine/{split}/ulm/ulm_1_gtFine_instanceIds.png", labels)
    for path in (tmp_path, tmp_path / "leftImg8bit" / "val"):
        (objects,) = objects_of(read(path))
        assert objects.paint().tolist() == [[1, 2, 3, 0]]
    assert objects_of(read(tmp_path, classes="traffic sign"))[0].paint().tolist() == [[0, 0, 0, 1]]


def test_coco_boxes_polygons_and_run_lengths_may_overlap_and_a_crowd_is_no_object(tmp_path):
    (objects, _) = objects_of(read(write_coco(tmp_path)))
    assert [detection.id for detection in objects.detections] == ["1", "2", "3", "4"]
    assert objects.pixel_counts().tolist() == [200, 1600, 1600, 250]
    assert objects.grouped_classes == {"car"}


@pytest.mark.parametrize(
    ("segmentation", "cause"),
    [
        ({"size": [9, 9], "counts": [81]}, "a mask is 9x9"),
        ({"size": [125, 414], "counts": [5, 10**7]}, "malformed"),
        ([[0, 0, 1e12, 0, 5, 5]], "far outside"),
        ([["a"]], "malformed"),
    ],
)
def test_a_bad_mask_costs_its_frame(segmentation, cause, tmp_path):
    path = write_coco(tmp_path) / "annotations" / "instances_val.json"
    content = json.loads(path.read_text())
    content["annotations"][0]["segmentation"] = segmentation
    path.write_text(json.dumps(content))
    bad, good = read(path).entries()
    with pytest.raises(FrameError, match=cause):
        bad.load()
    assert good.load().labels == ()


def test_yolo_with_splits_outlines_and_bad_lines(tmp_path):
    (tmp_path / "data.yaml").write_text("names:\n  0: no\n  1: traffic light\n")
    (tmp_path / "labels" / "val").mkdir(parents=True)
    lines = [
        "1 .5 .5 .2 .2 0.9\n0 0 0 .5 0 .5 .5 0 .5",
        None,
        "\n0 10 10 5 5",
        "2 .5 .5 .1 .1",
        "0 0,5 .5 .1 .1",
    ]
    for number, text in enumerate(lines):
        write_picture(tmp_path / "images" / "val" / f"{number}.JPG", noise(20, 40))
        if text:
            (tmp_path / "labels" / "val" / f"{number}.txt").write_text(text)
    good, empty, *bad = read(tmp_path).entries()
    objects = locate_objects(*good.load_labels())
    assert [d.class_name for d in objects.detections] == ["traffic light", "no"]
    assert objects.pixel_counts().tolist() == [32, 200]
    assert empty.load().labels == ()
    for entry, cause in zip(
        bad, ["line 2: .*not pixels", "class 2 is not among", "'0,5' is not a number"], strict=True
    ):
        with pytest.raises(FrameError, match=cause):
            entry.load()


def test_pictures_of_any_type_case_and_depth_in_natural_order(tmp_path):
    rgb = noise(12, 16)
    write_picture(tmp_path / "f10.PNG", rgb.astype(np.uint16) * 257)
    write_picture(tmp_path / "f2.tif", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGRA))
    write_picture(tmp_path / "f2.bmp", rgb)
    write_picture(tmp_path / "grey.pgm", rgb[..., 0])
    upright = Image.Exif()
    upright[274] = 6
    Image.fromarray(rgb).save(tmp_path / "phone.jpeg", exif=upright)
    (tmp_path / "._f2.png").write_text("metadata of macOS")
    (tmp_path / "notes.txt").write_text("no picture")
    frames = {entry.name: entry.load() for entry in read(tmp_path).entries()}
    assert list(frames) == ["f2.bmp", "f2.tif", "f10", "grey", "phone"]
    assert all(np.array_equal(frames[name].rgb, rgb) for name in ("f2.bmp", "f2.tif", "f10"))
    assert np.array_equal(frames["grey"].rgb, rgb[..., [0, 0, 0]])
    assert frames["phone"].rgb.shape[:2] == next(read(tmp_path).select([4])).load_labels()[1] == (16, 12)


def test_an_oversized_picture_is_refused_from_its_header(tmp_path):
    for name, side in (("a.pgm", 9000), ("b.pgm", 100_000)):
        (tmp_path / name).write_bytes(f"P5 {side} {side} 255 ".encode())
    for entry in read(tmp_path).entries():
        with pytest.raises(FrameError, match="limit"):
            entry.load()


@pytest.mark.parametrize("suffix", [".avi", ".MP4"])
def test_a_video_has_its_own_times(suffix, tmp_path):
    source = read(write_video(tmp_path / f"drive{suffix}", 10))
    assert (source.info.frame_count, source.info.partial) == (10, False)
    frames = [entry.load() for entry in source.select([0, 3, 9])]
    assert [frame.stamp_ns - frames[0].stamp_ns for frame in frames] == [0, 150_000_000, 450_000_000]
    assert np.abs(frames[1].rgb.astype(int) - small_frame(3)[0][:124]).mean() < 8


def test_a_cut_off_video_is_partial(tmp_path):
    path = write_video(tmp_path / "drive.avi", 10)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert read(path).info.partial
    assert 3 <= read(path).info.frame_count < 10


@pytest.mark.parametrize("unknown", ["-1000", "-1", "0"])
def test_an_exporters_filler_is_no_distance(unknown):
    words = f"car 0 0 -1 20 10 60 30 -1 -1 -1 {unknown} {unknown} {unknown} -1".split()
    assert parse_object(words, "0").distance_m is None
