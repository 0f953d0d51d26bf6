import itertools

import cv2
import numpy as np
import pytest

from saliency_ros.models.mss.symmetry import Symmetry


def with_angles(grey, inner, outer, sigma):
    gx, gy = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    strength = np.pad(np.log1p(np.hypot(gx, gy))[1:-1, 1:-1], outer + 1)
    angle = np.pad(np.arctan2(gy, gx), outer)
    total = 0
    for dy, dx in itertools.product(range(-outer, outer + 1), repeat=2):
        if max(abs(dy), abs(dx)) >= inner:
            g1, g2 = (np.roll(angle, (s * dy, s * dx), (0, 1)) - np.arctan2(dy, dx) for s in (1, -1))
            l1, l2 = (np.roll(strength, (s * dy, s * dx), (0, 1)) for s in (1, -1))
            nearness = np.exp(-4 * (dy**2 + dx**2) / (2 * sigma**2))
            total += l1 * l2 * (1 - np.cos(g1 + g2)) * (1 - np.cos(g1 - g2)) * nearness
    return total[outer:-outer, outer:-outer]


@pytest.mark.parametrize("ring", [(3, 7, 16), (1, 1, 2), (2, 5, 4)])
@pytest.mark.parametrize("shape", [(23, 37), (3, 16), (40, 5)])
def test_equals_the_papers_form(shape, ring):
    grey = np.random.default_rng(0).random(shape, np.float32)
    ours, expected = Symmetry(*ring)(grey), with_angles(grey, *ring)
    assert np.allclose(ours / ours.max(), expected / expected.max(), atol=1e-5)
