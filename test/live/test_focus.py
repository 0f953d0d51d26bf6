import gc
import itertools
import math
import threading
from collections import defaultdict
from types import SimpleNamespace

import numpy as np
import pytest
from support.commands import wait_until
from support.inputs import noise

from saliency_ros import create_focus, create_model
from saliency_ros.errors import FrameError, SettingError
from saliency_ros.focus.overlay import BOX_RGB, TILE_RGB
from saliency_ros.focus.tiles import Tiles, letterbox, paint
from saliency_ros.frame import Box, Detection
from saliency_ros.live.focus import pictures, sent
from saliency_ros.live.focus.restoring import restore_detections
from saliency_ros.live.health import Code
from saliency_ros.live.pipeline import Pipeline
from saliency_ros.live.settings import Configuration
from saliency_ros.messages.detections import decode_detections, encode_found
from saliency_ros.messages.images import decode_samples, encode_image
from saliency_ros.messages.kit import stamp_of
from saliency_ros.messages.typestore import bag_kit

pytestmark = pytest.mark.usefixtures("with_plugins")

KIT = bag_kit()
PARAMETERS = {"models": "none", "focus.model": "redness"}
CAR = Detection("7", "car", Box(200, 350, 20, 10), score=0.75)


def frame(index):
    """Red in one place, which differs from frame to frame."""
    rgb = noise(720, 1280) // 8
    rgb[..., 0] = 0
    rgb[300:380, 100 + 250 * index : 220 + 250 * index, 0] = 255
    return rgb


FRAMES = [frame(index) for index in range(4)]
PLAIN = paint(FRAMES[0], letterbox((720, 1280), (416, 416)), (416, 416))


def is_plain(picture):
    """OpenCV may round a mean that lies halfway otherwise."""
    return np.abs(picture.astype(int) - PLAIN).max() <= 1


def view_of(index, size=416):
    return create_focus(size, model="redness")(FRAMES[index])


class Loop:
    """A pipeline that runs focus alone, and a detector played by hand."""

    def __init__(self, heard, parameters):
        self.heard, self.sent, self.log = set(heard), defaultdict(list), []
        outlet = SimpleNamespace(
            kit=KIT,
            has_subscribers=lambda output: output.value in self.heard,
            publish=lambda output, message: self.sent[output.value].append(message),
            close=lambda: None,
        )
        configuration = Configuration.from_parameters(PARAMETERS | parameters)
        self.pipeline = Pipeline(configuration, lambda _: outlet, print, self.log.append)

    def set(self, parameters):
        self.pipeline.configure(Configuration.from_parameters(PARAMETERS | parameters))

    def status(self):
        return self.pipeline.statuses("", "", "the cause")[-1]

    def warm(self):
        wait_until(lambda: self.status().code is not Code.WARMING_UP)
        return self

    def send(self, index, stamp_ns):
        self.pipeline.on_image(encode_image(KIT, KIT.header(stamp_ns, "front"), FRAMES[index], "rgb8"))

    def show(self, index, stamp_ns):
        return decode_samples(self._next("image", lambda: self.send(index, stamp_ns)))

    def tell(self, stamp_ns, detections=(CAR,)):
        self.pipeline.on_focus_detections(encode_found(KIT, KIT.header(stamp_ns, "theirs"), detections))

    def answer(self, stamp_ns, detections=(CAR,)):
        message = self._next("detections", lambda: self.tell(stamp_ns, detections))
        assert (stamp_of(message), message.header.frame_id) == (stamp_ns, "front")
        return decode_detections(message)

    def _next(self, topic, act):
        before = len(self.sent[topic])
        act()
        wait_until(lambda: len(self.sent[topic]) > before)
        return self.sent[topic][-1]


@pytest.fixture
def loop():
    made = []

    def make(heard=("image", "detections"), **parameters):
        made.append(Loop(heard, parameters))
        return made[-1]

    yield make
    for each in made:
        each.pipeline.close()


def assert_restored(found, view):
    boxes, scores, _ = view.restore([[190, 345, 210, 355]], [0.75], ["car"])
    assert found == (Detection("7", "car", Box.from_corners(*boxes[0])),)
    assert found[0].score == scores[0]


def test_answers_late_out_of_order_and_twice_get_their_own_tiles_after_any_change(loop):
    live = loop(history_frames=1).warm()
    views = {1: view_of(0), 2: view_of(1), 3: view_of(2, (512, 512))}
    assert len({view.tiles.windows.tobytes() for view in views.values()}) == 3
    for stamp_ns, view in views.items():
        live.set({"focus.size": view.image.shape[0], "history_frames": 1})
        assert np.array_equal(live.show(stamp_ns - 1, stamp_ns), view.image)
    live.set({"focus.model": "gaussian", "focus.size": 64})
    for stamp_ns in (3, 1, 2, 1):
        assert_restored(live.answer(stamp_ns), views[stamp_ns])
    assert live.answer(2, []) == ()


