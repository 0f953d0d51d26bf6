import numpy as np
import pytest
from support.inputs import smooth_map, write_picture

from saliency_ros.attention.ignore import IgnoreMask
from saliency_ros.attention.overlay import overlay
from saliency_ros.attention.regions import find_regions
from saliency_ros.errors import SettingError

NO_MARGINS = {"top": 0, "bottom": 0, "left": 0, "right": 0}


@pytest.mark.parametrize("seed", range(20))
def test_regions_keep_to_the_frame_the_budget_and_their_order(seed):
    rng = np.random.default_rng(seed)
    height, width = rng.integers(1, 700, 2) if seed > 1 else [(1, 16000), (16000, 2)][seed]
    saliency = smooth_map(rng, height, width) if seed % 2 else rng.random((height, width), np.float32)
    budget = rng.uniform(0.01, 0.6)
    regions, scores = find_regions(saliency, budget, 5)
    boxes = [region.box for region in regions]
    assert 1 <= len(boxes) <= 5
    assert sum(box.width * box.height for box in boxes) <= budget * saliency.size
    assert scores[:, 0].tolist() == sorted(scores[:, 0], reverse=True)
    for box in boxes:
        assert box.width / 2 <= box.center_x <= width - box.width / 2
        assert box.height / 2 <= box.center_y <= height - box.height / 2


def test_regions_surround_the_peaks_strongest_first():
    y, x = np.indices((375, 1242))
    saliency = sum(
        h * np.exp(-((x - cx) ** 2 + (y - cy) ** 2) / 5000) for h, cx, cy in [(0.6, 200, 100), (1, 900, 250)]
    )
    regions, _ = find_regions(saliency.astype(np.float32), 0.1, 16)
    np.testing.assert_allclose(
        [(r.box.center_x, r.box.center_y) for r in regions], [(900, 250), (200, 100)], atol=11
    )
    assert sum(region.box.width * region.box.height for region in regions) > 0.08 * saliency.size


def test_a_flat_map_has_no_region():
    assert find_regions(np.zeros((50, 50), np.float32), 0.5, 4)[0] == []


def test_overlay_is_yellow_where_salient():
    low, high = overlay(np.zeros((1, 2, 3), np.uint8), np.array([[0, 1]], np.float32))[0]
    assert low.max() < 5
    assert min(high[:2]) > high[2]


def test_margins_are_ignored():
    saliency = np.ones((10, 20), np.float32)
    IgnoreMask("", top=0.3, bottom=0.1, left=0, right=0.25).apply(saliency)
    assert saliency.sum() == saliency[3:9, :15].sum() == 90


@pytest.mark.parametrize("white", [np.uint8(1), np.uint8(255), np.uint16(65535), np.full(3, 255, np.uint8)])
def test_a_mask_is_stretched_to_the_frame(white, tmp_path):
    write_picture(tmp_path / "mask.png", np.array([[white * 0], [white]], white.dtype))
    saliency = np.ones((10, 20), np.float32)
    IgnoreMask(str(tmp_path / "mask.png"), **NO_MARGINS).apply(saliency)
    assert saliency.sum() == saliency[:5].sum() == 100


def test_a_missing_mask_is_refused():
    with pytest.raises(SettingError, match=r"ignore_mask: nowhere\.png"):
        IgnoreMask("nowhere.png", **NO_MARGINS)
