import json

import numpy as np
import pytest
from support.copies import reencoded
from support.inputs import noise, read_rgb, small_frame

from saliency_ros import create_model
from saliency_ros.attention.objects import locate_objects
from saliency_ros.attention.scores import score_objects
from saliency_ros.camera import Camera
from saliency_ros.errors import SettingError
from saliency_ros.models.learnt.position_table import estimate_horizon, place_table
from saliency_ros.models.learnt.weights import SHIPPED, decode_weights, encode_weights, read_weights
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.recognise import open_source

FITTED = ["road", "position"]


def missed_share(name, frames):
    model = create_model(name)
    scores = [score_objects(model(one.rgb), locate_objects(one.labels, one.rgb.shape[:2])) for one in frames]
    return np.mean(np.vstack(scores)[:, 0] < 0.9)


@pytest.mark.parametrize("data_set", ["bdd100k_yolo", "camvid"])
def test_on_other_cameras_it_misses_a_third_as_many_as_the_best_other_model(real_data, data_set):
    source = open_source(str(real_data / "data" / data_set), InputOptions(classes="road_users"))
    frames = [entry.load() for entry in source.entries()]
    best = min(missed_share(name, frames) for name in ("gbvs", "bms", "sr", "gaussian"))
    assert missed_share("road", frames) <= best / 3


@pytest.mark.parametrize("name", FITTED)
def test_knows_the_pictures_that_it_was_fitted_on(name, kitti):
    model, rgb = create_model(name), read_rgb(kitti / "training" / "image_2" / "000123_10.png")
    assert model.was_fitted_on(rgb)
    assert model.was_fitted_on(np.asfortranarray(rgb))
    assert not model.was_fitted_on(noise(*rgb.shape[:2]))


def test_knows_resized_and_reencoded_copies(kitti):
    model, random = create_model("position"), np.random.default_rng(0)
    for path in sorted((kitti / "training" / "image_2").iterdir())[4::10]:  # 104, a dark tunnel, is hardest
        size_px, quality = random.integers(200, 1400, 2).tolist(), int(random.integers(20, 96))
        assert model.was_fitted_on(reencoded(read_rgb(path), size_px, quality)), path.name


def test_knows_its_frame_in_the_tracking_sequence_and_none_of_other_cameras(real_data):
    model, data = create_model("position"), real_data / "data"
    assert model.was_fitted_on(read_rgb(data / "kitti_tracking/training/image_02/0000/000010.jpg"))
    others = [path for name in ("bdd100k_100", "camvid") for path in (data / name / "images").iterdir()]
    assert len(others) == 120
    assert not any(model.was_fitted_on(read_rgb(path)) for path in others)


@pytest.mark.parametrize("name", FITTED)
def test_horizon_comes_from_the_setting_then_the_calibration(name):
    rgb = small_frame(0)[0][:120]
    plain, high = create_model(name), create_model(name, horizon=0.25)
    assert np.array_equal(plain(rgb, camera=Camera(300, 300, 200, 30)), high(rgb))
    assert np.array_equal(high(rgb, camera=Camera(300, 300, 200, 90)), high(rgb))
    assert not np.array_equal(plain(rgb), high(rgb))
    for unusable in (0, -5, 500, float("nan")):
        assert np.array_equal(plain(rgb, camera=Camera(0, 0, 0, unusable)), plain(rgb))


@pytest.mark.parametrize("horizon", [0.3, 0.5, 0.7])
def test_position_peaks_just_below_the_horizon_and_the_estimate_finds_it_again(horizon):
    saliency = create_model("position", horizon=horizon)(noise(200, 300))
    assert 0 <= saliency.sum(axis=1).argmax() / 200 - horizon < 0.05
    weights = read_weights(SHIPPED)
    evidence = place_table(weights.table, horizon, (60, 100))
    assert estimate_horizon(weights.table, weights.horizon, evidence) == pytest.approx(horizon, abs=0.02)


def test_shipped_weights_are_small_licensed_and_survive_a_round_trip():
    assert SHIPPED.stat().st_size < 200_000
    assert "CC BY-NC-SA 3.0" in SHIPPED.with_suffix(".LICENSE").read_text()
    weights = read_weights(SHIPPED)
    again = decode_weights(encode_weights(weights))
    assert (again.horizon, again.pictures) == (weights.horizon, weights.pictures)
    assert again.table == pytest.approx(weights.table, rel=0.01)
    for ours, theirs in zip(again.network.layers, weights.network.layers, strict=True):
        assert ours.weights == pytest.approx(theirs.weights, abs=0.01)
        assert ours.bias == pytest.approx(theirs.bias, abs=0.01)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: content.pop("format"), "not a weights file"),
        (lambda content: content.update(version=4), "version 4"),
        (lambda content: content.update(version=[2]), "version"),
        (lambda content: content.update(version=1), "`layers`"),
        (lambda content: content.update(horizon=float("nan")), "`horizon`"),
        (lambda content: content.update(pictures=[1]), "`pictures`"),
        (lambda content: content.update(pictures={"digest": 1}), "`pictures`"),
        (lambda content: content.update(pictures={"digest": "AAAA"}), "`pictures`"),
        (lambda content: content.update(pictures={"digest": "é"}), "`pictures`"),
        (lambda content: content["layers"].pop(), "`layers`"),
        (lambda content: content["layers"].reverse(), "`taps`"),
        (lambda content: content["layers"][1].update(bias=None), "`bias`"),
        (lambda content: content["layers"][0]["taps"].update(step=1e300), "`taps`"),
        (lambda content: content["log_position"].update(step=float("nan")), "`log_position`"),
        (lambda content: content["log_position"].update(values="AAAA"), "`log_position`"),
        (lambda content: content["log_position"].update(values="é"), "`log_position`"),
        (lambda content: content["layers"][0]["taps"].update(type="object"), "`taps`"),
    ],
)
def test_spoilt_weights_are_refused_with_the_cause(tmp_path, spoil, message):
    content = json.loads(SHIPPED.read_text())
    spoil(content)
    (tmp_path / "spoilt.json").write_text(json.dumps(content))
    with pytest.raises(SettingError, match=f"spoilt.json.*{message}"):
        create_model("road", weights=str(tmp_path / "spoilt.json"))


@pytest.mark.parametrize("name", FITTED)
def test_other_files_are_refused(tmp_path, name):
    (tmp_path / "cut").write_bytes(SHIPPED.read_bytes()[:999])
    (tmp_path / "binary").write_bytes(bytes(range(256)))
    for file, message in {"cut": "cut off", "binary": "not JSON", "absent": "no such", "": "no such"}.items():
        with pytest.raises(SettingError, match=message):
            create_model(name, weights=str(tmp_path / file))
