import cv2
import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from support.inputs import smooth_map

from saliency_ros.evaluation.metrics.maps import MAP_METRICS, flicker, mean_absolute_error, measure_map
from saliency_ros.evaluation.statistics import significance
from saliency_ros.evaluation.store.csv_text import encode_rows
from saliency_ros.evaluation.store.saved_run import read_table

scikit_posthocs = pytest.importorskip("scikit_posthocs", reason="needs the test extra")


@pytest.mark.parametrize("rounded", [False, True])
@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (3, 2), (47, 131)])
def test_metrics_follow_their_definitions(shape, rounded):
    rng = np.random.default_rng(0)
    saliency, targets = smooth_map(rng, *shape), rng.integers(0, 3, shape, np.uint16)
    exact = saliency.astype(float)
    gradients = np.abs([cv2.Sobel(exact, -1, dx, 1 - dx, ksize=5) for dx in (0, 1)])
    expected = {
        "energy": (np.rint(gradients) if rounded else gradients).sum(axis=0).mean(),
        "entropy": stats.entropy(special.softmax(exact.ravel())),
        "mae": np.abs(exact - (targets > 0)).mean(),
        **{f"ps_{percent}": np.mean(exact >= percent / 100) for percent in (25, 50, 75)},
    }
    measured = dict(zip(MAP_METRICS, measure_map(saliency, rounds_gradients=rounded), strict=True))
    measured["mae"] = mean_absolute_error(saliency, targets)
    assert measured.pop("energy") == pytest.approx(expected.pop("energy"), abs=1e-5)
    assert measured == pytest.approx(expected, abs=1e-8)


def agrees(ours, theirs):
    if hasattr(scikit_posthocs._posthocs, "psturng"):  # old releases read p off a short table
        return np.clip(ours, 0.001, 0.9) == pytest.approx(theirs, abs=0.04)
    return ours == pytest.approx(theirs, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_post_hoc_tests_agree_with_scikit_posthocs(seed):
    table = pd.DataFrame(
        np.random.default_rng(seed).normal([0, 0.2, 0.5, 1], size=(25, 4)).round(1), columns=list("abcd")
    )
    theirs = scikit_posthocs.posthoc_nemenyi_friedman(table)
    for a, b, p_value in significance.nemenyi(table):
        assert agrees(p_value, theirs.at[a, b])
    theirs = scikit_posthocs.posthoc_tukey(table.melt(), val_col="value", group_col="variable")
    for a, b, difference, low, high, p_value in significance.tukey(table):
        assert difference == pytest.approx(table[a].mean() - table[b].mean())
        assert agrees(p_value, theirs.at[a, b])
        assert (low > 0 or high < 0) == (p_value < 0.05)


def test_repeated_measures_of_two_models_is_the_paired_t_test():
    table = pd.DataFrame(np.random.default_rng(0).normal([0, 0.4], size=(20, 2)))
    verdict, paired = significance.repeated_measures_anova(table), stats.ttest_rel(table[0], table[1])
    assert (verdict.statistic, verdict.p_value) == pytest.approx((paired.statistic**2, paired.pvalue))


@pytest.mark.parametrize(
    "test", [significance.anova, significance.repeated_measures_anova, significance.friedman]
)
@pytest.mark.parametrize("values", [[[1, 2, 3]], [[1], [2]], [[0, 0, 0]] * 5])
def test_too_little_data_is_not_tested(test, values):
    with pytest.raises(significance.NotTestableError):
        test(pd.DataFrame(values, dtype=float))


def test_text_stays_text_and_reads_back(tmp_path):
    texts = ["=1+1", " @x", "-2", "'quoted", "NA", "nan", "007", 'a,b\n"c"', "", "é"]
    (tmp_path / "t.csv").write_bytes(encode_rows([("frame", "mae"), *((text, -0.1) for text in texts)]))
    assert not pd.read_csv(tmp_path / "t.csv", dtype=str)["frame"].dropna().str.match(r"\s*[=@+-]").any()
    assert read_table(tmp_path / "t.csv").to_dict("list") == {"frame": texts, "mae": [-0.1] * len(texts)}


def test_flicker_is_the_mean_absolute_change():
    before, after = np.random.default_rng(0).random((2, 13, 37), np.float32)
    assert flicker(before, after) == pytest.approx(np.abs(after - before).mean(), rel=1e-5)
