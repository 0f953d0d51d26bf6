import sys

import numpy as np
import pytest
from support.detectors import write_onnx

from saliency_ros import SaliencyError
from saliency_ros.detectors import load_detector

CELLS = 8 * 12 + 4 * 6 + 2 * 3  # of 96x64
NAMES = {0: "person", 1: "car", 2: "truck"}
BOX, CENTRED = [24, 16, 56, 32], [40, 24, 32, 16]
PICTURE = np.full((64, 96, 3), (204, 0, 51), np.uint8)  # 0.8 of red, 0.2 of blue


def table(rows, row, at=0):
    output = np.zeros((1, rows, len(row)))
    output[0, at] = row
    return output


RAW_AT = 96 + 6 + 2  # stride 16, row 1, column 2
V8 = table(CELLS, [*CENTRED, 0.1, 0.5, 0]).transpose(0, 2, 1)
# Each output, the score that the first input value scales, and the score that only the right input gives.
LAYOUTS = {
    "YOLOX": (table(CELLS, [0.5, 0.5, np.log(2), 0, 1, 0.1, 0.5, 0], RAW_AT), ((0, RAW_AT, 4), 1 / 255), 0.1),
    "YOLOX, decoded": (table(CELLS, [*CENTRED, 1, 0.1, 0.5, 0]), ((0, 0, 4), 1 / 255), 0.1),
    "YOLOv5": (table(3 * CELLS, [*CENTRED, 1, 0.1, 0.5, 0]), ((0, 0, 4), 1), 0.4),
    "YOLOv8": (V8, ((0, 5, 0), 1), 0.4),
    "end to end": (table(300, [*BOX, 0.5, 1]), ((0, 0, 4), 1), 0.4),
}


@pytest.mark.parametrize("half", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_fed_and_read_in_its_own_way(layout, half, tmp_path):
    output, scaled, score = LAYOUTS[layout]
    path = write_onnx(tmp_path / "d.onnx", output, metadata={"names": NAMES}, scaled=scaled, half=half)
    detector = load_detector(path)
    assert (detector.kind, detector.shape) == (f"ONNX, {layout}", (64, 96))
    boxes, scores, classes = detector(PICTURE)
    np.testing.assert_allclose(boxes, [BOX], atol=1e-4)
    assert scores == pytest.approx([score], abs=1e-3)
    assert detector.class_names[classes[0]] == "car"


def test_a_free_size_comes_from_the_user_or_the_metadata(tmp_path):
    free = write_onnx(tmp_path / "free.onnx", V8, ("height", "width"), {"names": NAMES})
    stated = write_onnx(
        tmp_path / "stated.onnx", V8, ("height", "width"), {"names": NAMES, "imgsz": [64, 96]}
    )
    assert load_detector(free, "96x64").shape == load_detector(stated).shape == (64, 96)
    with pytest.raises(SaliencyError, match="pass --size"):
        load_detector(free)
    with pytest.raises(SaliencyError, match="takes only 96x64"):
        load_detector(write_onnx(tmp_path / "fixed.onnx", V8), "64x96")


def test_class_names_are_cocos_or_the_users_and_must_fit(tmp_path):
    eighty = write_onnx(tmp_path / "80.onnx", table(CELLS, [*CENTRED, 0.5, *[0] * 80]))
    assert [load_detector(eighty).class_names[at] for at in (0, 2, 5, 7)] == ["person", "car", "bus", "truck"]
    three = write_onnx(tmp_path / "3.onnx", V8)
    (tmp_path / "names.txt").write_bytes(b"\xef\xbb\xbfa\r\nno\r\nc d\r\n\r\n")
    (tmp_path / "data.yaml").write_text("nc: 3\nnames:\n  1: no\n  0: a\n  2: c d\n")
    for given in ("a, no,c d", ["a", "no", "c d"], str(tmp_path / "names.txt"), tmp_path / "data.yaml"):
        assert load_detector(three, class_names=given).class_names == ["a", "no", "c d"]
    for given, message in [
        (None, "does not name its 3 classes"),
        ("coco", "has 3 classes, but 80"),
        ("a,,b", "a name for each"),
        ("gone.txt", "gone.txt"),
    ]:
        with pytest.raises(SaliencyError, match=message):
            load_detector(three, class_names=given)


def test_columns_of_masks_are_no_classes(tmp_path):
    output = table(CELLS, [*CENTRED, 0, 0.5, 0, 7, -3]).transpose(0, 2, 1)
    detector = load_detector(
        write_onnx(tmp_path / "d.onnx", output, metadata={"names": NAMES, "task": "segment"})
    )
    assert detector(PICTURE).classes.tolist() == [1]


@pytest.mark.parametrize(
    ("output", "metadata", "message"),
    [
        (np.zeros((1, 85, 22, 22)), {}, "gives 1 x 85 x 22 x 22; expected YOLOX's"),
        (np.zeros((1, 1000)), {}, "unknown layout"),
        (V8 - 4, {"names": NAMES}, "scores from 0 to 1"),
        (V8 / 96, {"names": NAMES}, "boxes in pixels"),
        (np.tile([*CENTRED, 1, 0, 0, 0], (1, CELLS, 1)), {"names": NAMES}, "unknown layout"),
        (V8, {"task": "obb"}, "the task 'obb'"),
        (table(300, [*BOX, 0.5, 3]), {"names": NAMES}, "class 3, which has no name"),
    ],
)
def test_what_would_be_misread_is_refused(output, metadata, message, tmp_path):
    with pytest.raises(SaliencyError, match=message):
        load_detector(write_onnx(tmp_path / "d.onnx", output, metadata=metadata))(PICTURE)


def test_a_damaged_file_and_a_missing_runtime_are_named(tmp_path, monkeypatch):
    path = write_onnx(tmp_path / "d.onnx", V8)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(SaliencyError, match="is no ONNX file"):
        load_detector(path)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(SaliencyError, match="pip install onnxruntime"):
        load_detector(path)
