"""Weights of every format recognise what they can of the pictures that they were fitted on."""

import json
from pathlib import Path

import pytest
from support.copies import reencoded
from support.inputs import noise, read_rgb

from saliency_ros import create_model
from saliency_ros.models.learnt.weights import SHIPPED
from saliency_ros.sources.street import draw_frame

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("version", [1, 2, 3])
def test_every_format_knows_its_pictures_and_format_3_their_copies(version):
    model, rgb = create_model("road", weights=str(STORED / f"weights_{version}.json")), draw_frame(7)[0]
    assert model.was_fitted_on(rgb)
    assert model.was_fitted_on(reencoded(rgb, (640, 640), 60)) == (version == 3)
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
