"""CC, AUC and shuffled AUC against scikit-learn, NumPy and pysaliency."""

import numpy as np
import pytest
from support.commands import rows, saliency
from support.inputs import noise, smooth_map, write_picture

from saliency_ros import create_model
from saliency_ros.evaluation.metrics.auc import TargetMetrics
from saliency_ros.evaluation.metrics.position import AnnotationPosition

roc_auc_score = pytest.importorskip("sklearn.metrics", reason="needs the test extra").roc_auc_score

SHAPE = (40, 60)
MAPS = {
    "noise": lambda rng, shape: rng.random(shape),
    "smooth": lambda rng, shape: smooth_map(rng, *shape),
    "heavy ties": lambda rng, shape: rng.integers(0, 5, shape) / 4,
    "bytes": lambda rng, shape: rng.integers(0, 256, shape) / 255,
    "only 0 and 1": lambda rng, shape: rng.random(shape) < 0.3,
    "clipped": lambda rng, shape: rng.normal(0.5, 1, shape).clip(0, 1),
    "nearly all 0": lambda rng, shape: rng.random(shape) * (rng.random(shape) < 0.01),
    "clustered at 0": lambda rng, shape: rng.random(shape) ** 40,
    "clustered at 0.5": lambda rng, shape: 0.5 + rng.integers(-20, 20, shape) * 2.0**-24,
    "clustered at 1": lambda rng, shape: 1 - rng.integers(0, 40, shape) * 2.0**-24,
    "tiny": lambda rng, shape: rng.random(shape) * 1e-30,
}
every_map = pytest.mark.parametrize("kind", MAPS)


def make_map(kind, rng, shape=SHAPE):
    return MAPS[kind](rng, shape).astype(np.float32)


def boxes(rng, shape=SHAPE, count=3):
    """Targets that gather about the centre, as on a road."""
    mask = np.zeros(shape, bool)
    for _ in range(count):
        top, left = (rng.normal(0.45, 0.12, 2).clip(0, 0.9) * shape).astype(int)
        height, width = (rng.uniform(0.05, 0.15, 2) * shape).astype(int) + 1
        mask[top : top + height, left : left + width] = True
    return mask


def stretched(image, shape):
    """Each pixel takes the value under its centre."""
    down, across = (
        (2 * np.arange(new) + 1) * old // (2 * new) for old, new in zip(image.shape, shape, strict=True)
    )
    return image[np.ix_(down, across)]


def position_of(masks):
    position = AnnotationPosition.empty(masks[0].shape)
    for mask in masks:
        position.add_frame(position.cells_of(mask))
    return position


def measure(values, mask, position=None):
    return TargetMetrics(mask.astype(np.uint16) * 256, position).measure(values)


def expected(values, masks, index, grid=None):
    """Straight from the definitions: each other frame shares one weight out among its targets' pixels."""
    others = (stretched(mask, grid or values.shape) for at, mask in enumerate(masks) if at != index)
    others = stretched(sum(mask / max(mask.sum(), 1) for mask in others), values.shape).ravel()
    truth, values = masks[index].ravel(), values.ravel().astype(np.float64)
    return [
        np.corrcoef(values, truth)[0, 1],
        roc_auc_score(truth, values),
        roc_auc_score(truth, values, sample_weight=np.where(truth, 1, others)),
    ]


@every_map
@pytest.mark.parametrize("seed", range(3))
def test_equal_to_scikit_learn_and_numpy(kind, seed):
    rng = np.random.default_rng(seed)
    values, masks = make_map(kind, rng), [boxes(rng) for _ in range(6)]
    for index, mask in enumerate(masks):
        found = measure(values, mask, position_of(masks))
        assert found == pytest.approx(expected(values, masks, index), abs=1e-7)


@every_map
def test_equal_to_pysaliency(pysaliency, kind):
    """Each target pixel is a fixation. It pools them, which weighs frames alike if they have equally many."""

    class Given(pysaliency.SaliencyMapModel):
        def __init__(self, maps):
            super().__init__()
            self.maps = maps

        def _saliency_map(self, stimulus):
            return self.maps[stimulus[0, 0]]

    def fixations_at(masks):
        frame, y, x = np.nonzero(masks)
        return pysaliency.Fixations.create_without_history(x, y, frame)

    rng = np.random.default_rng(0)
    maps, first = [make_map(kind, rng) for _ in range(4)], boxes(rng)
    masks = [np.roll(first, rng.integers(-6, 6, 2), (0, 1)) for _ in maps]
    stimuli = pysaliency.Stimuli([np.full(SHAPE, index, np.uint8) for index in range(4)])
    model, fixations = Given(maps), fixations_at(masks)

    def shuffled_off_targets(_stimuli, _fixations, at):
        # Its own shuffling keeps the other frames' fixations that fall on this frame's targets.
        negatives = fixations_at(np.array(masks) & ~masks[fixations.n[at]])
        return negatives.x, negatives.y

    theirs = [
        model.CCs(stimuli, Given(masks)),
        model.AUC_per_image(stimuli, fixations, nonfixations="unfixated"),
        model.AUC_per_image(stimuli, fixations, nonfixations=shuffled_off_targets),
    ]
    ours = [measure(values, mask, position_of(masks)) for values, mask in zip(maps, masks, strict=True)]
    np.testing.assert_allclose(ours, np.transpose(theirs), atol=1e-7, rtol=0)


