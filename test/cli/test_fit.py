import numpy as np
import pandas as pd
import pytest
from support.commands import refusal, saliency
from support.inputs import noise, small_frame, write_kitti, write_picture

from saliency_ros import create_model
from saliency_ros.fitting import examples
from saliency_ros.sources.recognise import open_source


def found(weights):
    return pd.read_csv(weights.with_suffix(".csv")).set_index(["model", "group", "budget"])["found"]


def test_a_small_fit_is_usable_repeatable_and_overwrites_nothing(tmp_path):
    data, out = write_kitti(tmp_path / "kitti", 11), tmp_path / "new" / "mine.json"
    (data / "training" / "image_2" / "000010_10.png").write_bytes(b"broken")
    done = saliency("fit", data, "--out", out, "--steps", 40, "--jobs", 2)
    assert "skipped frame 000010_10" in done.stderr
    assert f"{found(out)['road', 'all', 0.1]:.1%}" in done.stdout
    assert "the figures are in sample" in done.stderr  # one short street
    assert pd.read_csv(out.with_suffix(".csv"))["in_sample"].all()
    assert found(out).between(0, 1).all()
    assert found(out)["road", "all", 0.2] > 0.5
    for name in ("road", "position"):
        model, rgb = create_model(name, weights=str(out)), small_frame(3)[0]
        assert model.was_fitted_on(rgb)
        assert not model.was_fitted_on(noise(*rgb.shape[:2]))
        assert not np.array_equal(model(rgb), create_model(name)(rgb))

    command = ["evaluate", data, "--models", "road", "--set", f"road.weights={out}", "--out"]
    assert "fitted on this input: road (10 frames)" in saliency(*command, tmp_path / "run").stderr
    assert "In sample" in (tmp_path / "run" / "report.html").read_text()

    first = out.read_bytes()
    assert "--overwrite" in refusal("fit", data, "--out", out)
    out.unlink()
    assert "mine.csv exists" in refusal("fit", data, "--out", out)
    saliency("fit", data, "--out", out, "--steps", 40, "--jobs", 1, "--overwrite")
    assert out.read_bytes() == first

    saliency("fit", data, "--out", out, "--steps", 5, "--overwrite")
    saliency(*command, tmp_path / "refitted")
    saliency("report", tmp_path / "run", tmp_path / "refitted", "--out", tmp_path / "both.html")
    assert "differ in the settings of road" in (tmp_path / "both.html").read_text()


def test_unusable_inputs_and_targets_are_refused(tmp_path, small_kitti):
    out = tmp_path / "mine.json"
    write_picture(tmp_path / "pictures" / "0.png", small_frame(0)[0])
    assert "has no labels" in refusal("fit", tmp_path / "pictures", "--out", out)
    assert "too little data" in refusal("fit", small_kitti, "--out", out)
    assert "is not a file" in refusal("fit", small_kitti, "--out", tmp_path, "--overwrite")
    assert "must name the weights" in refusal("fit", small_kitti, "--out", tmp_path / "a.csv", status=2)
    assert not list(tmp_path.glob("mine*"))


def test_a_long_input_is_sampled_from_end_to_end(tmp_path, monkeypatch):
    monkeypatch.setattr(examples, "MAX_FRAMES", 3)
    source = open_source(str(write_kitti(tmp_path, 12)))
    digests = [examples.Example.of(entry.load()).digest for entry in source.entries()]
    sample = examples.read_examples(source, jobs=2, on_frame=lambda: None)
    assert [digests.index(example.digest) for example in sample] == [0, 4, 8]


@pytest.mark.full_fit
@pytest.mark.no_cover  # the small fit runs the same lines
def test_cross_validated_figures_on_kitti(kitti, tmp_path):
    done = saliency("fit", kitti, "--out", tmp_path / "kitti.json", spawn=True)
    # The scene changes at each of these borders: before frames 54, 82, 112 and 149.
    assert "54 (146), 28 (172), 30 (170), 37 (163), 51 (149)" in done.stdout
    assert not pd.read_csv(tmp_path / "kitti.csv")["in_sample"].any()
    figures = found(tmp_path / "kitti.json")
    assert (tmp_path / "kitti.json").stat().st_size < 200_000
    assert figures["road", "vulnerable", 0.1] >= 0.9
    assert figures["road", "all", 0.05] >= 0.85
    assert figures["road", "all", 0.1] >= 0.95
    assert 0.72 < figures["position", "all", 0.1] < 0.77
