import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from saliency_ros.imaging.banded import selection
from saliency_ros.models.cas.similar_patches import SimilarPatches
from saliency_ros.models.cas.window_search import WindowSearch


def patches_and_centres(planes, radius, step):
    padded = np.pad(planes, ((0, 0), (radius, radius), (radius, radius)), "symmetric")
    patches = sliding_window_view(padded, (3, 2 * radius + 1, 2 * radius + 1))[0, ::step, ::step]
    rows, columns = np.indices(patches.shape[:2]).reshape(2, -1) * step + 0.5
    return patches.reshape(len(rows), -1), (columns + 1j * rows) / max(planes.shape[1:])


@pytest.mark.parametrize("seed", range(30))
def test_equals_a_plain_search(seed):
    rng = np.random.default_rng(seed)
    height, width, radius, step, count = rng.integers((2, 2, 1, 2, 2), (30, 30, 5, 9, 20)).tolist()
    planes = rng.uniform(-1, 1, (3, height, width)).astype(np.float32)
    views = [(selection(np.arange(0, height, by)), selection(np.arange(0, width, by))) for by in (1, 2)]
    colour, position = SimilarPatches(views, radius, step, count)(planes)

    own, reduced = (patches_and_centres(planes[:, ::by, ::by], radius, step) for by in (1, 2))
    patches, centres = map(np.concatenate, zip(own, reduced, strict=True))
    distances = np.linalg.norm(own[0][:, None] - patches, axis=2)
    nearest = distances.argsort(axis=1)[:, :count]
    expected = np.take_along_axis(distances, nearest, 1)
    assert colour.shape == (-(-height // step), -(-width // step), nearest.shape[1])
    assert np.allclose(colour.ravel() / colour.max(), expected.ravel() / expected.max(), atol=1e-3)
    # Rounding may exchange neighbours that are almost equally near.
    clear = (np.abs(expected[..., None] - distances[:, None]) < 0.01).sum(axis=2) == 1
    apart = np.abs(centres[nearest] - own[1][:, None])
    assert np.allclose(position.reshape(apart.shape)[clear], apart[clear], atol=1e-5)


def test_the_most_distant_windows_do_not_overflow():
    search = WindowSearch(np.array([True, False, False] * 2), 2, 2, 66, 154)
    tape = search.new_tape()
    tape[:3], tape[3:6] = search.value_limit, -search.value_limit
    distances, cells = search(tape)
    assert cells.tolist() == [[0, 3], [3, 0]]
    assert np.allclose(distances, [0, 2 * search.value_limit * 154**0.5])
