import numpy as np
import pytest

from saliency_ros.models.aws.fourier import Axis, fast_length, transform

LENGTHS = [1, 2, 3, 4, 6, 8, 9, 12, 16, 18, 24, 27, 32, 54, 64, 162]


def transformed(plane, rows, columns):
    out = np.empty((2, len(columns), len(rows)), np.float32)
    parts = np.ascontiguousarray([plane.real, plane.imag], np.float32)
    transform(parts[None], Axis.of(plane.shape[0], rows), Axis.of(plane.shape[1], columns), out[None])
    return (out[0] + 1j * out[1]).T


@pytest.mark.parametrize("height", LENGTHS)
def test_wanted_outputs_are_those_of_numpy(height):
    rng = np.random.default_rng(height)
    for width in LENGTHS:
        plane = rng.normal(size=(height, width)) + 1j * rng.normal(size=(height, width))
        rows, columns = (rng.integers(0, side, rng.integers(1, 50)) for side in plane.shape)
        expected = np.fft.fft2(plane)[np.ix_(rows, columns)]
        assert np.allclose(transformed(plane, rows, columns), expected, atol=1e-5 * plane.size**0.5)


def test_negative_outputs_give_the_inverse():
    plane = np.random.default_rng(0).normal(size=(24, 36))
    restored = transformed(np.fft.fft2(plane), -np.arange(24), -np.arange(36)) / plane.size
    assert np.allclose(restored, plane, atol=1e-5)


def test_fast_length_is_the_next_product_of_twos_and_threes():
    assert [fast_length(least) for least in (1, 5, 16, 17, 55, 503, 1370)] == [1, 6, 16, 18, 64, 512, 1458]


def test_other_lengths_are_refused():
    with pytest.raises(ValueError, match="twos and threes"):
        Axis.of(10, np.arange(10))
