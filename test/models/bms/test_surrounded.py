import cv2
import numpy as np
import pytest

from saliency_ros.models.bms.surrounded import escape_levels


def surrounded(mask):
    _, labels = cv2.connectedComponents(mask.astype(np.uint8), connectivity=8)
    return mask & ~np.isin(labels, np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1]])


@pytest.mark.parametrize("shape", [(60, 6, 90), (41, 1, 300), (3, 2, 3), (50, 3, 3), (2, 2, 9), (9, 1, 1)])
def test_equals_labelling_each_threshold(shape):
    levels = np.random.default_rng(0).integers(0, 12, shape, np.uint8)
    escape = escape_levels(levels)
    for picture in range(shape[1]):
        for k in range(12):
            upper = levels[:, picture] > k
            np.testing.assert_array_equal(upper & (escape[:, picture] <= k), surrounded(upper))


def test_follows_a_winding_path_to_its_end():
    maze = np.zeros((101, 101), np.uint8)
    maze[1:-1:2, 1:-1] = maze[2:-1:4, -2] = maze[4:-1:4, 1] = 255
    assert not escape_levels(maze[:, None]).any()
    maze[0, 1] = 9
    np.testing.assert_array_equal(escape_levels(maze[:, None])[:, 0], np.minimum(maze, 9))
