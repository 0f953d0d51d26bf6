import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from support.commands import wait_until
from support.inputs import small_frame

from saliency_ros import create_model
from saliency_ros.frame import Box, Detection
from saliency_ros.live import pipeline as pipeline_module
from saliency_ros.live.health import Level
from saliency_ros.messages.detections import encode_detections
from saliency_ros.messages.kit import NS_PER_S, stamp_of

FRAMES = [small_frame(index)[0] for index in range(6)]


def send_boxes(live, stamp_ns):
    boxes = [Detection("", "", Box(9, 9, 4, 4))]
    live.pipeline.on_detections(encode_detections(live.kit, live.kit.header(stamp_ns), boxes))


def scored_stamps(live, count):
    wait_until(lambda: len(live.sent["sr", "objects"]) >= count)
    return [stamp_of(message) for message in live.sent["sr", "objects"]]


@pytest.mark.parametrize("stamp_ns", [0, 7 * NS_PER_S])
def test_objects_get_no_score_while_stamps_stand_still(bench, stamp_ns):
    live = bench("sr")
    for index in (0, 1, 1):
        live.show(FRAMES[index], stamp_ns)
    send_boxes(live, stamp_ns)
    statuses = live.statuses()
    for part in ("camera", "objects"):
        assert statuses[part].level == Level.WARN
        assert "stamps stand still" in statuses[part].message
    assert statuses["objects"].values["unmatched"] == 1
    for step in (1, 2):  # the camera recovers
        live.show(FRAMES[step + 1], stamp_ns + step)
    for step in (0, 2):
        send_boxes(live, stamp_ns + step)
    assert scored_stamps(live, 1) == [stamp_ns + 2]
    assert live.statuses()["camera"].level == Level.OK


@pytest.mark.parametrize(("next_ns", "scored"), [(0, []), (1, [0])])
def test_objects_at_time_zero_wait_to_see_whether_the_clock_runs(bench, next_ns, scored):
    live = bench("sr")
    live.show(FRAMES[0], 0)
    send_boxes(live, 0)
    live.show(FRAMES[1], next_ns)
    assert live.statuses()["objects"].values["unmatched"] == 1 - len(scored)
    assert scored_stamps(live, len(scored)) == scored


def test_a_frame_sent_twice_is_still_scored(bench):
    live = bench("sr")
    for _ in range(2):
        live.show(FRAMES[0], 5)
    send_boxes(live, 5)
    assert scored_stamps(live, 1) == [5]
    assert live.statuses()["camera"].values["same_stamp"] == 0


@pytest.mark.parametrize("seconds", [[0] * 6, [9] * 6, [1, 1, 2, 2, 2, 3]])
def test_motion_goes_by_arrival_while_stamps_stand_still(bench, monkeypatch, seconds):
    clock = SimpleNamespace(monotonic_ns=itertools.count(0, 10**8).__next__)
    monkeypatch.setattr(pipeline_module, "time", clock)
    live, model = bench("motion"), create_model("motion")
    for rgb, second in zip(FRAMES, seconds, strict=True):
        expected = model(rgb)
        for _ in range(2):
            assert np.array_equal(live.show(rgb, second * NS_PER_S), expected)
    assert expected.any()


def test_a_temporal_model_says_when_frames_are_too_far_apart(bench):
    live = bench("motion", "sr")
    for second in (1, 2, 3):
        live.show(FRAMES[second], second * NS_PER_S)
    statuses = live.statuses()
    assert (statuses["motion"].level, statuses["sr"].level) == (Level.WARN, Level.OK)
    assert "0.5 s apart" in statuses["motion"].message
    live.show(FRAMES[4], 3 * NS_PER_S + 10**8)
    assert live.statuses()["motion"].level == Level.OK
