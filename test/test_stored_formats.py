"""What earlier releases wrote still opens. The files in stored/ show the synthetic street."""

import shutil
from pathlib import Path

import cv2
import pytest
from support.commands import refusal, rows, saliency

STORED = Path(__file__).parent / "stored"


def test_results_of_format_1(tmp_path):
    out = shutil.copytree(STORED / "results_1", tmp_path / "out")
    saliency("report", out)
    assert "Table 5" in (out / "report.html").read_text()
    assert rows(out, "found")["n"].max() == len(rows(out, "objects"))


def test_a_bag_of_format_1(tmp_path):
    saliency("evaluate", STORED / "bag_1.mcap", "--models", "sr", "--out", tmp_path)
    now, then = rows(tmp_path, "objects"), rows(STORED / "results_1", "objects")
    identity = ["frame", "stamp_ns", "object_id", "class", "pixels"]
    assert now[identity].equals(then[identity])
    assert now["mean"].tolist() == pytest.approx(then["mean"].tolist(), abs=1e-3)


def test_weights_of_format_1(tmp_path):
    weights = shutil.copy(STORED / "weights_1.json", tmp_path)
    command = [
        "evaluate",
        "demo",
        "--models",
        "road",
        "--set",
        f"road.weights={weights}",
        "--out",
        tmp_path / "out",
    ]
    log = saliency(*command).stderr
    if not cv2.__version__.startswith("4.5."):  # which draws the street with other pixels than were fitted on
        assert "fitted on this input: road (40 frames)" in log
        assert "In sample" in (tmp_path / "out" / "report.html").read_text()
    assert rows(tmp_path / "out")["auc"].mean() > 0.8
    with Path(weights).open("a") as file:
        file.write("\n")
    assert "other settings (weights)" in refusal(*command)
