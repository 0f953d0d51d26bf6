import pytest

from saliency_ros.imaging.fade import border_fade


def test_ramps_at_both_ends():
    rows, _ = border_fade((10, 32), 4)
    assert rows == pytest.approx([0.2, 0.4, 0.6, 0.8, 1, 1, 0.8, 0.6, 0.4, 0.2])


def test_shorter_side_limits_the_width_of_both_axes():
    rows, columns = border_fade((3, 5), 4)
    assert (rows.tolist(), columns.tolist()) == ([0.5, 1, 0.5], [0.5, 1, 1, 1, 0.5])
