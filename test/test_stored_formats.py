"""What earlier releases wrote still opens. The files in stored/ show the synthetic street."""

import json
import shutil
from pathlib import Path

import pytest
from support.commands import refusal, rows, saliency

from saliency_ros.models.learnt.weights import read_weights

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


@pytest.mark.parametrize("version", [1, 2])
def test_weights_of_each_format(tmp_path, version):
    weights = Path(shutil.copy(STORED / f"weights_{version}.json", tmp_path))
    assert read_weights(weights).pictures == set(json.loads(weights.read_text())["pictures"])
    command = ["evaluate", "demo", "--models", "road", "--set", f"road.weights={weights}"]
    saliency(*command, "--out", tmp_path / "out")
    assert rows(tmp_path / "out")["auc"].mean() > 0.8
    with weights.open("a") as file:
        file.write("\n")
    assert "other settings (weights)" in refusal(*command, "--out", tmp_path / "out")
