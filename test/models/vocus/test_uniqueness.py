import cv2
import numpy as np
import pytest

from saliency_ros.models.vocus.uniqueness import column_tops, count_peaks, mean_by_uniqueness, uniqueness


def summits(plane, floor):
    overtopped = cv2.dilate(plane, np.ones((3, 3))) > plane
    found = 0
    for level in np.unique(plane[plane > floor]):
        count, plateaus = cv2.connectedComponents((plane == level).astype(np.uint8))
        found += sum(not overtopped[plateaus == label].any() for label in range(1, count))
    return found


@pytest.mark.parametrize("levels", [3, 6, 200])
@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (16, 16), (21, 49)])
def test_counts_each_plateau_with_nothing_higher_beside_it_once(shape, levels):
    plane = np.random.default_rng(levels).integers(0, levels, shape).astype(np.float32)
    assert count_peaks(plane, column_tops(plane), 1.0) == summits(plane, 1)


def test_weights_fall_with_the_strong_peaks_and_vanish_for_a_faint_map():
    maps, out = np.zeros((3, 5, 20), np.float32), np.empty((5, 20), np.float32)
    maps[0, 2, [3, 9]] = 1, 0.5
    maps[1, 0, ::5] = 0.3
    maps[2, 4, 4] = 0.04
    assert uniqueness(maps).tolist() == [1, 0.5, 0]
    mean_by_uniqueness(maps, out)
    assert np.allclose(out, (maps[0] + 0.5 * maps[1]) / 1.5)
    mean_by_uniqueness(maps[2:], out)
    assert not out.any()
