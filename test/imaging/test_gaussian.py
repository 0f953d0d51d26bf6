import numpy as np
import pytest

from saliency_ros.imaging.gaussian import bell_along


def test_centre_and_deviation_are_shares_of_the_axis():
    assert bell_along(10, 0.25, 0.2)[[0, 2, 4]] == pytest.approx(np.exp([-0.5, 0, -0.5]))


@pytest.mark.parametrize("length", [1, 2, 375, 1242])
def test_a_centred_bell_is_exactly_symmetric(length):
    heights = bell_along(length, 0.5, 0.25)
    np.testing.assert_array_equal(heights, heights[::-1])
