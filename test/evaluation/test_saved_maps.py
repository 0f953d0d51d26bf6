import numpy as np
import pytest
from support.inputs import smooth_map

from saliency_ros.errors import FrameError
from saliency_ros.evaluation.run.saved_maps import SavedMaps
from saliency_ros.models.densities import DENSITIES, LOG_DENSITIES, PLAIN
from saliency_ros.sources.base import Entry, SourceInfo

SHAPE = (60, 90)
MAPS = [
    saliency / saliency.max()
    for seed in range(3)
    for saliency in [smooth_map(np.random.default_rng(seed), *SHAPE)]
]


def read_back(folder, arrays):
    for number, array in enumerate(arrays):
        np.save(folder / f"{number}.npy", array)
    saved = SavedMaps.open("theirs", folder, SourceInfo("pictures", "", len(arrays), ""))
    return saved.kind, [saved.read(Entry.of("", str(number), None), SHAPE) for number in range(len(arrays))]


def log(values):
    with np.errstate(divide="ignore"):
        return np.log(values)


@pytest.mark.parametrize(
    ("kind", "store"),
    [
        (DENSITIES, lambda values: values / values.sum()),
        (DENSITIES, lambda values: 4 * values.astype(np.float64) / values.sum()),
        (LOG_DENSITIES, lambda values: log(values / values.sum())[None, None]),
        (PLAIN, lambda values: values),
    ],
    ids=["density", "enlarged density", "log-density", "plain"],
)
def test_densities_are_scaled_to_their_peak(tmp_path, kind, store):
    found, maps = read_back(tmp_path, list(map(store, MAPS)))
    assert found == kind
    np.testing.assert_allclose(maps, MAPS, atol=1e-5)


def test_plain_maps_stay_as_they_are_even_if_one_is_faint(tmp_path):
    arrays = [MAPS[0] * np.float32(0.6), MAPS[1] * np.float32(0.005), MAPS[2] * 0]
    np.testing.assert_array_equal(read_back(tmp_path, arrays)[1], arrays)


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [([MAPS[0], MAPS[1] / MAPS[1].sum()], "mixes densities"), ([MAPS[0] - 1], "scale them")],
)
def test_other_values_are_refused(tmp_path, arrays, cause):
    with pytest.raises(FrameError, match=cause):
        read_back(tmp_path, arrays)


@pytest.mark.parametrize(("dtype", "peak"), [(np.uint16, 255), (np.uint8, 1)])
def test_whole_numbers_that_use_next_to_none_of_their_range_are_scaled(tmp_path, dtype, peak):
    stored = [np.rint(saliency * peak).astype(dtype) for saliency in MAPS]
    np.testing.assert_allclose(read_back(tmp_path, stored)[1], np.array(stored) / peak, atol=1e-6)
