"""What earlier releases wrote still opens. The files in stored/ show the synthetic street."""

import shutil
from pathlib import Path

import pytest
from support.commands import refusal, rows, saliency
from support.inputs import noise

from saliency_ros import create_model
from saliency_ros.models.learnt.weights import read_weights

STORED = Path(__file__).parent / "stored"
# Of the map in the test below, as the release that wrote each format of weights drew it.
SAMPLES = {
    1: [0.3437, 0.5522, 0.6658, 0.8268, 0.8853, 0.5342, 0.4337],
    2: [0.3941, 0.5305, 0.6441, 0.9675, 0.7263, 0.6145, 0.413],
    3: [0.2961, 0.5586, 0.6619, 0.86, 0.7385, 0.5855, 0.3971],
}


@pytest.mark.parametrize("version", [1, 2])
def test_results_of_each_format(tmp_path, version):
    stored = STORED / f"results_{version}"
    out = shutil.copytree(stored, tmp_path / "out")
    said = saliency("report", out).stderr
    page = (out / "report.html").read_text()
    assert "Table 5" in page
    assert rows(out, "found")["n"].max() == len(rows(out, "objects"))
    sauc = rows(out, "means").set_index(["model", "metric"]).at[("sr", "sauc"), "mean"]
    assert sauc == pytest.approx(rows(stored)["sauc"].mean())
    assert ["by their targets" in text for text in (said, page)] == [version == 1] * 2
    assert all((out / file.name).read_bytes() == file.read_bytes() for file in stored.glob("*.*"))


def test_a_bag_of_format_1(tmp_path):
    saliency("evaluate", STORED / "bag_1.mcap", "--models", "sr", "--out", tmp_path)
    now, then = rows(tmp_path, "objects"), rows(STORED / "results_1", "objects")
    identity = ["frame", "stamp_ns", "object_id", "class", "pixels"]
    assert now[identity].equals(then[identity])
    assert now["mean"].tolist() == pytest.approx(then["mean"].tolist(), abs=1e-3)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_weights_of_each_format(tmp_path, version):
    weights = Path(shutil.copy(STORED / f"weights_{version}.json", tmp_path))
    assert len(read_weights(weights).pictures) == 40
    saliency_map = create_model("road", weights=str(weights), horizon=0.5)(noise(192, 624))
    assert saliency_map[96, ::100] == pytest.approx(SAMPLES[version], abs=2e-4)
    command = ["evaluate", "demo", "--models", "road", "--set", f"road.weights={weights}"]
    saliency(*command, "--out", tmp_path / "out")
    assert rows(tmp_path / "out")["auc"].mean() > 0.8
    with weights.open("a") as file:
        file.write("\n")
    assert "other settings (weights)" in refusal(*command, "--out", tmp_path / "out")
