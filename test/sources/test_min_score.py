import json

import pytest
from support.bags import KIT, camera, stamp, write_ros2
from support.inputs import noise, objects_in, read_input, write_files

from saliency_ros.frame import Box, Detection
from saliency_ros.messages.detections import decode_detections, encode_detections

PICTURES = [noise(8, 12)] * 2
CAR = "Car 0 0 0 1 1 5 5 1 1 1 0 0 9 0"
NOTE = "Boxes with a score below 0.25 are left out (--min-score)."


def kitti_object(root, scores):
    for n, own in enumerate(scores):
        labels = "\n".join(f"{CAR} {score}" for score in own)
        write_files(root, {f"image_2/{n}.png": PICTURES[n], f"label_2/{n}.txt": labels})
    return root


def kitti_tracking(root, scores):
    labels = "\n".join(f"{n} 1 {CAR} {score}" for n, own in enumerate(scores) for score in own)
    pictures = {f"image_02/0000/{n}.png": picture for n, picture in enumerate(PICTURES)}
    return write_files(root, pictures | {"label_02/0000.txt": labels})


def coco(root, scores):
    content = {
        "images": [{"id": n, "file_name": f"{n}.png"} for n in (0, 1)],
        "categories": [{"id": 1, "name": "Car"}],
        "annotations": [
            {"image_id": n, "category_id": 1, "bbox": [1, 1, 4, 4], "score": score}
            for n, own in enumerate(scores)
            for score in own
        ],
    }
    return write_files(root, {"0.png": PICTURES[0], "1.png": PICTURES[1], "set.json": json.dumps(content)})


def boxes(n, scores, class_name="Car"):
    detections = [Detection("", class_name, Box(3, 3, 4, 4))] * len(scores)
    message = encode_detections(KIT, KIT.header(stamp(n)), detections)
    for detection, score in zip(message.detections, scores, strict=True):
        detection.results[0].hypothesis.score = float(score)
    return message


def bag(root, scores, class_name="Car"):
    answers = [("/boxes", stamp(n), boxes(n, own, class_name)) for n, own in enumerate(scores)]
    return write_ros2(root / "bag", camera(2) + answers)


def counts(source):
    assert [len(entry.load().labels) for entry in source.entries()] == list(map(len, objects_in(source)))
    return list(map(len, objects_in(source)))


@pytest.mark.parametrize("write", [kitti_object, kitti_tracking, coco, bag])
def test_a_detectors_noise_is_left_out_and_zeros_are_no_scores(write, tmp_path):
    scored = write(tmp_path / "scored", [[0.9, 0.25, 0.24, 0], [0.1]])
    assert counts(read_input(scored)) == counts(read_input(scored, classes="car")) == [2, 0]
    assert counts(read_input(scored, min_score=0.5)) == [1, 0]
    assert counts(read_input(scored, min_score=0)) == [4, 1]
    assert NOTE in read_input(scored).info.notes
    assert read_input(scored).classes == read_input(scored, min_score=0).classes
    unscored = read_input(write(tmp_path / "unscored", [[0, 0], [0]]))
    assert counts(unscored) == [2, 1]
    assert NOTE not in unscored.info.notes


@pytest.mark.parametrize(("write", "kept"), [(kitti_object, 0), (kitti_tracking, 0), (coco, 0), (bag, 1)])
def test_zeros_are_judged_by_data_set_or_by_message(write, kept, tmp_path):
    assert counts(read_input(write(tmp_path, [[0], [0.9]]))) == [kept, 1]


def test_saliency_is_no_confidence_and_the_node_gets_every_box(tmp_path):
    assert counts(read_input(bag(tmp_path, [[0.1], [0.9]], "saliency/percentile"))) == [1, 1]
    assert [detection.score for detection in decode_detections(boxes(0, [0.9, 0.01]))] == [0.9, 0.01]
