"""The promises of `focus`, with a detector that finds every patch of a marker colour."""

import cv2
import numpy as np
import pytest
from support.inputs import noise, smooth_map

from saliency_ros import SaliencyError, create_focus, open_source
from saliency_ros.focus.tiles import PADDING, Tiles
from saliency_ros.focus.view import View

CAMERAS = [(480, 640), (375, 1242), (720, 1280), (1024, 2048), (2160, 3840), (1280, 720)]
INPUTS = [(416, 416), (320, 320), (640, 384), (640, 640), (1280, 1280), (224, 608), (96, 64)]
# A 1280x720 frame at a quarter of its size, and two overlapping windows at their own.
TILES = Tiles(
    np.array([[0, 0, 1280, 720], [200, 300, 600, 400], [560, 300, 960, 400]]),
    np.array([[0, 0, 320, 180], [0, 200, 400, 300], [0, 310, 400, 410]]),
)
VIEW = View(np.zeros((416, 416, 3), np.uint8), TILES)


def prior_of(seed):
    return lambda rgb: smooth_map(np.random.default_rng(seed), *rgb.shape[:2]) ** 4


def horizon(rgb):
    saliency = np.zeros(rgb.shape[:2], np.float32)
    saliency[len(rgb) * 9 // 20 : len(rgb) * 11 // 20] = 1
    return saliency


def find_markers(image):
    is_marked = (image[..., 0] > 160) & (image[..., 1] < 100)
    boxes = cv2.connectedComponentsWithStats(is_marked.view(np.uint8))[2][1:, :4].astype(float)
    boxes[:, 2:] += boxes[:, :2]
    return boxes, np.full(len(boxes), 0.9), np.zeros(len(boxes), int)


def shown_in(tile, box):
    window, place = TILES.windows[tile], TILES.places[tile]
    scale = (place[2] - place[0]) / (window[2] - window[0])
    corners = np.clip(np.reshape(box, (2, 2)), window[:2], window[2:])
    return ((corners - window[:2]) * scale + place[:2]).ravel()


@pytest.mark.parametrize("shape", CAMERAS, ids=str)
def test_tiles_fit_any_input_undistorted_and_the_overview_shows_everything(shape):
    rgb = cv2.resize(noise(9, 16), shape[::-1])
    for seed, size in enumerate(INPUTS):
        view = create_focus(size, model=prior_of(seed))(rgb)
        windows, places = view.tiles
        assert (view.image.shape, view.image.dtype) == ((size[1], size[0], 3), np.uint8)
        assert windows[0].tolist() == [0, 0, shape[1], shape[0]]
        assert (windows >= 0).all()
        assert (windows[:, 2:] <= windows[0, 2:]).all()
        scales = (places[:, 2:] - places[:, :2]) / (windows[:, 2:] - windows[:, :2])
        np.testing.assert_allclose(scales[:, 0], scales[:, 1], rtol=0.02)
        assert (scales[1:] > scales[0]).all()
        covered = np.zeros(size[::-1], int)
        for (x0, y0, x1, y1), (left, top, right, bottom) in zip(windows, places, strict=True):
            covered[top:bottom, left:right] += 1
            expected = cv2.resize(
                rgb[y0:y1, x0:x1], (right - left, bottom - top), interpolation=cv2.INTER_AREA
            )
            assert np.abs(view.image[top:bottom, left:right] - expected.astype(int)).mean() < 2
        assert covered.max() == 1
        assert (view.image[covered == 0] == PADDING).all()


@pytest.mark.parametrize("seed", range(12))
def test_each_object_comes_back_once_and_whole_wherever_the_tiles_cut_it(seed):
    rng, (height, width) = np.random.default_rng(seed), CAMERAS[seed % 4]
    rgb, boxes = np.full((height, width, 3), 60, np.uint8), []
    for left in range(0, width - width // 8, width // 7):
        x0, y0 = left + rng.integers(width // 40), rng.integers(height // 4, height * 11 // 20)
        x1, y1 = rng.integers(width // 25, width // 10, 2) + np.array([x0, y0])
        rgb[y0:y1, x0:x1] = 255, 0, 0
        boxes.append([x0, y0, x1, y1])
    view = create_focus(INPUTS[seed % 3], model=horizon)(rgb)
    assert len(view.tiles.places) > 1
    found, scores, _ = view.restore(*find_markers(view.image))
    np.testing.assert_allclose(found[found[:, 0].argsort()], boxes, atol=width / 200)
    assert scores.tolist() == [0.9] * len(boxes)


def test_tiles_go_where_the_prior_is():
    def spot(rgb):
        saliency = np.zeros(rgb.shape[:2], np.float32)
        saliency[100:130, 1100:1140] = 1
        return saliency

    windows, places = create_focus(416, model=spot)(noise(720, 1280)).tiles
    holds = (windows[:, :2] <= (1100, 100)).all(axis=1) & (windows[:, 2:] >= (1140, 130)).all(axis=1)
    assert ((places[:, 2] - places[:, 0]) / (windows[:, 2] - windows[:, 0]))[holds].max() > 1


def test_two_parts_that_only_the_tiles_saw_are_joined():
    box = [540, 320, 620, 360]
    boxes, _, classes = VIEW.restore([shown_in(1, box), shown_in(2, box)], [0.8, 0.6], ["car", "car"])
    assert (boxes.tolist(), classes.tolist()) == ([box], ["car"])


def test_an_object_with_another_class_in_each_tile_comes_back_once_but_a_rider_keeps_the_bicycle():
    box = [300, 320, 360, 380]
    assert VIEW.restore([shown_in(0, box), shown_in(1, box)], [0.5, 0.8], [7, 2])[2].tolist() == [2]
    both = [shown_in(tile, box) for tile in (0, 0, 1, 1)]
    assert VIEW.restore(both, [0.5, 0.4, 0.8, 0.7], [0, 1, 0, 1])[2].tolist() == [0, 1]


def test_a_sure_part_never_gives_way_to_a_weak_box_of_another_class():
    box = [170, 320, 250, 370]
    assert VIEW.restore([shown_in(0, box), shown_in(1, box)], [0.04, 0.9], ["bench", "car"])[2][0] == "car"


def test_a_pair_that_only_a_tile_tells_apart_stays_a_pair():
    blurred, left, right = [300, 330, 330, 390], [300, 330, 321, 390], [307, 330, 330, 390]
    shown = [shown_in(0, blurred), shown_in(1, left), shown_in(1, right)]
    assert len(VIEW.restore(shown, [0.7, 0.65, 0.6], [0, 0, 0])[0]) == 2


def test_only_a_small_box_is_doubted_for_not_showing_in_a_finer_tile():
    small, large = [300, 330, 330, 360], [220, 302, 580, 398]
    boxes, scores, _ = VIEW.restore([shown_in(0, small), shown_in(0, large)], [0.9, 0.8], [0, 0])
    assert boxes.tolist() == [large, small]
    assert scores[0] == 0.8 > scores[1] > 0


@pytest.mark.parametrize("model", ["road", "position", lambda _: 1 / 0, lambda rgb: np.ones(rgb.shape[:2])])
def test_a_blank_frame_or_a_failed_prior_gives_the_letterbox_and_boxes_pass_as_they_are(model):
    rgb = np.full((720, 1280, 3), 30, np.uint8) if isinstance(model, str) else noise(720, 1280)
    view = create_focus((640, 640), model=model)(rgb)
    assert view.tiles.places.tolist() == [[0, 0, 640, 360]]
    boxes, scores, _ = view.restore(
        [[0, 0, 10, 20], [1, 0, 11, 20], [9, 400, 20, 420]], [0.9, 0.8, 0.7], [0] * 3
    )
    assert (boxes.tolist(), scores.tolist()) == ([[0, 0, 20, 40], [2, 0, 22, 40]], [0.9, 0.8])


def test_a_failing_prior_is_named_once(caplog):
    focus = create_focus(416, model=lambda _: 1 / 0)
    assert all("ZeroDivisionError" in focus(noise(48, 64)).fault for _ in range(3))
    assert len(caplog.records) == 1


def test_the_default_prior_magnifies_the_streets_small_road_users():
    frame = open_source("demo")[0]
    windows = create_focus((416, 416))(frame.rgb, frame.stamp_ns, frame.camera).tiles.windows[1:]
    small = frame.boxes[(frame.boxes[:, 2:] - frame.boxes[:, :2]).max(axis=1) < 40]
    is_inside = ((small[:, None] - windows) * (1, 1, -1, -1) >= 0).all(axis=2).any(axis=1)
    assert is_inside.mean() > 0.8


def test_any_boxes_give_finite_ones_inside_the_frame():
    rng = np.random.default_rng(0)
    corners = rng.uniform(-100, 460, (300, 2))
    boxes = np.hstack([corners, corners + rng.exponential(30, (300, 2))]).astype(np.float32)
    boxes[::50], boxes[1, 2:] = np.nan, boxes[1, :2]
    found, scores, classes = VIEW.restore(boxes, rng.random(300), rng.integers(3, size=300))
    assert len(found) == len(scores) == len(classes) > 100
    assert ((found >= 0) & (found <= [1280, 720] * 2)).all()
    assert (found[:, 2:] > found[:, :2]).all()
    assert (np.diff(scores) <= 0).all()
    assert [array.shape for array in VIEW.restore([], [], [])] == [(0, 4), (0,), (0,)]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: create_focus((416, 416, 3)), "a width and a height"),
        (lambda: create_focus((0, 416)), "each side of size"),
        (lambda: create_focus(416, model="raod"), "unknown model"),
        (lambda: create_focus(416, model="sr")(np.zeros((9, 9))), "RGB uint8"),
        (lambda: create_focus(416, model="sr")(noise(9, 9), 0, np.eye(3)), "camera must be"),
        (lambda: VIEW.restore([[0, 0, 9, 9]], [], [0]), "1 boxes came with 0 scores"),
        (lambda: VIEW.restore([[0, 0, 9, 9, 0.5, 2]], [0.5], [2]), "N x 4"),
    ],
)
def test_mistakes_are_named(call, cause):
    with pytest.raises(SaliencyError, match=cause):
        call()


@pytest.mark.parametrize(
    ("boxes", "cause"),
    [
        ([[0.1, 0.1, 0.2, 0.2]], "shares of the picture"),
        ([[9, 9, 30, 30], *[[600, 300, 700, 400]] * 3], "outside the 416x416"),
    ],
)
def test_boxes_in_other_units_never_pass_for_a_clear_road(boxes, cause):
    with pytest.raises(SaliencyError, match=cause):
        VIEW.restore(boxes, [0.9] * len(boxes), [0] * len(boxes))


def test_the_overview_can_be_kept_at_the_letterboxs_size():
    shrunk, kept = (
        create_focus(416, model=horizon, shrink_overview=flag)(noise(720, 1280)) for flag in (True, False)
    )
    assert kept.tiles.places[0].tolist() == [0, 0, 416, 234] != shrunk.tiles.places[0].tolist()
    assert len(kept.tiles.places) > 1
