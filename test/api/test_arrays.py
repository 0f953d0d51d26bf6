import numpy as np
import pytest
from support.inputs import smooth_map, write_coco

from saliency_ros import SaliencyError, create_model, evaluate, find_regions, open_source, score_objects

SCORES = ["percentile", "mean", "peak", "ops_25", "ops_50", "ops_75", "pixels"]


def test_frames_and_scores_by_hand_equal_the_evaluators(tmp_path):
    coco, model = write_coco(tmp_path), create_model("sr")
    frames = open_source(coco)
    first, empty = frames
    assert (len(frames), first.name, frames[-1].name, empty.boxes.shape, empty.labels) == (
        2,
        "0",
        "1",
        (0, 4),
        (),
    )
    assert [frame.name for frame in frames[::-1]] == ["1", "0"]
    assert first.boxes[0].tolist() == [10, 10, 30, 20]
    objects = evaluate(coco, ["sr"]).objects
    assert first.classes == objects["class"].tolist()
    np.testing.assert_allclose(
        score_objects(model(first.rgb), first.masks)[SCORES], objects[SCORES], rtol=1e-12
    )
    assert score_objects(model(empty.rgb), empty.masks).empty


def test_an_unreadable_frame_is_skipped_with_a_warning(small_kitti, caplog):
    (small_kitti / "training/image_2/000001_10.png").write_text("junk")
    frames = list(open_source(small_kitti, classes=["car", "person"]))
    assert [frame.index for frame in frames] == [0, 2, 3, 4, 5]
    assert set(frames[0].classes) == {"car", "person"}
    assert "skipped frame 000001_10" in caplog.text


@pytest.mark.parametrize("seed", range(5))
def test_a_box_scores_as_its_mask_and_as_the_definition_says(seed):
    rng = np.random.default_rng(seed)
    saliency, corners = smooth_map(rng, 50, 80), rng.integers(0, 40, (6, 2))
    boxes = np.hstack([corners, corners + rng.integers(1, 30, (6, 2))])
    masks = np.zeros((6, 50, 80), bool)
    for mask, (x0, y0, x1, y1) in zip(masks, boxes, strict=True):
        mask[y0:y1, x0:x1] = True
    table = score_objects(np.asfortranarray(saliency, np.float64), boxes)
    assert table.equals(score_objects(saliency, masks))
    medians = [np.sort(saliency[mask])[(mask.sum() - 1) // 2] for mask in masks]
    assert table["percentile"].tolist() == [(saliency < median).mean() for median in medians]


@pytest.mark.parametrize("budget", [0.02, 0.1, 0.5])
def test_regions_keep_to_the_budget(budget):
    boxes = find_regions(smooth_map(np.random.default_rng(0), 200, 300), budget)
    assert 0 < np.prod(boxes[:, 2:] - boxes[:, :2], axis=1).sum() <= budget * 200 * 300
    assert find_regions(np.zeros((20, 30)), budget).shape == (0, 4)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: score_objects(np.full((4, 4), 255, np.uint8), [[0, 0, 1, 1]]), "not within"),
        (lambda: score_objects(np.zeros((4, 4)), [[0, 0, 1, 1, 0.9]]), "N x 4"),
        (lambda: score_objects(np.zeros((4, 4)), [[3, 3, 1, 1]]), "ends before it begins"),
        (lambda: score_objects(np.zeros((4, 4)), np.zeros((1, 3, 4), bool)), "like the map"),
        (lambda: score_objects(np.zeros((4, 4)), np.full((1, 4, 4), 0.1)), "soft"),
        (lambda: find_regions(np.zeros((4, 4, 3))), "H x W"),
        (lambda: find_regions(np.zeros((4, 4)), 10), "budget must be"),
    ],
)
def test_bad_arrays_are_refused(call, cause):
    with pytest.raises(SaliencyError, match=cause):
        call()
