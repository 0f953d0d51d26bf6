"""The study of Maldonado and Giefer, against its printed numbers and its authors' programs."""

import pytest
from support.commands import rows, saliency

from saliency_ros.report import published


@pytest.fixture(scope="module")
def text_study(kitti, tmp_path_factory):
    out = tmp_path_factory.mktemp("text")
    saliency("evaluate", kitti, "--out", out)
    return out


def test_chi_squares(printed_study):
    tests = rows(printed_study, "tests").set_index(["metric", "test"])["statistic"]
    for metric, printed in {"entropy": 352.4, "mae": 379.75, "ps": 1909.3}.items():
        assert tests[metric, "friedman"] == pytest.approx(printed, rel=0.01)
    assert tests["energy", "anova"] == pytest.approx(463.2, rel=0.01)
    assert tests["energy", "rm_anova"] == pytest.approx(529.1, rel=0.01)


def test_table_1(printed_study):
    ours = {}
    for pair in rows(printed_study, "tukey").itertuples():
        ours[pair.a, pair.b] = (pair.difference, pair.low, pair.high)
        ours[pair.b, pair.a] = (-pair.difference, -pair.high, -pair.low)
    for pair, printed in published.TUKEY.items():
        assert ours[pair] == pytest.approx(printed, abs=0.006)


def test_table_5(printed_study):
    table = rows(printed_study, "salient_objects")
    assert table.groupby("class", sort=False)["n"].first().tolist() == [
        810,
        101,
        100,
        43,
        29,
        19,
        18,
        8,
        7,
        5,
    ]
    ours = table.set_index(["class", "model", "threshold"])["percent"]
    assert len(ours) == len(published.SALIENT_PERCENT) == 120
    assert {cell: round(percent, 1) for cell, percent in ours.items()} == published.SALIENT_PERCENT


def test_every_frame_agrees_with_the_authors_programs(printed_study, text_study, real_data):
    reference = rows(real_data / "reference").set_index(["frame", "model"])
    for folder, energy in ((printed_study, "energy_rounded"), (text_study, "energy")):
        ours = rows(folder).set_index(["frame", "model"])
        theirs = reference.loc[ours.index]
        assert len(ours) == 800
        assert (ours["energy"] - theirs[energy]).abs().max() <= 0.005
        for metric, tolerance in {
            "mae": 0.002,
            "entropy": 0.001,
            "ps_25": 0.004,
            "ps_50": 0.004,
            "ps_75": 0.004,
        }.items():
            assert (ours[metric] - theirs[metric]).abs().max() <= tolerance, metric


def test_the_same_instances_are_counted(printed_study, text_study, real_data):
    key = ["frame", "model", "object_id"]
    ours = rows(printed_study, "objects").set_index(key)
    theirs = rows(real_data / "reference", "objects").set_index(key).loc[ours.index]
    assert (
        ours[["class", "pixels", "counted"]].to_numpy().tolist()
        == theirs[["class", "pixels", "in_table5"]].to_numpy().tolist()
    )
    assert rows(text_study, "salient_objects").groupby("class")["n"].first().sum() == 2012


def test_objects_found_in_a_tenth_of_the_pixels(text_study):
    found = rows(text_study, "found").query("budget == 0.1").set_index("model")["found"]
    expected = {"gbvs": 0.65, "gaussian": 0.61, "sr": 0.44, "bms": 0.39, "itti_koch": 0.14, "zeros": 0}
    assert found.to_dict() == pytest.approx(expected, abs=0.01)


def test_report_holds_every_figure_and_table(printed_study, text_study):
    for folder in (printed_study, text_study):
        page = (folder / "report.html").read_text()
        for number in ("1", "2", "3", "4", "5a", "5b", "6", "7a", "7b", "8", "9", "10", "11"):
            assert f"Figure {number}." in page
        assert all(f"Table {number}." in page for number in range(1, 6))
        assert page.count(" src=") == page.count(' src="data:')
        assert ("<small>1909.3</small>" in page) == (folder == printed_study)
