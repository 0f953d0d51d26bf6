import math

import numpy as np
import pytest
from support.inputs import smooth_map

from saliency_ros.attention.objects import MAX_OBJECTS, locate_objects
from saliency_ros.attention.scores import THRESHOLDS, score_objects
from saliency_ros.errors import FrameError
from saliency_ros.frame import Box, Detection, LabelImage
from saliency_ros.labels import CITYSCAPES, KITTI, MOTS, PLAIN


def by_definition(saliency, mask):
    values = np.sort(saliency[mask])
    if not len(values):
        return [0] * 6
    percentile = np.mean(saliency < values[(len(values) - 1) // 2])
    return [percentile, values.mean(dtype=float), values[-1], *(np.mean(values >= t) for t in THRESHOLDS)]


def box_mask(box, shape):
    y, x = np.indices(shape) + 0.5
    dx, dy, cos, sin = x - box.center_x, y - box.center_y, math.cos(box.theta_rad), math.sin(box.theta_rad)
    return (abs(dx * cos - dy * sin) < box.width / 2) & (abs(dx * sin + dy * cos) < box.height / 2)


def boxes(shape, *given):
    return locate_objects(tuple(Detection("", "car", box) for box in given), shape)


@pytest.mark.parametrize("seed", range(12))
def test_scores_follow_their_definitions(seed):
    rng = np.random.default_rng(seed)
    shape = tuple(rng.integers(5, 150, 2).tolist())
    smooth = smooth_map(rng, *shape)
    saliency = [smooth, np.round(smooth * 4) / np.float32(4), rng.random(shape, np.float32)][seed % 3]

    given = [
        Box(*rng.uniform(-20, 170, 2), *rng.uniform(0, 90, 2), rng.choice([0, 1]) * rng.uniform(-4, 4))
        for _ in range(40)
    ]
    expected = [by_definition(saliency, box_mask(box, shape)) for box in given]
    np.testing.assert_allclose(score_objects(saliency, boxes(shape, *given)), expected, rtol=1e-12)

    labels = (smooth_map(rng, *shape) * 9).astype(np.uint16)
    objects = locate_objects(LabelImage(labels, PLAIN), shape)
    expected = [by_definition(saliency, labels == label) for label in np.unique(labels[labels > 0])]
    np.testing.assert_allclose(score_objects(saliency, objects), expected, rtol=1e-12)
    assert np.array_equal(objects.paint() > 0, labels > 0)


@pytest.mark.parametrize("level", [0, 0.5, 1])
def test_a_flat_map_finds_nothing(level):
    assert score_objects(np.full((9, 9), level, np.float32), boxes((9, 9), Box(4, 4, 2, 2)))[0, 0] == 0


def test_a_box_with_whole_edges_covers_exactly_its_area():
    painted = boxes((10, 10), Box.from_corners(2, 3, 7, 5)).paint()
    assert np.count_nonzero(painted) == np.count_nonzero(painted[3:5, 2:7]) == 10


def test_boxes_without_pixels_keep_their_place_and_score_zero():
    nan, inf = math.nan, math.inf
    odd = [
        Box(nan, 1, 2, 2),
        Box(1, 1, inf, 2),
        Box(1, 1, 2, 2, nan),
        Box(1, 1, 0, 2),
        Box(1, 1, -2, 2),
        Box(1e300, 1, 2, 2),
        Box(50, 1, 2, 2),
    ]
    scores = score_objects(np.ones((9, 9), np.float32), boxes((9, 9), *odd, Box(0, 0, 1e9, 1e9)))
    assert not scores[:-1].any()
    assert scores[-1].tolist() == [0, 1, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("coding", "values", "instances", "groups"),
    [
        (KITTI, [6657, 6658, 6145, 7 * 256], [("6145", "person"), ("6657", "car"), ("6658", "car")], set()),
        (KITTI, [26 * 256, 0], [], {"car"}),
        (CITYSCAPES, [26, 26000, 26001, 7], [("26000", "car"), ("26001", "car")], {"car"}),
        (MOTS, [0, 1000, 2003, 10000], [("1000", "car"), ("2003", "pedestrian")], set()),
    ],
)
def test_label_codings(coding, values, instances, groups):
    objects = locate_objects(LabelImage(np.array([values], np.uint16), coding), (1, len(values)))
    assert [(detection.id, detection.class_name) for detection in objects.detections] == instances
    assert objects.grouped_classes == groups


def test_labels_of_another_size_and_too_many_objects_are_refused():
    with pytest.raises(FrameError, match="4x3, but the picture is 5x3"):
        locate_objects(LabelImage(np.zeros((3, 4), np.uint16), KITTI), (3, 5))
    with pytest.raises(FrameError, match="limit"):
        boxes((9, 9), *[Box(1, 1, 1, 1)] * (MAX_OBJECTS + 1))
