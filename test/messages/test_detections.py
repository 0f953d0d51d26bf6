from types import SimpleNamespace

import numpy as np
import pytest

from saliency_ros.errors import FrameError
from saliency_ros.frame import Box, Detection
from saliency_ros.messages.detections import (
    decode_detections,
    decode_scores,
    encode_detections,
    encode_scores,
)
from saliency_ros.messages.kit import DETECTIONS, stamp_of
from saliency_ros.messages.typestore import bag_kit, typestore

KIT = bag_kit()
GIVEN = (Detection("7", "Fußgänger", Box(1.5, 2, 3, 4, 0.1)), Detection("", "car", Box(5, 6, 7, 8)))


def over_the_wire(message):
    return typestore().deserialize_cdr(typestore().serialize_cdr(message, DETECTIONS), DETECTIONS)


def test_our_statement_has_the_type_hash_of_vision_msgs():
    expected = "RIHS01_214274120007f4a683866481336b70310268cfa107aebe9d594a6acf75bda968"
    assert typestore().hash_rihs01(DETECTIONS) == expected


def test_boxes_and_scores_survive_the_wire():
    header, scores = KIT.header(1317042164330000001), np.array([[0.1, 0.2], [1 / 3, 0]])
    assert decode_detections(over_the_wire(encode_detections(KIT, header, GIVEN))) == GIVEN
    scored = over_the_wire(encode_scores(KIT, header, GIVEN, ["percentile", "mean"], scores))
    assert stamp_of(scored) == 1317042164330000001
    assert scored.detections[0].results[0].hypothesis.class_id == "saliency/percentile"
    assert np.array_equal(decode_scores(scored, ["mean", "percentile"]), scores[:, ::-1])


def test_an_unknown_layout_is_named():
    with pytest.raises(FrameError, match="layout"):
        decode_detections(SimpleNamespace(detections=[SimpleNamespace(bbox=None)]))
