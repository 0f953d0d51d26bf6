"""Measure `focus` on one thread: its own cost, and a detector's AP and time beside the alternatives.

`cost` needs OpenCV's contrib build for the yardstick. `accuracy` needs onnx, onnxruntime and supervision,
and a detector in YOLOX's layout, whose input it makes symbolic.
"""

import argparse
import contextlib
import io
import math
import os
import tempfile
import time
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import cv2
import numpy as np
from models import YARDSTICK, read_frames, time_ms
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from saliency_ros import create_focus, create_model, open_source
from saliency_ros.cli.process import prepare_process
from saliency_ros.detectors import Found, load_detector
from saliency_ros.focus.planning import plan_tiles
from saliency_ros.focus.tiles import PADDING, Tiles, letterbox, paint
from saliency_ros.focus.view import View
from saliency_ros.labels import PEOPLE, VEHICLES, category_of

CAMERAS = [(640, 480), (1280, 720), (1920, 1080), (2048, 1024), (3840, 2160)]
KITTI_SIZE = (1242, 375)  # at which Y is defined
CATEGORIES = {VEHICLES: 1, PEOPLE: 2}
STRIDE = 32
BOXES = 100


def cost(pictures, side):
    """Planning, painting and the way back, for a prior that is already there."""
    road, shape, rng = create_model("road"), (side, side), np.random.default_rng(0)
    corners = rng.uniform(0, side - 40, (BOXES, 2))
    found = np.hstack([corners, corners + rng.uniform(8, 40, (BOXES, 2))]), rng.random(BOXES), [0] * BOXES
    yardstick = cv2.saliency.StaticSaliencySpectralResidual.create().computeSaliency
    print(f"{'camera':<12}{'Y ms':>7}{'prior ms':>10}{'the rest ms':>13}{'the rest Y':>12}")
    for size in CAMERAS:
        frames = read_frames(pictures, 25, size)
        maps = {id(rgb): road(rgb) for rgb in frames}

        def rest(rgb, maps=maps):
            tiles = plan_tiles(maps[id(rgb)], shape)
            View(paint(rgb, tiles, shape), tiles).restore(*found)

        ms = time_ms({"prior": road, "rest": rest}, frames)
        ms |= time_ms({YARDSTICK: yardstick}, read_frames(pictures, 25, KITTI_SIZE))
        name, y_ms = "x".join(map(str, size)), ms[YARDSTICK]
        print(f"{name:<12}{y_ms:7.2f}{ms['prior']:10.1f}{ms['rest']:13.2f}{ms['rest'] / y_ms:12.1f}")


def with_free_shape(path, folder):
    import onnx

    model = onnx.load(path)
    for axis, name in zip(
        model.graph.input[0].type.tensor_type.shape.dim[2:], ("height", "width"), strict=True
    ):
        axis.dim_param = name
    model.graph.output[0].type.tensor_type.shape.dim[1].dim_param = "cells"
    del model.graph.value_info[:]
    onnx.save(model, folder / path.name)
    return folder / path.name


def through(detector, viewer):
    def run(rgb):
        view = viewer(rgb)
        return detector.sift(Found(*view.restore(*detector(view.image))))

    return run


def plain(detector):
    def viewer(rgb):
        tiles = letterbox(rgb.shape[:2], detector.shape)
        return View(paint(rgb, tiles, detector.shape), tiles)

    return through(detector, viewer)