def test_without_a_listener_nothing_runs(loop, monkeypatch):
    monkeypatch.setattr(pictures, "warm_prior", lambda *_: pytest.fail("warmed up"))
    threads = set(threading.enumerate())
    live = loop(heard=())
    live.send(0, 1)
    assert live.pipeline.is_ready
    assert live.status().code is Code.IDLE
    assert set(threading.enumerate()) <= threads


def test_the_detector_sees_the_overview_until_the_prior_is_warm(loop, monkeypatch):
    go, warm_prior = threading.Event(), pictures.warm_prior
    monkeypatch.setattr(pictures, "warm_prior", lambda *given: go.wait() and warm_prior(*given))
    live = loop()
    assert is_plain(live.show(0, 1))
    assert live.status().code is Code.WARMING_UP
    go.set()
    assert np.array_equal(live.warm().show(0, 2), view_of(0).image)
    (found,) = live.answer(1, [Detection("", "car", Box(208, 117, 13, 13), score=1.0)])
    assert (found.box.center_x, found.box.center_y, found.box.width) == pytest.approx((640, 360, 40))


@pytest.mark.parametrize(("model", "cause"), [("failing", "out of luck"), ("unmakeable", "no weights")])
def test_a_prior_that_cannot_start_leaves_the_overview(loop, model, cause):
    live = loop(**{"focus.model": model}).warm()
    assert is_plain(live.show(0, 1))
    assert live.status().code is Code.FAILED
    assert cause in live.status().message
    live.set({})
    wait_until(lambda: live.status().code is Code.OK)
    assert np.array_equal(live.show(0, 2), view_of(0).image)


def test_a_frame_that_cannot_be_planned_is_still_shown(loop, monkeypatch):
    live = loop().warm()
    with monkeypatch.context() as patch:
        patch.setattr(pictures.Focus, "__call__", lambda *_: 1 / 0)
        assert is_plain(live.show(0, 1))
    assert "ZeroDivisionError" in live.status().message
    live.show(0, 2)
    assert live.status().code is Code.OK


def test_the_prior_takes_its_settings_and_the_ignore_mask(loop):
    live = loop(**{"focus.model": "road", "road.horizon": 0.3, "ignore_left": 0.5}).warm()
    road = create_model("road", horizon=0.3)
    expected = create_focus(416, model=lambda rgb: road(rgb) * (np.arange(1280) >= 640))(FRAMES[0])
    assert np.array_equal(live.show(0, 1), expected.image)
    assert "non-commercial" in live.log[0]


def test_a_temporal_prior_sees_a_frame_once_and_starts_afresh_after_a_jump_back(loop):
    live, focus = loop(**{"focus.model": "change"}).warm(), create_focus(416, model="change")
    expected = [focus(FRAMES[index]).image for index in (0, 1)]
    for index, stamp_ns in ((0, 10), (1, 11), (1, 11), (0, 5)):
        assert np.array_equal(live.show(index, stamp_ns), expected[index])


@pytest.mark.parametrize("stamp_ns", [0, 7])
def test_no_frame_is_guessed_while_stamps_stand_still(loop, stamp_ns):
    live = loop().warm()
    for index in (0, 1):
        live.show(index, stamp_ns)
    live.tell(stamp_ns)
    assert live.status().code is Code.SAME_STAMP
    live.show(2, 8)
    assert_restored(live.answer(8), view_of(2))
    assert len(live.sent["detections"]) == 1


def test_a_detector_that_does_not_copy_the_stamp_is_named(loop):
    live = loop(stamp_tolerance_ms=1000).warm()
    live.show(0, 0)
    live.answer(0)
    live.show(1, 100)
    for stamp_ns in (0, 101):
        live.tell(stamp_ns)
    assert "copy its header.stamp" in live.status().message
    assert live.status().values["unmatched"] == 2
    assert len(live.sent["detections"]) == 1


def test_after_a_jump_back_an_answer_that_may_be_for_either_picture_is_dropped(loop, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 100.0)
    monkeypatch.setattr(sent, "time", clock)
    live = loop().warm()
    for stamp_ns in (10, 11, 12):
        live.show(0, stamp_ns)
    live.answer(10)
    for stamp_ns in (10, 11):
        live.show(1, stamp_ns)
    assert_restored(live.answer(10), view_of(1))
    assert_restored(live.answer(12), view_of(0))
    live.tell(11)
    assert live.status().values["unmatched"] == 1
    clock.monotonic = lambda: 103.0
    assert_restored(live.answer(11), view_of(1))


