"""cv_bridge crashes under NumPy 2, so it runs in an interpreter of its own."""

import os
import pickle
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support.images import camera_samples
from support.inputs import noise

from saliency_ros.messages.images import decode_labels, decode_rgb, encode_image, encode_map
from saliency_ros.messages.typestore import bag_kit

VARIABLE = "SALIENCY_ROS_CV_BRIDGE_PYTHON"
FAMILIES = ["rgb", "bgr", "rgba", "bgra", "mono", "bayer_rggb", "bayer_bggr", "bayer_gbrg", "bayer_grbg"]


@pytest.fixture
def cv_bridge():
    if not os.environ.get(VARIABLE):
        pytest.skip(f"set {VARIABLE} to a Python that has cv_bridge and NumPy 1")

    def call(calls):
        peer = Path(__file__).parents[1] / "support" / "cv_bridge_peer.py"
        # The wheels' libraries would shadow that interpreter's own.
        environment = os.environ if "ROS_DISTRO" in os.environ else {}
        command = [os.environ[VARIABLE], "-s", peer]
        done = subprocess.run(
            command, input=pickle.dumps(calls), capture_output=True, env=environment, check=False
        )
        assert done.returncode == 0, done.stderr.decode()
        return pickle.loads(done.stdout)

    return call


def test_we_read_what_cv_bridge_writes_as_it_does(cv_bridge):
    encodings = [family + bits for family in FAMILIES for bits in ("8", "16")] + ["yuv422"]
    samples = [camera_samples(noise(12, 16), encoding) for encoding in encodings]
    sent = cv_bridge(
        [("encode", s.tolist(), s.dtype.str, e) for s, e in zip(samples, encodings, strict=True)]
    )
    for fields, theirs in zip(sent, cv_bridge([("decode", fields, "rgb8") for fields in sent]), strict=True):
        np.testing.assert_allclose(
            decode_rgb(SimpleNamespace(**fields)), theirs, atol=1, err_msg=fields["encoding"]
        )


def test_we_read_its_labels_and_compressed_images(cv_bridge):
    rgb, labels = noise(12, 16), [[6657, 0, 258]]
    packed, sent = cv_bridge([("compress", rgb[..., ::-1].tolist()), ("encode", labels, "u2", "passthrough")])
    assert np.array_equal(decode_rgb(SimpleNamespace(**packed)), rgb)
    assert decode_labels(SimpleNamespace(**sent)).tolist() == labels


def test_cv_bridge_reads_our_maps_and_overlays(cv_bridge):
    kit, rgb = bag_kit(), noise(5, 7)
    saliency = np.random.default_rng(0).random((5, 7), np.float32)
    messages = [
        encode_map(kit, None, saliency, "32FC1"),
        encode_map(kit, None, saliency, "mono8"),
        encode_image(kit, None, rgb, "rgb8"),
    ]
    names = ("height", "width", "encoding", "is_bigendian", "step")
    fields = [{name: getattr(m, name) for name in names} | {"data": m.data.tobytes()} for m in messages]
    exact, grey, bgr = cv_bridge(
        [("decode", *call) for call in zip(fields, ["passthrough", "mono8", "bgr8"], strict=True)]
    )
    assert np.array_equal(exact, saliency)
    assert np.array_equal(grey, np.rint(saliency * 255))
    assert np.array_equal(bgr, rgb[..., ::-1])
