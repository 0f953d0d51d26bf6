import cv2
import numpy as np
import pytest

from saliency_ros.imaging.interpolation import linear, sharp_cubic, spread_nodes, through_nodes


def apply(band, values):
    return (values[band.sources] * band.weights).sum(axis=1)


@pytest.mark.parametrize(("matrix", "mode"), [(linear, cv2.INTER_LINEAR), (sharp_cubic, cv2.INTER_CUBIC)])
@pytest.mark.parametrize(("inputs", "outputs"), [(1, 5), (7, 7), (12, 47), (47, 23), (3, 1)])
def test_resizes_as_opencv_does(matrix, mode, inputs, outputs):
    values = np.random.default_rng(0).random(inputs)
    expected = cv2.resize(values[None], (outputs, 1), interpolation=mode)[0]
    assert np.allclose(apply(matrix(inputs, outputs), values), expected, atol=1e-5)


@pytest.mark.parametrize("spacing", [0, 1, 1.3, 3, 16])
@pytest.mark.parametrize("length", [1, 2, 5, 8, 100])
def test_nodes_restore_a_polynomial(length, spacing):
    nodes = spread_nodes(length, spacing)
    assert (nodes[0], nodes[-1]) == (0, length - 1)
    assert np.all((np.diff(nodes) >= 1) & (np.diff(nodes) <= max(np.ceil(spacing), 1)))
    values = (np.arange(length) - 2.5) ** min(len(nodes) - 1, 3)
    assert np.allclose(apply(through_nodes(nodes), values[nodes]), values)