@every_map
@pytest.mark.parametrize("targets", [1, 2, 3, SHAPE[0] * SHAPE[1] - 1])
def test_very_few_targets_or_negatives(kind, targets):
    rng = np.random.default_rng(targets)
    values = make_map(kind, rng)
    masks = [rng.permutation(values.size).reshape(SHAPE) < targets, np.ones(SHAPE, bool)]
    assert measure(values, masks[0], position_of(masks)) == pytest.approx(
        expected(values, masks, 0), abs=1e-7
    )


def test_more_distinct_values_than_the_table_has_places():
    rng = np.random.default_rng(0)
    values, masks = make_map("noise", rng, (400, 700)), list(rng.random((3, 400, 700)) < 0.6)
    assert measure(values, masks[0], position_of(masks)) == pytest.approx(
        expected(values, masks, 0), abs=1e-7
    )


@pytest.mark.parametrize("level", [0, 0.1, 1])
def test_a_constant_map_scores_as_chance(level):
    rng = np.random.default_rng(0)
    masks = [boxes(rng) for _ in range(3)]
    assert measure(np.full(SHAPE, level, np.float32), masks[0], position_of(masks)) == [0, 0.5, 0.5]


def test_the_reference_itself_is_perfect_and_its_inverse_the_worst():
    rng = np.random.default_rng(0)
    masks = [boxes(rng) for _ in range(3)]
    values = masks[0].astype(np.float32)
    assert measure(values, masks[0], position_of(masks)) == pytest.approx([1, 1, 1])
    assert measure(1 - values, masks[0], position_of(masks)) == pytest.approx([-1, 0, 0])


@pytest.mark.parametrize("is_target", [False, True])
def test_no_scores_without_both_targets_and_negatives(is_target):
    rng = np.random.default_rng(0)
    masks = [np.full(SHAPE, is_target), boxes(rng)]
    assert np.isnan(measure(make_map("noise", rng), masks[0], position_of(masks))).all()


def test_no_shuffled_auc_without_targets_elsewhere():
    rng = np.random.default_rng(0)
    values, mask = make_map("noise", rng), boxes(rng)
    for position in (None, position_of([mask]), position_of([mask, mask])):
        assert np.isnan(measure(values, mask, position)).tolist() == [False, False, True]


def test_frames_of_other_sizes_are_stretched():
    """The mean position is kept on the first frame's grid, which costs a little at the targets' edges."""
    rng = np.random.default_rng(0)
    shapes = [(375, 1242), (370, 1224), (376, 1241), (240, 320), (480, 640)]
    masks = [boxes(rng, shape) for shape in shapes]
    for index, mask in enumerate(masks):
        values = make_map("smooth", rng, mask.shape)
        found, exact = measure(values, mask, position_of(masks)), expected(values, masks, index)
        assert found[:2] == pytest.approx(exact[:2], abs=1e-7)
        assert found[2] == pytest.approx(exact[2], abs=0.01)
        assert found[2] == pytest.approx(expected(values, masks, index, shapes[0])[2], abs=2e-4)


def test_a_map_that_knows_only_position_has_a_shuffled_auc_near_a_half():
    rng = np.random.default_rng(0)
    masks = [boxes(rng) for _ in range(300)]
    position, centre = position_of(masks), create_model("gaussian")(noise(*SHAPE))
    _, auc, sauc = np.mean([measure(centre, mask, position) for mask in masks], axis=0)
    assert auc > 0.85
    assert sauc == pytest.approx(0.5, abs=0.04)


def test_a_few_large_objects_at_the_side_do_not_reward_the_centre():
    rng = np.random.default_rng(0)
    masks = [boxes(rng) for _ in range(300)]
    for mask in masks[::10]:
        mask[:, :15] = True
    position, centre = position_of(masks), create_model("gaussian")(noise(*SHAPE))
    assert np.mean([measure(centre, mask, position)[2] for mask in masks]) == pytest.approx(0.5, abs=0.04)


def test_on_kitti_position_alone_scores_near_a_half(printed_study):
    gaussian = rows(printed_study, "baseline_frames").query("model == 'gaussian'")["sauc"].mean()
    gbvs = rows(printed_study).query("model == 'gbvs'")["sauc"].mean()
    assert [gaussian, gbvs] == pytest.approx([0.524, 0.627], abs=0.002)


@pytest.mark.parametrize("scales", [(1, 1, 1, 1, 1), (3, 1, 3, 1, 1)], ids=["one size", "mixed sizes"])
def test_evaluate_follows_the_definitions(tmp_path, scales):
    rng, car, road = np.random.default_rng(0), 26 * 256 + 1, 7 * 256
    masks = [boxes(rng).repeat(scale, 0).repeat(scale, 1) for scale in scales]
    masks[3][:] = False
    pictures = [noise(*mask.shape, seed) for seed, mask in enumerate(masks)]
    for index, (rgb, mask) in enumerate(zip(pictures, masks, strict=True)):
        labels = np.where(mask, car, road).astype(np.uint16)
        write_picture(tmp_path / "kitti" / "training" / "image_2" / f"{index}.png", rgb)
        write_picture(tmp_path / "kitti" / "training" / "instance" / f"{index}.png", labels)

    saliency("evaluate", tmp_path / "kitti", "--out", tmp_path / "out", "--models", "sr,gaussian,random")

    table = rows(tmp_path / "out")
    assert len(table) == 15
    for row in table.itertuples():
        index, found = int(row.frame), [row.cc, row.auc, row.sauc]
        if masks[index].any():
            values = create_model(row.model)(pictures[index])
            assert found == pytest.approx(expected(values, masks, index), abs=1e-5)
        else:
            assert np.isnan(found).all()
