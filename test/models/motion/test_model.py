import cv2
import numpy as np
import pytest
from support.inputs import noise, small_frame

from saliency_ros import create_model
from saliency_ros.models.motion.ego_flow import still_flow

PERIOD_NS = 100_000_000
BOX = np.s_[30:60, 200:240]


def driving_flow(advance, pan):
    """The flow of a road between walls at uneven distances, which no homography explains."""
    y, x = np.mgrid[-50:50, -150:150] / 180
    rate = advance * np.maximum(y + 0.02, np.abs(x - 0.05) * np.where(x > 0, 0.3, 0.15))
    flow = [rate * (x - 0.05) + pan * (1 + x * x), rate * (y + 0.02) + pan * x * y]
    return (np.dstack(flow) * 180).astype(np.float32)


def own_speed(flow):
    return np.linalg.norm(flow - still_flow(flow, np.ones(flow.shape[:2], np.float32)), axis=2)


@pytest.mark.parametrize(("advance", "pan"), [(-0.3, 0), (-0.3, 0.02), (0.2, -0.01), (0, 0), (0, 0.02)])
def test_parallax_is_explained_and_a_crossing_object_is_not(advance, pan):
    flow = driving_flow(advance, pan)
    flow[BOX] += (0, 3)
    speed = own_speed(flow)
    assert np.median(speed[BOX]) > 2
    speed[BOX] = 0
    assert speed.max() < 0.3


def test_a_vehicle_that_keeps_its_distance_shows():
    flow = driving_flow(-0.3, 0)
    flow[70:90, 145:175] = 0
    assert np.median(own_speed(flow)[70:90, 145:175]) > 0.5


def test_a_patch_that_moves_against_a_pan_is_the_peak():
    scene = cv2.resize(noise(30, 80), (320, 120), interpolation=cv2.INTER_CUBIC)
    before, after = scene[:, :300].copy(), scene[:, 3:303].copy()
    before[BOX] = after[32:62, 202:242] = scene[80:110, :40]
    model = create_model("motion")
    assert not model(before).any()
    saliency = model(after)
    assert saliency[BOX].mean() > 0.5
    assert saliency[:, :150].max() < 0.1
    assert model(after).max() < 0.01


@pytest.mark.parametrize("stamp_ns", [0, PERIOD_NS, 7 * PERIOD_NS])
def test_a_jump_or_a_gap_starts_afresh(stamp_ns):
    model = create_model("motion")
    model(small_frame(0)[0], stamp_ns=PERIOD_NS)
    assert not model(small_frame(1)[0], stamp_ns=stamp_ns).any()
    assert model(small_frame(2)[0], stamp_ns=stamp_ns + PERIOD_NS).any()


def test_a_reset_another_size_and_a_blank_frame_start_afresh():
    model, rgb = create_model("motion"), small_frame(1)[0]
    for interrupt in (model.reset, lambda: model(rgb[1:]), lambda: model(rgb * 0)):
        model(small_frame(0)[0])
        interrupt()
        assert not model(rgb).any()