def sliced(detector):
    """supervision's slicer at the frame's own scale, and the letterbox for large objects, as SAHI adds it."""
    import supervision

    height, width = detector.shape

    def detect(part):
        margins = 0, height - part.shape[0], 0, width - part.shape[1]
        boxes, scores, classes = detector(
            cv2.copyMakeBorder(part, *margins, cv2.BORDER_CONSTANT, value=[PADDING] * 3)
        )
        return supervision.Detections(
            np.clip(boxes, 0, part.shape[1::-1] * 2), confidence=scores, class_id=classes
        )

    slicer = supervision.InferenceSlicer(
        detect, slice_wh=(width, height), overlap_wh=(width // 5, height // 5), overlap_filter="none"
    )
    overview = plain(detector)

    def run(rgb):
        boxes, scores, classes = overview(rgb)
        whole = supervision.Detections(boxes, confidence=scores, class_id=classes)
        found = supervision.Detections.merge([slicer(rgb), whole])
        found = found.with_nms(0.5)
        return (
            detector.sift(Found(found.xyxy, found.confidence, found.class_id))
            if len(found)
            else overview(rgb)
        )

    return run


def sliced_and_merged(detector):
    """The letterbox and as many slices, merged by `focus` as if they were tiles of one tall picture."""
    side = detector.shape[0]

    def starts(length):
        return (
            np.linspace(0, length - side, math.ceil((length - side) / (0.8 * side)) + 1).round().astype(int)
        )

    def run(rgb):
        overview = letterbox(rgb.shape[:2], detector.shape)
        windows = [[x, y, x + side, y + side] for y in starts(rgb.shape[0]) for x in starts(rgb.shape[1])]
        offsets = np.outer(np.arange(len(windows) + 1), [0, 2 * side, 0, 2 * side])
        places = np.vstack([overview.places, [[0, 0, side, side]] * len(windows)]) + offsets
        pictures = [paint(rgb, overview, detector.shape), *(rgb[y0:y1, x0:x1] for x0, y0, x1, y1 in windows)]
        found = [
            (boxes + offset, *rest)
            for (boxes, *rest), offset in zip(map(detector, pictures), offsets, strict=True)
        ]
        tall = np.empty((places[-1, 3], side, 3), np.uint8)
        view = View(tall, Tiles(np.vstack([overview.windows, windows]), places))
        return detector.sift(Found(*view.restore(*map(np.concatenate, zip(*found, strict=True)))))

    return run


def annotations(index, boxes, names, scores):
    return [
        {"image_id": index, "category_id": CATEGORIES[category_of(name)], "bbox": [x0, y0, x1 - x0, y1 - y0]}
        | {"area": (x1 - x0) * (y1 - y0), "score": score, "iscrowd": 0}
        for (x0, y0, x1, y1), name, score in zip(boxes.tolist(), names, scores, strict=True)
        if category_of(name) in CATEGORIES
    ]


def average_precision(truth, found, frames):
    """Return pycocotools' AP at 0.5: the mean of both categories, and that of large vehicles."""
    with contextlib.redirect_stdout(io.StringIO()):
        labels = COCO()
        labels.dataset = {
            "info": {},
            "images": [{"id": index} for index in range(frames)],
            "categories": [{"id": number} for number in CATEGORIES.values()],
            "annotations": [row | {"id": number} for number, row in enumerate(truth, start=1)],
        }
        labels.createIndex()
        scoring = COCOeval(labels, labels.loadRes(found), "bbox")
        scoring.params.iouThrs = np.array([0.5])
        scoring.evaluate()
        scoring.accumulate()
    precision = 100 * scoring.eval["precision"][0, :, :, :, -1].mean(axis=0)
    return precision[:, 0].mean(), precision[0, 3]


def accuracy(data, path, side):
    frames = open_source(data)
    height, width = frames[0].rgb.shape[:2]
    with tempfile.TemporaryDirectory() as scratch:
        free = with_free_shape(path, Path(scratch))
        square, larger = (load_detector(free, (own, own)) for own in (side, 640))
        contenders = {
            f"letterbox {side}": plain(square),
            f"focus {side}": through(square, create_focus(side)),
            "supervision's slices": sliced(square),
            "slices, merged as here": sliced_and_merged(square),
            "letterbox 640": plain(larger),
            "focus 640": through(larger, create_focus(640)),
        }
        # The frame's own shape: with the square's pixels, with about the time of `focus`, and unshrunk.
        for scale in (*(side * math.sqrt(times / (height * width)) for times in (1, 1.5, 1.8)), 1):
            size = [math.ceil(own * scale / STRIDE - 0.3) * STRIDE for own in (width, height)]
            contenders[f"free shape {size[0]}x{size[1]}"] = plain(load_detector(free, size))
    truth, found, seconds = [], {name: [] for name in contenders}, {name: [] for name in contenders}
    for frame in map(frames.__getitem__, range(len(frames))):  # and not ahead, on other threads
        truth += annotations(frame.index, frame.boxes, frame.classes, [1] * len(frame.classes))
        for name, contender in contenders.items():
            start = time.perf_counter()
            boxes, scores, classes = contender(frame.rgb)
            seconds[name].append(time.perf_counter() - start)
            found[name] += annotations(
                frame.index, boxes, [square.class_names[n] for n in classes], scores.tolist()
            )
    first = np.median(next(iter(seconds.values())))
    print(f"{'':<24}{'AP':>6}{'large vehicles':>16}{'median ms':>11}{'ratio':>7}")
    for name, own in found.items():
        (mean, large), median = average_precision(truth, own, len(frames)), np.median(seconds[name])
        print(f"{name:<24}{mean:6.1f}{large:16.1f}{1e3 * median:11.1f}{median / first:7.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=416, help="of the detector's input; default: %(default)s")
    suites = parser.add_subparsers(dest="suite", required=True)
    suites.add_parser("cost").add_argument("pictures", type=Path)
    of_accuracy = suites.add_parser("accuracy")
    of_accuracy.add_argument("data", type=Path, help="a labelled input whose frames have one size")
    of_accuracy.add_argument("detector", type=Path)
    arguments = parser.parse_args()
    prepare_process()
    cv2.setNumThreads(1)
    if arguments.suite == "cost":
        cost(arguments.pictures, arguments.side)
    else:
        accuracy(arguments.data, arguments.detector, arguments.side)


if __name__ == "__main__":
    main()
