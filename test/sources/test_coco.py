import json

import numpy as np
import pytest
from pycocotools import mask as coco_mask
from support.inputs import noise, objects_in, read_input, write_files

from saliency_ros.attention.objects import locate_objects
from saliency_ros.errors import FrameError, InputError, SettingError
from saliency_ros.sources.masks import decode_mask

BOX = {"bbox": [8, 20, 16, 10]}
MASK = {"segmentation": {"size": [64, 96], "counts": [532, *[16, 48] * 15, 16, 28 + 72 * 64]}, "iscrowd": 1}


def coco(root, *annotations, name="set.json", **fields):
    content = {
        "images": [{"id": 1, "file_name": "a.png", "width": 96, "height": 64}],
        "categories": [{"id": 1, "name": "car"}],
        "annotations": [{"image_id": 1, "category_id": 1, **own} for own in annotations],
    }
    return write_files(root, {"a.png": noise(64, 96), name: json.dumps(content | fields)})


def located(root):
    return locate_objects(*next(read_input(root).entries()).load_labels())


@pytest.mark.parametrize(
    ("annotation", "name", "pixels", "note"),
    [
        (MASK, "instances_default.json", [256], "CVAT"),
        (MASK | {"attributes": {"occluded": False}}, "instances_Train.json", [256], "CVAT"),
        (MASK, "instances_val2017.json", [], "Every annotation is a crowd"),
    ],
)
def test_cvats_masks_are_objects_and_cocos_crowds_are_not(annotation, name, pixels, note, tmp_path):
    objects = located(coco(tmp_path, annotation, name=name))
    assert objects.pixel_counts().tolist() == pixels
    assert np.count_nonzero(objects.paint()) == 256
    assert note in read_input(tmp_path).info.notes[0]


def test_cvat_turns_a_box_clockwise_about_its_centre_but_not_a_mask(tmp_path):
    bar = {"bbox": [28, 30, 40, 4], "segmentation": []}
    upright = located(coco(tmp_path, bar | {"attributes": {"rotation": 90.0}})).paint()
    assert upright[12:52, 46:50].all()
    assert np.count_nonzero(upright) == 160
    slanted = located(coco(tmp_path, bar | {"attributes": {"rotation": 45}})).paint()
    assert (bool(slanted[42, 58]), bool(slanted[22, 58])) == (True, False)
    ellipse = MASK | {"attributes": {"rotation": 45, "occluded": False}}
    assert located(coco(tmp_path, ellipse)).paint()[20:36, 8:24].all()


@pytest.mark.parametrize(
    ("marks", "expected"), [((True, False), ["occluded", "visible"]), ((False, False), [None, None])]
)
def test_occlusion_counts_where_somebody_marked_it(marks, expected, tmp_path):
    objects = located(coco(tmp_path, *(BOX | {"attributes": {"occluded": mark}} for mark in marks)))
    assert [detection.occlusion for detection in objects.detections] == expected


@pytest.mark.parametrize(
    "fields",
    [
        *({"segmentation": empty} for empty in (None, [], [[]], {}, [[1, 2, 3, 4]], [[1, 1, 5, 1, 9, 1]])),
        {"segmentation": {"size": [0, 0], "counts": []}},
        {"segmentation": [8, 20, 24, 20, 24, 30, 8, 30]},
        {"segmentation": {"size": ["64", "96"], "counts": ["532", *[10, 54] * 15, 10, 4642]}},
        {"bbox": [24, 30, -16, -10]},
        {"keypoints": [9, 21, 2], "ignore": 0, "iscrowd": "0", "bbox_mode": 1, "score": 0},
    ],
)
def test_other_ways_to_write_one_box(fields, tmp_path):
    objects = located(coco(tmp_path, BOX | fields))
    assert objects.pixel_counts().tolist() == [160]
    assert objects.paint()[20:30, 8:24].all()


def test_a_region_to_ignore_is_no_target_unless_it_is_a_crowd(tmp_path):
    assert not located(coco(tmp_path, BOX | {"ignore": 1})).paint().any()
    assert located(coco(tmp_path, BOX | {"ignore": 1, "iscrowd": 1})).grouped_classes == {"car"}


