import numpy as np
import pytest

from saliency_ros.models.cas.focus_distance import distance_to


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (9, 17), (37, 70)])
@pytest.mark.parametrize("share", [0, 0.02, 0.5])
def test_equals_the_least_of_all_distances(shape, share):
    draws = np.random.default_rng(0).random(shape)
    foci = draws <= max(share, draws.min())
    offsets = np.indices(shape)[..., None] - np.array(foci.nonzero())[:, None, None]
    assert np.allclose(distance_to(foci), np.hypot(*offsets).min(axis=2))
