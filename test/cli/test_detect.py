import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from support.commands import refusal, saliency
from support.detectors import colourfulness, find_colours, write_boxes, write_onnx
from support.inputs import noise, write_picture, write_video

import saliency_ros
from saliency_ros import DetectionResults, SaliencyError
from saliency_ros.evaluation.detection import trial
from saliency_ros.evaluation.detection.matching import average_precisions
from saliency_ros.frame import Box, Detection
from saliency_ros.sources.folder import Folder, Still

STORED = Path(__file__).parents[1] / "stored"
COLOURS = ["--detector", "support.detectors:find_colours", "--size", "192x192"]
METHODS, SIZES = ("letterbox", "fixed_tiles", "focus"), ("all", "small", "medium", "large")


def detect(source, out=None, detector=find_colours, **options):
    return saliency_ros.detect(source, detector, out, **{"size": 192, "model": colourfulness} | options)


def figure(results, category, size, method, name=""):
    table = results.accuracy.set_index(["category", "label_class", "size", "method"]).sort_index()
    return table.loc[category, name, size, method]


def assert_equals_pycocotools(results):
    truth = COCO(str(results.folder / "ground_truth.json"))
    for method in METHODS:
        oracle = COCOeval(truth, truth.loadRes(str(results.folder / f"{method}.json")), "bbox")
        oracle.params.iouThrs = np.array([0.5])
        oracle.evaluate()
        oracle.accumulate()
        precision, recall = oracle.eval["precision"][0, ..., -1], oracle.eval["recall"][0, ..., -1]
        main = precision[:, :2, 0]
        assert results.ap[method] == pytest.approx(100 * main[main >= 0].mean())
        names = [truth.cats[number]["name"] for number in oracle.params.catIds]
        for category in results.record.categories:
            for size in np.flatnonzero(recall[names.index(category)] >= 0):
                ours, at = figure(results, category, SIZES[size], method), (names.index(category), size)
                assert ours["ap"] == pytest.approx(100 * precision[:, at[0], size].mean())
                assert ours["recall"] == pytest.approx(100 * recall[at])


@pytest.fixture
def boxes(tmp_path):
    return write_boxes(tmp_path / "boxes", 3)


def test_a_good_prior_pays_and_the_report_shows_how(tmp_path):
    results = detect(write_boxes(tmp_path / "boxes", 12), tmp_path / "out")
    assert results.verdict.startswith("focus pays here")
    gain = figure(results, "the mean", "all", "focus - letterbox")
    assert 0 < gain["ap_low"] < gain["ap"] < gain["ap_high"]
    assert gain["ap"] == pytest.approx(results.ap["focus"] - results.ap["letterbox"])
    assert results.record.categories == ["vehicles", "people", "bicycle"]
    assert figure(results, "vehicles", "all", "focus", "truck")["recall"] > 0
    assert any("=sign (12)" in line for line in results.warnings)
    gains = [figure(results, name, "all", "focus - letterbox") for name in results.record.categories]
    net = results.record.changes["gained"] - results.record.changes["lost"]
    assert net == pytest.approx(sum(one["recall"] * one["objects"] / 100 for one in gains))
    page = (tmp_path / "out" / "report.html").read_text()
    assert page.index("focus pays here") < page.index("<h2")
    assert page.count('src="data:image/jpeg') == page.count("src=") > 4


@pytest.mark.parametrize("seed", range(3))
def test_figures_are_those_of_pycocotools(seed, tmp_path):
    rng = np.random.default_rng(seed)

    def noisy(rgb):
        """With repeats, tied scores, and over 100 boxes of a category."""
        found, _, names = find_colours(rgb)
        corners = rng.uniform(0, 70, (150, 2))
        near = np.tile(np.reshape(found, (-1, 4)), (2, 1)) + rng.uniform(-1, 1, (2 * len(found), 4))
        guesses = np.vstack([near, np.hstack([corners, corners + rng.uniform(2, 40, (150, 2))])])
        scores = rng.random(len(guesses)) * np.repeat([1, 0.5], [len(near), 150])
        return guesses, scores.round(2), [*names, *names, *["car"] * 150]

    assert_equals_pycocotools(
        detect(write_boxes(tmp_path / "in", 6, seed), tmp_path / "out", noisy, suppression=1)
    )