def test_what_is_no_object_is_counted_and_left_out(tmp_path):
    points = {"keypoints": [9, 21, 2]}
    source = read_input(coco(tmp_path, BOX, points, BOX | {"image_id": 2}))
    assert objects_in(source) == [[("car", 160)]]
    assert source.info.notes == [
        "Not read: 1 annotation in set.json of pictures that it does not list.",
        "Not read: 1 annotation in set.json with only keypoints.",
    ]
    studio = read_input(coco(tmp_path, BOX, BOX | points, info={"contributor": "Label Studio"}))
    assert objects_in(studio) == [[("car", 160)]]


def test_roboflows_heading_is_no_class(tmp_path):
    categories = [
        {"id": 0, "name": "traffic", "supercategory": "none"},
        *({"id": n, "name": name, "supercategory": "traffic"} for n, name in ((1, "car"), (2, "bus"))),
    ]
    assert read_input(coco(tmp_path, BOX, categories=categories)).classes == ["car", "bus"]
    with pytest.raises(SettingError, match="unknown class 'traffic'"):
        read_input(tmp_path, classes="traffic")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"bbox": [8, 20, 16, 10, 30]}, "bbox of left, top"),
        ({"bbox": [float("nan"), 20, 16, 10]}, "'nan' is not a number"),
        ({"bbox_mode": 0}, "bbox_mode 0"),
        ({"rotation": 30}, "`rotation`"),
        ({"category_id": 0}, "category 0 is not among"),
        ({"segmentation": [[1, 1], [9, 1], [9, 9]]}, "list of points"),
        ({"segmentation": [[1, 1, 9, 1, 9, 9, 1]]}, "odd number"),
        ({"segmentation": {"size": [64, 96], "counts": [100, 50]}}, "run lengths cover 150 pixels"),
        ({"segmentation": {"size": [64, 96], "counts": [6145, -1]}}, "run lengths"),
        ({"segmentation": {"size": [64, 96], "counts": [6144.5]}}, "run lengths"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(fields, cause, tmp_path):
    with pytest.raises(FrameError, match=cause):
        located(coco(tmp_path, BOX | fields))


def test_files_that_cannot_be_honoured_are_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="panoptic"):
        read_input(coco(tmp_path, {"segments_info": []}))
    with pytest.raises(InputError, match="one id to several"):
        read_input(coco(tmp_path, images=[{"id": 1, "file_name": name} for name in ("a.png", "b.png")]))


@pytest.mark.parametrize("seed", range(20))
def test_run_lengths_match_pycocotools_and_must_be_whole(seed):
    rng = np.random.default_rng(seed)
    shape = tuple(rng.integers(1, 90, 2).tolist())
    mask = rng.random(shape) < [0, 0.01, 0.5, 0.99, 1][seed % 5]
    mask[:, : seed // 5 * 4] = mask[:, shape[1] - seed // 10 * 3 :] = False
    counts = coco_mask.encode(np.asfortranarray(mask, np.uint8))["counts"].decode()
    patch, painted = decode_mask({"size": shape, "counts": counts}, shape), np.zeros_like(mask)
    painted[patch.top :, patch.left :][: patch.pixels.shape[0], : patch.pixels.shape[1]] = patch.pixels
    assert np.array_equal(painted, mask)
    for damaged in filter(None, [counts[:-1], counts[: len(counts) // 2], counts + "d0", "é" + counts]):
        with pytest.raises(FrameError, match="run lengths"):
            decode_mask({"size": shape, "counts": damaged}, shape)


def test_a_cut_off_line_of_mots_costs_its_frame(tmp_path):
    files = {"image_02/0000/000000.png": noise(4, 4), "instances_txt/0000.txt": "0 1001 1 4 4 52"}
    with pytest.raises(FrameError, match=r"0000\.txt: .*cover 7 pixels, but 4x4 are 16"):
        objects_in(read_input(write_files(tmp_path, files)))


def test_a_class_that_mots_lacks_is_counted(tmp_path):
    files = {"image_02/0000/000000.png": noise(4, 4), "instances_txt/0000.txt": "0 3001 3 4 4 529"}
    source = read_input(write_files(tmp_path, files))
    assert objects_in(source) == [[]]
    assert "neither car nor pedestrian (1)" in source.info.notes[0]
