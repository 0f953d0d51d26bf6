import numpy as np
import pytest
from support.inputs import noise

from saliency_ros.imaging.pyramid import Pyramid, enlarged_to
from saliency_ros.imaging.resize.reduction import reduce_picture
from saliency_ros.simd.kernel import kernel, kernel_part

SYMMETRIC, LOPSIDED = (1, 5, 10, 10, 5, 1), (1, 1, 5, 10, 10, 5, 1)


@kernel_part
def planes(red, green, blue, scale):
    return red, green, blue, red * blue * scale


@kernel
def reduce_planes(rgb, step, out):
    reduce_picture(rgb, step, planes, 1 / 255, out)


def plain_halving(length, taps):
    if length < 4:
        return np.array([[0.25, 0.5, 0.25] if length == 3 else [0.5, 0.5]])
    matrix = np.zeros((length // 2, length))
    for j in range(length // 2):
        for source, tap in enumerate(taps, start=2 * j + 4 - len(taps)):
            if 0 <= source < length:
                matrix[j, source] = tap
    return matrix / matrix.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("taps", [SYMMETRIC, LOPSIDED])
@pytest.mark.parametrize("shape", [(32, 32), (55, 203), (131, 97)])
def test_levels_match_repeated_halving(shape, taps):
    rgb, pyramid = noise(*shape), Pyramid(shape, taps, last_level=8)
    first = np.empty((4, *pyramid.shapes[0]), np.float32)
    reduce_planes(rgb, pyramid.first_step, first)

    red, green, blue = rgb.transpose(2, 0, 1).astype(float)
    expected = [np.stack([red, green, blue, red * blue / 255])]
    while min(expected[-1].shape[1:]) > 1:
        a, b = (plain_halving(side, taps) for side in expected[-1].shape[1:])
        expected.append(a @ expected[-1] @ b.T)
    for level, plain in zip(pyramid.levels(first), expected[2:], strict=True):
        np.testing.assert_allclose(level, plain, atol=2e-4)


def test_sizes_of_a_kitti_frame():
    shapes = [(93, 310), (46, 155), (23, 77), (11, 38), (5, 19), (2, 9), (1, 4)]
    assert Pyramid((375, 1242), LOPSIDED, last_level=8).shapes == shapes
    assert Pyramid((375, 1242), SYMMETRIC, last_level=4).shapes == shapes[:3]


@pytest.mark.parametrize(
    ("before", "after"),
    [((32, 40), (32, 40)), ((16, 24), (32, 48)), ((50, 1), (128, 32)), ((1, 5000), (32, 5000))],
)
def test_small_pictures_are_enlarged_and_strips_thickened(before, after):
    assert enlarged_to(noise(*before), 32).shape == (*after, 3)
