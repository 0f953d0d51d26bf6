import numpy as np
import pytest
from support.bands import apply

from saliency_ros.models.vocus.nodes import spread_nodes, through_nodes


@pytest.mark.parametrize("spacing", [0, 1, 1.3, 3, 16])
@pytest.mark.parametrize("length", [1, 2, 5, 8, 100])
def test_nodes_restore_a_polynomial(length, spacing):
    nodes = spread_nodes(length, spacing)
    assert (nodes[0], nodes[-1]) == (0, length - 1)
    assert np.all((np.diff(nodes) >= 1) & (np.diff(nodes) <= max(np.ceil(spacing), 1)))
    values = (np.arange(length) - 2.5) ** min(len(nodes) - 1, 3)
    assert np.allclose(apply(through_nodes(nodes), values[nodes]), values)
