import numpy as np
import pytest

from saliency_ros.imaging.decorrelate import principal_channels, stretch_to_bytes


@pytest.mark.parametrize("seed", range(8))
def test_channels_are_the_stretched_projections_with_fixed_signs(seed):
    rng = np.random.default_rng(seed)
    colours = (128 + 15 * rng.normal(size=(3, 3)) @ rng.normal(size=(3, 2000))).clip(0, 255).astype(np.uint8)
    _, second, first = np.linalg.eigh(np.cov(colours))[1].T
    first, second = (axis * np.sign(max(axis, key=abs)) for axis in (first, second))

    channels = principal_channels(colours.reshape(3, 40, 50))

    for channel, axis in zip(channels, (first, second, np.cross(first, second)), strict=True):
        projection = axis @ colours
        expected = 255 * (projection - projection.min()) / np.ptp(projection)
        assert np.abs(channel.reshape(-1) - expected).max() < 0.501


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_rounding_noise_makes_no_channel(count):
    rng = np.random.default_rng(count)
    palette = rng.integers(0, 256, (3, count), np.uint8)
    assert len(principal_channels(palette[:, rng.integers(0, count, (40, 50))])) == count - 1


def test_one_faint_pixel_makes_a_channel():
    planes = np.full((3, 400, 400), 200, np.uint8)
    planes[1, 7, 9] += 1
    (channel,) = principal_channels(planes)
    assert channel[7, 9] == channel.sum() == 255


def test_stretching_rounds_halves_to_even_and_a_constant_to_zero():
    assert stretch_to_bytes(np.float32([[0, 1, 3, 510]])).tolist() == [[0, 0, 2, 255]]
    assert not stretch_to_bytes(np.full((3, 3), 7, np.float32)).any()
