import sys

import numpy as np
import pytest

from saliency_ros import SaliencyError
from saliency_ros.detectors import load_detector

PICTURE, BOX = np.zeros((64, 96, 3), np.uint8), [10, 10, 30, 30]
MODULE = """
def find(rgb):
    rgb[:] = 1
    return [[1, 2, 3, 4]], [0.5], [1]
find.size, find.class_names = (96, 64), ["person", "car"]
"""


@pytest.fixture(autouse=True)
def _own_modules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "own_detector.py").write_text(MODULE)
    (tmp_path / "broken_detector.py").write_text("import sys\nsys.exit('no GPU')")
    yield
    sys.modules.pop("own_detector", None)


@pytest.mark.parametrize("spec", ["own_detector:find", "./own_detector.py:find"])
def test_a_function_is_found_in_the_working_folder_and_says_its_size_and_classes(spec, tmp_path):
    detector = load_detector(spec)
    assert (detector.shape, detector.files) == ((64, 96), [tmp_path / "own_detector.py"])
    assert detector.class_names[detector(PICTURE).classes[0]] == "car"
    assert not PICTURE.any()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("own_detector:lost", "has no 'lost'"),
        ("absent_detector:find", "No module named"),
        ("broken_detector:find", "SystemExit: no GPU"),
        ("absent.py:find", "does not exist"),
        ("own_detector.py", "expected an ONNX file, module:function"),
        ("absent.onnx", "does not exist"),
        ("os:sep", "must be a function"),
        ("os:getcwd", "pass --size"),
    ],
)
def test_a_wrong_name_is_explained(spec, message):
    with pytest.raises(SaliencyError, match=message):
        load_detector(spec)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (None, r"must return \(boxes, scores, classes\): it is None"),
        (([BOX], [0.5, 0.4], ["car"]), "1 boxes came with 2 scores"),
        (([[10, 10, 5, 5]], [0.5], ["car"]), "ends before it begins"),
        (([[0.1, 0.1, 0.5, 0.5]], [0.5], ["car"]), "give pixels"),
        (([[0, 0, np.nan, 5]], [0.5], ["car"]), "not finite"),
        (([BOX], [87], ["car"]), "score 87"),
        (([BOX], ["high"], ["car"]), "must return"),
        (([BOX], [0.5], [0.5]), "names or whole numbers"),
        (([BOX], [0.5], [2]), "class 2, which has no name; pass --class-names"),
    ],
)
def test_a_wrong_answer_is_one_line(answer, message):
    with pytest.raises(SaliencyError, match=message) as caught:
        load_detector(lambda _: answer, (96, 64))(PICTURE)
    assert "\n" not in str(caught.value)


def test_the_floor_holds_and_suppression_is_within_a_category():
    boxes = [BOX, [11, 10, 31, 30], BOX, [50, 10, 70, 30], [17, 10, 37, 30]]
    answer = boxes, [0.6, 0.9, 0.5, 0.02, 0.03], ["car", "truck", "person", "car", "car"]
    assert load_detector(lambda _: answer, (96, 64))(PICTURE).scores.tolist() == [0.9, 0.5, 0.03]
    assert len(load_detector(lambda _: answer, (96, 64), score_floor=0, suppression=1)(PICTURE).scores) == 5
    assert load_detector(lambda _: ([], [], []), (96, 64))(PICTURE).boxes.shape == (0, 4)