def test_a_blocks_weight_is_as_good_as_repeating_it():
    rng = np.random.default_rng(0)
    is_right, blocks = rng.random(200) < 0.5, rng.integers(0, 8, 200)
    for weights in rng.integers(0, 4, (5, 1, 8)).astype(float):
        repeats, labels = weights[0, blocks].astype(int), np.array([400.0])
        repeated = average_precisions(
            is_right.repeat(repeats), blocks.repeat(repeats), np.ones((1, 8)), labels
        )
        assert average_precisions(is_right, blocks, weights, labels) == pytest.approx(repeated)


def test_vehicles_that_are_no_targets_are_no_mistakes(tmp_path):
    results = detect(write_boxes(tmp_path / "in", 8), tmp_path / "out", classes="car")
    assert results.record.categories == ["vehicles"]
    labels = json.loads((tmp_path / "out" / "ground_truth.json").read_text())["annotations"]
    assert {one["iscrowd"] for one in labels if one["class"] == "truck"} == {1}
    assert_equals_pycocotools(results)


def test_label_images_are_scored_and_unreadable_frames_named(small_kitti, tmp_path):
    def anywhere(_):
        return [[x, 25, x + 20, 40] for x in range(0, 170, 6)], np.linspace(0.9, 0.1, 29), ["car"] * 29

    (small_kitti / "training" / "image_2" / "000001_10.png").write_bytes(b"no picture")
    results = detect(small_kitti, tmp_path / "out", anywhere, class_names="coco")
    assert [one["frame"] for one in results.record.skipped] == ["000001_10"]
    assert_equals_pycocotools(results)


def test_unlabelled_frames_are_left_out(tmp_path, monkeypatch):
    rgb = np.full((270, 640, 3), 100, np.uint8)
    rgb[54:162, 64:192] = 255, 0, 0
    write_picture(picture := tmp_path / "a.png", rgb)
    car = Detection("1", "car", Box.from_corners(64, 54, 192, 162))
    stills = [Still("unlabelled", picture), Still("labelled", picture, lambda _: (car,))]
    monkeypatch.setattr(
        trial, "open_source", lambda _, options, **__: Folder("two", tmp_path, stills, options)
    )
    results = detect(tmp_path, tmp_path / "out")
    assert (results.record.frames, results.record.labelled_frames, results.ap["letterbox"]) == (2, 1, 100)
    assert any("1 of 2 frames have no labels" in line for line in results.warnings)
    assert_equals_pycocotools(results)


def test_without_labels_there_are_boxes_counts_and_times(boxes, tmp_path):
    (boxes / "annotations.json").unlink()
    said = saliency("detect", boxes, *COLOURS, cwd=tmp_path).stdout
    assert "Without labels it cannot be told" in said
    (out,) = (tmp_path / "saliency_results").iterdir()
    images, times = COCO(str(out / "ground_truth.json")), DetectionResults(out).times
    assert (
        [image["file_name"] for image in images.imgs.values()]
        == times["frame"].unique().tolist()
        == ["000", "001", "002"]
    )
    assert (
        len(images.loadRes(str(out / "focus.json")).anns)
        == times.query("method == 'focus'")["boxes"].sum()
        > 0
    )


@pytest.mark.parametrize("is_video", [True, False])
def test_a_prior_with_memory_sees_a_video_in_order_and_forgets_between_stills(is_video, boxes, tmp_path):
    class Prior:
        def __init__(self):
            self.stamps = []

        def reset(self):
            self.stamps = []

        def __call__(self, rgb, stamp_ns=None):
            self.stamps.append(stamp_ns)
            return colourfulness(rgb)

    prior = Prior()
    detect(write_video(tmp_path / "drive.avi", 4) if is_video else boxes, model=prior)
    assert prior.stamps == sorted(set(prior.stamps))
    assert len(prior.stamps) == (4 if is_video else 1)


def test_a_failing_prior_is_named(boxes):
    results = detect(boxes, model=lambda _: 1 / 0)
    assert results.ap["focus"] == results.ap["letterbox"]
    assert any("failed on 3 of 3 frames" in line for line in results.warnings)


