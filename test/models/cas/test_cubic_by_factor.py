import numpy as np
import pytest
from support.bands import apply

from saliency_ros.models.cas.cubic_by_factor import cubic_by_factor


@pytest.mark.parametrize(("factor", "length"), [(1, 77), (0.8, 62), (0.3, 24), (0.25, 20), (0.2 / 0.3, 52)])
def test_cubic_samples_are_spaced_by_the_factor_not_the_rounded_length(factor, length):
    ramp = apply(cubic_by_factor(77, factor), np.arange(77) + 0.5)
    assert np.allclose(ramp[3:-3], (np.arange(length)[3:-3] + 0.5) / factor, atol=0.03)
    assert np.allclose(apply(cubic_by_factor(1, factor), np.array([5])), [5])
