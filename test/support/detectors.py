"""Detectors without weights: tiny ONNX files in each layout, and a function that finds coloured boxes."""

import json

import cv2
import numpy as np
import pytest

from support.inputs import write_picture

CHANNEL_CLASSES = ("car", "person", "bicycle")  # drawn in red, green and blue
_LEAST_SEEN_PX = 6


def write_onnx(path, output, sides=(64, 96), metadata=None, *, scaled=None, half=False):
    """A network that gives `output`, whose element `scaled[0]` is times `scaled[1]` and the first input."""
    onnx = pytest.importorskip("onnx")
    pytest.importorskip("onnxruntime")
    helper, kind = onnx.helper, onnx.TensorProto.FLOAT16 if half else onnx.TensorProto.FLOAT
    output, slope = np.array(output, np.float32), np.zeros(np.shape(output), np.float32)
    if scaled:
        slope[scaled[0]], output[scaled[0]] = output[scaled[0]] * scaled[1], 0
    constants = {"base": output, "slope": slope, "flat": np.array([-1]), "zero": np.array(0)}
    nodes = [
        helper.make_node("Cast", ["images"], ["floats"], to=onnx.TensorProto.FLOAT),
        helper.make_node("Reshape", ["floats", "flat"], ["values"]),
        helper.make_node("Gather", ["values", "zero"], ["first"]),
        helper.make_node("Mul", ["first", "slope"], ["part"]),
        helper.make_node("Add", ["base", "part"], ["output"]),
    ]
    graph = helper.make_graph(
        nodes,
        "detector",
        [helper.make_tensor_value_info("images", kind, [1, 3, *sides])],
        [helper.make_tensor_value_info("output", onnx.TensorProto.FLOAT, output.shape)],
        [onnx.numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    helper.set_model_props(model, {key: str(value) for key, value in (metadata or {}).items()})
    onnx.save(model, str(path))
    return path


def find_colours(rgb):
    """Like a real detector, it misses what is small in its picture, and is surer of what is large."""
    found = []
    for channel, name in enumerate(CHANNEL_CLASSES):
        mask = (rgb[..., channel] > 170) & (np.delete(rgb, channel, axis=2).max(axis=2) < 70)
        for x, y, width, height, area in cv2.connectedComponentsWithStats(mask.view(np.uint8))[2][
            1:
        ].tolist():
            if min(width, height) >= _LEAST_SEEN_PX:
                found.append(([x, y, x + width, y + height], area / (area + 50), name))
    return tuple(zip(*found, strict=True)) or ([], [], [])


def colourfulness(rgb):
    """The perfect prior for those boxes: each has the same weight, whatever its size."""
    _, regions, statistics, _ = cv2.connectedComponentsWithStats((np.ptp(rgb, axis=2) > 150).view(np.uint8))
    return np.minimum(100 / statistics[:, 4].clip(1), 1)[regions] * (regions > 0)


def write_boxes(root, count, seed=0):
    """A COCO data set of coloured boxes, with crowds, misplaced labels, and a class that no detector has."""
    rng, images, annotations = np.random.default_rng(seed), [], []
    for index in range(count):
        rgb = rng.integers(90, 110, (270, 640, 3), np.uint8)
        sides = [int(rng.integers(40, 125)), *rng.integers(12, 30, 5).tolist()]
        for x, side in zip([10, 200, 240, 280, 320, 360], sides, strict=True):
            y, channel = int(rng.integers(120, 140)), int(rng.integers(3))
            rgb[y : y + side, x : x + side] = 255 * np.eye(3)[channel]
            box = [x + side * int(rng.random() < 0.15) // 2, y, side, side]
            category = 3 if channel == 0 and rng.random() < 0.3 else channel
            annotations.append(
                {"image_id": index, "category_id": category, "bbox": box, "iscrowd": int(rng.random() < 0.1)}
            )
        annotations.append({"image_id": index, "category_id": 4, "bbox": [600, 10, 20, 20], "iscrowd": 0})
        write_picture(root / f"{index:03d}.png", rgb)
        images.append({"id": index, "file_name": f"{index:03d}.png", "width": 640, "height": 270})
    names = ["Car", "Pedestrian", "bike", "truck", "=sign"]
    content = {
        "images": images,
        "annotations": [one | {"id": number} for number, one in enumerate(annotations)],
        "categories": [{"id": number, "name": name} for number, name in enumerate(names)],
    }
    (root / "annotations.json").write_text(json.dumps(content))
    return root
