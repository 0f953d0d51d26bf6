import cv2
import numpy as np
import pytest
from support.references import read_frame

from saliency_ros.imaging.decorrelate import principal_channels
from saliency_ros.models.bms import BooleanMap
from saliency_ros.settings import settings_of

LIMITS = [(name, limit) for name, known in settings_of(BooleanMap).items() for limit in known.limits or ()]
HALF_TAPS = [12, 12, 12, 11, 11, 10, 9, 9, 8, 7, 6, 6, 5, 4, 4, 3, 2, 2, 2]  # in 256ths, from the centre


@pytest.fixture(scope="module")
def rgb():
    coarse = np.random.default_rng(0).integers(0, 256, (6, 20, 3), np.uint8)
    return cv2.resize(coarse, (621, 187), interpolation=cv2.INTER_CUBIC)


def plain_attention(mask):
    _, labels = cv2.connectedComponents(mask.astype(np.uint8), connectivity=8)
    surrounded = mask & ~np.isin(labels, np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    dilated = cv2.dilate(surrounded.astype(np.uint8), np.ones((7, 7)))
    return dilated / np.sqrt(max(1, int(dilated.sum())))


def plain_map(rgb):
    """The model with one labelling for each Boolean map, for a picture wider than it is high."""
    height, width = rgb.shape[:2]
    small = cv2.resize(rgb, (400, 400 * height // width), interpolation=cv2.INTER_AREA)
    total = np.zeros(small.shape[:2])
    for projection in principal_channels(cv2.cvtColor(small, cv2.COLOR_BGR2Lab).transpose(2, 0, 1)):
        channel = cv2.medianBlur(projection, 3)
        for threshold in range(channel.min(), channel.max(), 8):
            total += plain_attention(channel > threshold) + plain_attention(channel <= threshold)
    spread = cv2.dilate(np.rint(255 * (total - total.min()) / np.ptp(total)), np.ones((9, 9)))
    taps = np.r_[HALF_TAPS[:0:-1], HALF_TAPS] / 256
    blurred = np.floor(cv2.sepFilter2D(spread, -1, taps, taps) + 0.5).clip(0, 255).astype(np.uint8)
    enlarged = cv2.resize(blurred, (width, height)).astype(np.float32)
    return enlarged / enlarged.max()


@pytest.mark.parametrize("stride", [1, 3], ids=["shrunk", "enlarged"])
def test_equals_the_plain_steps(rgb, stride):
    picture = np.ascontiguousarray(rgb[::stride, ::stride])
    saliency, expected = BooleanMap()(picture), plain_map(picture)
    assert np.abs(saliency - expected).max() < 0.01
    assert np.mean(saliency == expected) > 0.99


@pytest.mark.parametrize(("name", "value"), [*LIMITS, ("swap_red_blue", False)])
def test_each_setting_has_an_effect_and_works_at_its_limits(rgb, name, value):
    saliency = BooleanMap(**{name: value})(rgb)
    assert 0 <= saliency.min() < saliency.max() == 1
    assert not np.allclose(saliency, BooleanMap()(rgb), atol=0.02)


def test_true_lab_is_the_authors_form_of_the_swapped_picture(rgb):
    np.testing.assert_array_equal(BooleanMap(swap_red_blue=False)(rgb), BooleanMap()(rgb[..., ::-1]))


@pytest.mark.parametrize("colour", [0, 255], ids=["dark", "bright"])
def test_only_a_surrounded_region_is_salient(colour):
    rgb = np.full((200, 400, 3), 128, np.uint8)
    rgb[80:120, :40] = colour
    assert not BooleanMap()(rgb).any()
    rgb[80:120, 280:320] = colour
    saliency = BooleanMap()(rgb)
    assert saliency[100, 300] == 1
    assert not saliency[:, :200].any()


@pytest.mark.parametrize("shape", [(1, 5000), (14, 2000), (2000, 14)])
def test_a_working_side_under_three_gives_zeros(shape):
    assert not BooleanMap()(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)).any()


# The values below were measured on the maps of the authors' program.
@pytest.mark.parametrize(
    ("frame", "mean", "top_level"), [("000000_10", 0.1384, 152), ("000104_10", 0.0317, 181)]
)
def test_check_values(kitti, frame, mean, top_level):
    saliency = BooleanMap()(read_frame(kitti, frame))
    assert (saliency.mean() - saliency.min()) / np.ptp(saliency) == pytest.approx(mean, abs=1e-4)
    assert np.isin(saliency, np.arange(top_level + 1, dtype=np.float32) / np.float32(top_level)).all()


@pytest.mark.parametrize(
    ("frame", "mae"),
    [
        ("000104_10", 0.0502),
        ("000100_10", 0.1031),
        ("000102_10", 0.1076),
        ("000038_10", 0.1087),
        ("000043_10", 0.1177),
    ],
)
def test_error_against_traffic_participants(kitti, frame, mae):
    classes = cv2.imread(str(kitti / "training" / "instance" / f"{frame}.png"), cv2.IMREAD_UNCHANGED) >> 8
    error = BooleanMap()(read_frame(kitti, frame)) - ((classes >= 24) & (classes <= 33))
    assert np.abs(error).mean() == pytest.approx(mae, abs=1e-4)
