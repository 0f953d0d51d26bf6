import numpy as np
import pytest
from numba.core.errors import LoweringError

from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import (
    LANES,
    filled,
    lane_max,
    lane_min,
    lane_sum,
    load,
    load_one,
    load_pixels,
    load_whole,
    maximum,
    minimum,
    prevent_unrolling,
    store,
)


@kernel
def copy_first_row(source, out):
    store(out, (0, 0), load(source, (0, 0)))


@kernel
def split_first_row(rgb, out):
    channels = load_pixels(rgb, (0, 0, 0))
    for channel in range(3):
        store(out, (channel, 0), channels[channel])


@kernel
def add_windows(source, count, out):
    total = filled(0)
    for x in range(count):
        prevent_unrolling()
        total += load_whole(source, (0, x))
    store(out, (0,), total)


@kernel
def calculate(values, out):
    a, b = load(values, (0, 0)), load(values, (1, 0))
    store(out, (0, 0), abs(a - b) / (2 + b * b))
    store(out, (1, 0), maximum(a, 0) - minimum(a, b) * load_one(values, (1, 3)))
    return lane_sum(a), lane_min(a), lane_max(a)


@pytest.mark.parametrize("width", [1, 3, LANES - 1, LANES])
def test_nothing_past_the_end_of_a_row_is_read_or_written(width):
    wide, narrow = np.ones((2, LANES), np.float32), np.full((2, width), 5, np.float32)
    copy_first_row(narrow, wide)
    assert wide[0].tolist() == [5] * width + [0] * (LANES - width)
    copy_first_row(np.ones_like(wide), narrow)
    assert narrow.tolist() == [[1] * width, [5] * width]


@pytest.mark.parametrize("width", [1, LANES - 1, LANES])
def test_pixels_are_split_into_channels(width):
    rgb = np.random.default_rng(0).integers(0, 256, (2, width, 3), dtype=np.uint8)
    out = np.empty((3, LANES), np.float32)
    split_first_row(rgb, out)
    assert np.array_equal(out, np.pad(rgb[0].T, ((0, 0), (0, LANES - width))))


@pytest.mark.parametrize("count", [0, 1, 5])
def test_whole_lanes_run_on_into_the_next_row(count):
    source = np.arange(2 * LANES, dtype=np.float32).reshape(2, LANES)
    out = np.empty(LANES, np.float32)
    add_windows(source, count, out)
    assert out.tolist() == [sum(range(lane, lane + count)) for lane in range(LANES)]


def test_arithmetic_matches_numpy():
    a, b = values = np.random.default_rng(0).standard_normal((2, LANES), np.float32)
    out = np.empty_like(values)
    assert calculate(values, out) == pytest.approx((a.sum(), a.min(), a.max()), abs=1e-5)
    assert np.allclose(out, [abs(a - b) / (2 + b * b), np.maximum(a, 0) - np.minimum(a, b) * b[3]], atol=1e-6)


def test_strided_array_is_refused():
    with pytest.raises((TypeError, LoweringError), match="C-contiguous"):  # older Numba wraps the error
        copy_first_row(np.ones((4, 40), np.float32)[:, ::2], np.ones((2, LANES), np.float32))