def test_tiles_are_bounded_and_keep_no_frame(loop, monkeypatch):
    monkeypatch.setattr(sent, "KEPT_PICTURES", 3)
    live = loop(history_frames=1).warm()
    for stamp_ns in range(1, 6):
        live.show(0, stamp_ns)
    kept = live.pipeline._focus.answers.sent
    gc.collect()
    assert kept.match(2) is Code.UNMATCHED
    assert [kept.match(stamp_ns).capture() is None for stamp_ns in (3, 4, 5)] == [True, True, False]


@pytest.mark.parametrize(
    ("heard", "cause"), [("image", "the cause"), ("detections", "nothing subscribes to focus/image")]
)
def test_silence_is_explained(loop, heard, cause):
    live, stamps = loop(heard=[heard], camera_timeout_s=0.1).warm(), itertools.count(1)
    show = live.show if heard == "image" else live.send
    wait_until(lambda: cause in live.status().message, step=lambda: show(0, next(stamps)))


def test_a_malformed_answer_costs_only_itself(loop):
    live = loop().warm()
    live.show(0, 1)
    live.pipeline.on_focus_detections(SimpleNamespace(header=KIT.header(1), detections=[object()]))
    assert_restored(live.answer(1), view_of(0))
    assert live.status().values["malformed"] == 1


def test_the_overlay_shows_tiles_at_once_and_boxes_when_they_come(loop):
    def has(colour):
        return any((decode_samples(drawn) == colour).all(axis=2).any() for drawn in live.sent["overlay"])

    live = loop(heard=["overlay"]).warm()
    live.send(0, 1)
    wait_until(lambda: has(TILE_RGB))
    assert not has(BOX_RGB)
    live.tell(
        1,
        [
            CAR,
            Detection("", "", Box(50, 50, 20, 10, 0.5)),
            Detection("", "é\0", Box(9, 9, 9, 9), score=math.nan),
        ],
    )
    wait_until(lambda: has(BOX_RGB))
    assert not live.sent["image"]


def test_odd_boxes():
    halved = Tiles(np.array([[0, 0, 800, 400]]), np.array([[0, 0, 400, 200]]))
    numbers = [50.0, 50.0, 20.0, 10.0, 0.0]
    useless = [
        Box(*numbers[:at], bad, *numbers[at + 1 :]) for at in range(5) for bad in (math.nan, math.inf, 1e300)
    ]
    useless += [Box(50, 50, -4, -4), Box(50, 50, 0, 4), Box(50, 300, 9, 9)]
    given = [
        *(Detection("useless", "car", box, score=1.0) for box in useless),
        Detection("bare", "", Box(300, 50, 20, 10)),
        Detection("turned", "car", Box(100, 100, 40, 10, 0.5), score=0.5),
        Detection("unsure", "car", Box(200, 50, 20, 10), score=math.nan),
    ]
    found = {each.id: each for each in restore_detections(halved, (416, 416), given)}
    assert found.keys() == {"bare", "turned", "unsure"}
    assert tuple(vars(found["turned"].box).values()) == pytest.approx((200, 200, 80, 20, 0.5))
    assert math.isnan(found["unsure"].score)
    (bare,) = encode_found(KIT, KIT.header(0), [found["bare"]]).detections
    assert (bare.results, bare.bbox.size_x) == ([], 40)


def test_the_layout_of_old_vision_msgs(loop):
    live = loop().warm()
    live.show(0, 1)
    bbox = SimpleNamespace(center=SimpleNamespace(x=200.0, y=350.0, theta=0.0), size_x=20.0, size_y=10.0)
    old = SimpleNamespace(bbox=bbox, results=[SimpleNamespace(id="car", score=0.75)], tracking_id="7")
    live.pipeline.on_focus_detections(SimpleNamespace(header=KIT.header(1), detections=[old]))
    wait_until(lambda: live.sent["detections"])
    assert_restored(decode_detections(live.sent["detections"][0]), view_of(0))


@pytest.mark.parametrize("size", ["640x384", [640, 384], "[640, 384]", "640,384", [640.0, 384.0]])
def test_sizes_as_users_type_them(size):
    assert Configuration.from_parameters({"focus.size": size}).focus_shape == (384, 640)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"models": ["focus"]}, "cannot be a model's name"),
        ({"focus.base": "sr"}, "cannot be a model's name"),
        ({"focus.model": "focus"}, "cannot be a model's name"),
        ({"focus.model": "raod"}, "valid models"),
        ({"focus.szie": 416}, r"focus\.size"),
        ({"focus.size": "large"}, r"focus\.size"),
        ({"models": ["none", "sr"]}, "valid models"),
    ],
)
def test_bad_parameters(parameters, cause):
    with pytest.raises(SettingError, match=cause):
        Configuration.from_parameters(parameters)


def test_an_answer_in_other_pixels_is_malformed_and_no_clear_road():
    with pytest.raises(FrameError, match="outside"):
        restore_detections(view_of(0).tiles, (416, 416), [Detection("", "car", Box(600, 500, 20, 20))] * 3)
