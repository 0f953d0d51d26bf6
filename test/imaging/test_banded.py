import numpy as np
import pytest
from scipy import ndimage

from saliency_ros.imaging.banded import Band, diagonal, round_half_up, selection, smoothing
from saliency_ros.imaging.blocks import Separable, apply_horizontal
from saliency_ros.imaging.gaussian import bell_taps


def random_band(rng, inputs, outputs):
    sources = np.arange(outputs)[:, None] * inputs // outputs + rng.integers(-4, 5, (outputs, 5))
    band = Band(np.clip(sources, 0, inputs - 1), rng.standard_normal((outputs, 5)))
    return band, dense(band, inputs)


def dense(band, inputs):
    return (np.eye(inputs)[band.sources] * band.weights[..., None]).sum(axis=1)


def test_chain_is_the_matrix_product():
    rng = np.random.default_rng(0)
    (later, a), (earlier, b) = random_band(rng, 20, 33), random_band(rng, 50, 20)
    assert np.allclose(dense(later @ earlier, 50), a @ b)
    assert np.allclose(dense(selection(np.array([4, 4, 1])) @ diagonal(a[0]), 20), np.diag(a[0])[[4, 4, 1]])


def test_smoothing_repeats_the_edges():
    expected = ndimage.gaussian_filter1d(np.eye(9), 1.5, axis=0, mode="nearest", truncate=2)
    assert np.allclose(dense(smoothing(bell_taps(1.5, 3), 9), 9), expected)


def test_halves_round_upwards():
    assert [round_half_up(value) for value in (0.49, 0.5, 1.5, 2.5)] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("before", "after"), [((1, 1), (1, 1)), ((8, 16), (16, 32)), ((50, 70), (9, 17)), ((3, 45), (31, 2))]
)
def test_blocks_give_the_dense_product(before, after):
    rng = np.random.default_rng(1)
    (vertical, a), (horizontal, b) = (random_band(rng, *sides) for sides in zip(before, after, strict=True))
    maps = rng.random((3, *before), np.float32)
    assert np.allclose(Separable.of(vertical, horizontal)(maps), a @ maps @ b.T, atol=1e-5)


def test_the_horizontal_axis_can_be_applied_alone():
    plane = np.random.default_rng(0).random((37, 150), np.float32)
    blur = Separable.of(*(smoothing(bell_taps(2, 5), side) for side in plane.shape))
    out = np.empty_like(plane)
    between = Separable.of(smoothing(bell_taps(2, 5), 37), smoothing(np.ones(1), 150))(plane[None])[0]
    apply_horizontal(blur.horizontal, between, out)
    assert np.allclose(out, blur(plane[None])[0])
