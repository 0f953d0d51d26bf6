"""Weights of every format recognise what they can of the pictures that they were fitted on."""

import json
from pathlib import Path

import pytest
from support.copies import reencoded
from support.inputs import noise, read_rgb

from saliency_ros import create_model
from saliency_ros.models.learnt.fingerprints import picture_digest
from saliency_ros.models.learnt.weights import SHIPPED
from saliency_ros.sources.street import draw_frame

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("version", [1, 2])
def test_earlier_formats_know_identical_pictures(tmp_path, version):
    # The street's exact pixels depend on the libraries that draw it, so the stored digests will not do.
    content, rgb = json.loads((STORED / f"weights_{version}.json").read_text()), draw_frame(7)[0]
    content["pictures"].append(picture_digest(rgb))
    (tmp_path / "old.json").write_text(json.dumps(content))
    model = create_model("road", weights=str(tmp_path / "old.json"))
    assert model.was_fitted_on(rgb)
    assert not model.was_fitted_on(noise(*rgb.shape[:2]))


def test_format_3_knows_its_pictures_and_their_copies():
    model, rgb = create_model("road", weights=str(STORED / "weights_3.json")), draw_frame(7)[0]
    assert model.was_fitted_on(rgb)
    assert model.was_fitted_on(reencoded(rgb, (640, 640), 60))
    assert not model.was_fitted_on(noise(*rgb.shape[:2]))


def test_a_copy_of_the_shipped_weights_in_format_2_knows_copies_too(tmp_path, real_data):
    content = json.loads(SHIPPED.read_text())
    (tmp_path / "old.json").write_text(
        json.dumps(content | {"version": 2, "pictures": [*content["pictures"]]})
    )
    model = create_model("road", weights=str(tmp_path / "old.json"))
    sequence = real_data / "data" / "kitti_tracking" / "training" / "image_02" / "0000"
    assert model.was_fitted_on(read_rgb(sequence / "000010.jpg"))
    assert not model.was_fitted_on(read_rgb(sequence / "000030.jpg"))