def test_results_are_replaced_only_when_asked_and_only_by_complete_ones(boxes, tmp_path):
    out = shutil.copytree(STORED / "results_2", tmp_path / "out")
    (out / "notes.txt").write_text("mine")
    assert "results of `saliency evaluate`" in refusal("detect", boxes, *COLOURS, "--out", out)
    saliency("detect", boxes, *COLOURS, "--out", out, "--overwrite")
    assert [(out / name).exists() for name in ("run.json", "frames.csv", "notes.txt")] == [False, False, True]
    before = {path: path.read_bytes() for path in out.rglob("*.*")}
    assert "other results" in refusal("detect", boxes, *COLOURS, "--out", out)
    assert "`saliency detect`" in refusal("evaluate", boxes, "--models", "sr", "--out", out, "--overwrite")
    (out / "report.html").unlink()
    saliency("report", out)
    assert (out / "report.html").exists()
    with pytest.raises(SaliencyError, match="ZeroDivisionError"):
        detect(boxes, out, lambda _: 1 / 0, overwrite=True)
    assert {path: path.read_bytes() for path in out.rglob("*.*")} == before


def test_the_same_run_is_not_repeated_and_the_detectors_file_is_spared(boxes, tmp_path):
    path = write_onnx(tmp_path / "d.onnx", [[[5, 5, 30, 30, 0.9, 2]]])
    command = ["detect", boxes, "--class-names", "coco", "--out", boxes / "out", "--detector"]
    saliency(*command, path)
    assert "already holds these results" in saliency(*command, path).stdout
    assert "other results" in refusal(*command, path, "--set", "road.horizon=0.3")
    inside = shutil.copy(path, boxes / "out" / "detect_pictures")
    assert "holds the input" in refusal(*command, inside, "--overwrite")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--model", "nothing"], "nothing"),
        (["--set", "sr.size_px=64"], "would have no effect"),
        (["--size", "wide"], "size"),
        (["--class-names", "cat,dog"], "rename them with --class-names"),
    ],
)
def test_bad_settings_leave_nothing(flags, message, boxes, tmp_path):
    assert message in refusal("detect", boxes, *COLOURS, *flags, "--out", tmp_path / "out", status=2)
    assert list(tmp_path.iterdir()) == [boxes]


def test_the_inputs_own_folder_is_refused_since_it_would_then_read_as_coco(boxes):
    assert "taken for the input's labels" in refusal("detect", boxes, *COLOURS, "--out", boxes)


def test_frames_of_any_size_and_blank_ones_are_taken(tmp_path):
    for number, rgb in enumerate([np.zeros((50, 80, 3), np.uint8), noise(1, 1), noise(300, 40)]):
        write_picture(tmp_path / "in" / f"{number}.png", rgb)
    assert detect(tmp_path / "in", tmp_path / "out", model="road").record.frames == 3


def test_the_stored_format_still_opens(tmp_path):
    """The fixture shows the coloured boxes of `write_boxes`."""
    out = shutil.copytree(STORED / "detect_1", tmp_path / "out")
    results = DetectionResults(out)
    assert_equals_pycocotools(results)
    results.write_report()
    assert "What only focus found" in (out / "report.html").read_text()
    (out / "detect.json").write_text('{"format": 99}')
    with pytest.raises(SaliencyError, match="upgrade"):
        DetectionResults(out)


@pytest.fixture(scope="module")
def on_bdd(real_data, tmp_path_factory):
    pytest.importorskip("onnxruntime")
    data = real_data / "data"
    return saliency_ros.detect(
        data / "bdd100k_100", data / "detectors" / "yolox_nano.onnx", tmp_path_factory.mktemp("bdd")
    )


@pytest.mark.xdist_group("detect_on_bdd")
class TestYoloxOnRealFrames:
    def test_the_measure_is_that_of_pycocotools(self, on_bdd):
        assert on_bdd.ap["letterbox"] == pytest.approx(26.9, abs=1)
        assert_equals_pycocotools(on_bdd)

    def test_focus_gains_clearly(self, on_bdd):
        assert figure(on_bdd, "the mean", "all", "focus - letterbox")["ap_low"] > 5
        assert on_bdd.ap["focus"] >= 42

    def test_large_vehicles_do_no_worse(self, on_bdd):
        assert figure(on_bdd, "vehicles", "large", "focus - letterbox")["ap"] >= 0


def test_frames_that_the_prior_was_fitted_on_are_flagged(kitti, tmp_path):
    shutil.copy(kitti / "training" / "image_2" / "000000_10.png", tmp_path)
    assert (
        "road was fitted on 1 of these 1 frames"
        in saliency("detect", tmp_path, *COLOURS, cwd=tmp_path).stderr
    )
