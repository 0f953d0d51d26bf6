import json
import re

import cv2
import numpy as np
import pytest
from support.bags import camera, write_mcap, write_ros2
from support.commands import assert_same_rows, refusal, rows, saliency
from support.inputs import read_rgb, small_frame, write_picture

from saliency_ros import create_model


@pytest.fixture(scope="module")
def tracking(real_data, tmp_path_factory):
    out = tmp_path_factory.mktemp("tracking")
    saliency("evaluate", real_data / "data" / "kitti_tracking" / "training", "--out", out)
    return out


def test_a_sequence_has_flicker_and_intervals_by_block(tracking, real_data):
    folder = real_data / "data" / "kitti_tracking" / "training" / "image_02" / "0000"
    first, second = (create_model("sr")(read_rgb(folder / f"00000{number}.jpg")) for number in (0, 1))
    flicker = rows(tracking).query("model == 'sr'")["flicker"]
    assert flicker.isna().tolist() == [True] + [False] * 39
    assert flicker.iloc[1] == pytest.approx(np.abs(second - first).mean(), rel=1e-5)

    tests = rows(tracking, "tests")
    assert not (tests["effect_low"] >= tests["effect_high"]).any()
    assert tests["effect_low"].notna().mean() > 0.8
    friedman = tests.query("test == 'friedman'")
    np.testing.assert_allclose(
        friedman["effect_size"], friedman["statistic"] / (friedman["frames"] * friedman["df"])
    )
    assert (friedman["p_value_blocks"] > friedman["p_value"]).all()
    assert "blocks of up to" in (tracking / "report.html").read_text()


def test_objects_found_are_split_by_all_that_the_labels_tell(tracking):
    found = rows(tracking, "found_by").query("model == 'gbvs' and budget == 0.1")
    objects = rows(tracking, "objects").query("model == 'gbvs'")
    assert found.groupby("by")["n"].sum().to_dict() == dict.fromkeys(
        ["all", "class", "size", "distance", "occlusion"], len(objects)
    )
    near = objects[objects["distance_m"] < 15]
    assert found.set_index("group").at["under 15 m", "found"] == pytest.approx(
        (near["percentile"] >= 0.9).mean()
    )


def test_the_second_studys_tables_follow_from_the_rows(tracking):
    scores = rows(tracking).pivot(index="frame", columns="model", values=["cc", "cc_centred"])
    change = rows(tracking, "centre_bias").set_index(["model", "metric"]).at[("sr", "cc"), "change_percent"]
    assert change == pytest.approx(100 * (scores["cc_centred", "sr"].mean() / scores["cc", "sr"].mean() - 1))
    correlation = (
        rows(tracking, "agreement").set_index(["metric", "a", "b"]).at[("cc", "sr", "bms"), "correlation"]
    )
    assert correlation == pytest.approx(scores["cc", "sr"].corr(scores["cc", "bms"]))
    saliency("report", tracking, "--pair", "sr,itti_koch")
    assert "Where itti_koch wins" in (tracking / "report.html").read_text()
    assert "two of itti_koch" in refusal("report", tracking, "--pair", "sr,aws", status=2)


def test_two_runs_are_set_against_each_other(tracking, printed_study, tmp_path):
    page = tmp_path / "both.html"
    saliency("report", printed_study, tracking, "--out", page)
    assert all(
        text in page.read_text() for text in ("KITTI semantics", "KITTI tracking", "Spearman", "the protocol")
    )
    assert "--overwrite" in refusal("report", printed_study, tracking, "--out", page)


def test_an_unlabelled_cut_off_bag_gives_the_other_metrics_marked_partial(tmp_path):
    bag = write_mcap(tmp_path / "b.mcap", camera(12), "NONE")
    bag.write_bytes(bag.read_bytes()[:500_000])
    assert "partial" in saliency("evaluate", bag, "--out", tmp_path / "out").stderr
    assert json.loads((tmp_path / "out" / "run.json").read_text())["input"]["partial"]
    assert "Partial input" in (tmp_path / "out" / "report.html").read_text()
    frames = rows(tmp_path / "out")
    assert len(frames) == 5 * 4
    assert frames["energy"].notna().all()
    assert frames["mae"].isna().all()


def test_rendered_maps_come_back_as_a_model(small_kitti, tmp_path):
    saliency("render", small_kitti, "--out", tmp_path / "maps", "--models", "sr")
    assert "--overwrite" in refusal("render", small_kitti, "--out", tmp_path / "maps", "--models", "sr")
    theirs = tmp_path / "maps" / "sr"
    np.save(theirs / "000001_10.npy", create_model("sr")(small_frame(3)[0]).astype(float))
    write_picture(theirs / "000002_10.png", np.full((10, 30), 65535, np.uint16))
    np.save(theirs / "000004_10.npy", np.full((30, 30), -1.0))  # too much mass for a log-density
    (theirs / "000005_10.png").unlink()
    done = saliency(
        "evaluate", small_kitti, "--out", tmp_path / "out", "--models", "sr", "--maps", f"theirs={theirs}"
    )
    assert "not within [0, 1]; scale them" in done.stderr
    assert "theirs has no map" in done.stderr
    mae = rows(tmp_path / "out").pivot(index="frame", columns="model", values="mae")
    assert mae["theirs"].iloc[0] == pytest.approx(mae["sr"].iloc[0], abs=1e-3)
    assert mae["theirs"].iloc[1] == mae["sr"].iloc[1]
    assert mae["theirs"].iloc[2] == pytest.approx(np.mean(small_frame(6)[1] == 0))
    assert len(mae) == 4


def test_the_video_shows_the_picture_beside_every_model(tmp_path):
    saliency("render", "demo", "--out", tmp_path / "all.mp4", "--overlay", "--models", "sr,bms,gaussian")
    video = cv2.VideoCapture(str(tmp_path / "all.mp4"))
    assert (video.get(cv2.CAP_PROP_FRAME_COUNT), video.get(cv2.CAP_PROP_FPS)) == (40, 10)
    assert video.read()[1].size >= 4 * 400 * 120 * 3
    assert "must end in" in refusal("render", "demo", "--out", tmp_path / "all.gif", status=2)


@pytest.mark.usefixtures("with_plugins")
def test_a_model_with_memory_gives_the_same_rows_for_any_number_of_workers(tmp_path):
    for name in ("a", "b"):
        write_ros2(tmp_path / "bags" / name, camera(7))
    for jobs in (1, 5):
        saliency(
            "evaluate",
            tmp_path / "bags",
            "--out",
            tmp_path / str(jobs),
            "--jobs",
            jobs,
            "--models",
            "change,sr",
        )
    assert_same_rows(tmp_path / "1", tmp_path / "5")
    assert (rows(tmp_path / "5").query("model == 'change'")["energy"] == 0).tolist() == [
        True,
        *[False] * 6,
    ] * 2


def test_the_ranking_runs_from_the_highest_cc_down(printed_study):
    ranking = (
        (printed_study / "report.html").read_text().partition("Ranking by CC")[2].partition("</table>")[0]
    )
    assert re.findall(r'scope="row">(\w+)', ranking) == [
        "bms",
        "gbvs",
        "sr",
        "itti_koch",
        "gaussian",
        "zeros",
    ]
