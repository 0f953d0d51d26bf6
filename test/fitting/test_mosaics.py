import numpy as np

from saliency_ros.fitting import lighting
from saliency_ros.fitting.examples import Example
from saliency_ros.fitting.mosaics import Mosaics
from saliency_ros.frame import Box, Detection, Frame


def white_boxes(*corners):
    rgb = np.zeros((192, 624, 3), np.uint8)
    for left, top, right, bottom in corners:
        rgb[top:bottom, left:right] = 255
    return Example.of(Frame(rgb, 0, tuple(Detection("", "car", Box.from_corners(*box)) for box in corners)))


def test_weights_follow_the_objects_through_cutting_mirroring_and_pasting(monkeypatch):
    monkeypatch.setattr(lighting, "_VARIED_SHARE", 0)
    examples = [white_boxes((10, 60, 60, 100), (300, 90, 320, 130)), white_boxes((560, 0, 624, 50))]
    mosaics = Mosaics(examples, np.random.default_rng(0))
    for picture, pixel_weights in (mosaics.draw() for _ in range(5)):
        assert picture[pixel_weights > 0].mean() > 235
        assert picture[pixel_weights == 0].mean() < 5


def test_a_small_box_keeps_its_weight_under_a_large_one_that_is_listed_later():
    small, large = (300, 90, 320, 130), (200, 40, 400, 180)
    assert white_boxes(small, large).pixel_weights.max() == white_boxes(small).pixel_weights.max()
