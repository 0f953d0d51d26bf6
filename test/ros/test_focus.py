import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python
from support.inputs import noise
from support.ros import NodeProcess

from saliency_ros import create_focus
from saliency_ros.frame import Box, Detection
from saliency_ros.messages.detections import decode_detections, encode_found
from saliency_ros.messages.images import decode_samples
from saliency_ros.messages.kit import DETECTIONS, stamp_of
from saliency_ros.pictures import read_picture, stored_to_rgb
from saliency_ros.ros.kit import KIT

EXAMPLE = Path(__file__).parents[2] / "examples" / "yolox_node.py"
RGB = noise(360, 640)


def newest(peer, topic):
    return peer.received[topic][max(peer.received[topic])]


def test_an_unchanged_detector_finds_what_it_does_in_python(peer, real_data):
    pytest.importorskip("onnxruntime")
    model = str(real_data / "data" / "detectors" / "yolox_nano.onnx")
    paths = sorted(
        path for path in (real_data / "data" / "bdd100k_100" / "images").rglob("*") if path.is_file()
    )
    frames = [stored_to_rgb(read_picture(path)) for path in paths[:4]]
    node = peer.start(models="none")
    remappings = {"image": "saliency/focus/image", "detections": "focus_detections"}
    command = [sys.executable, str(EXAMPLE)]
    peer.nodes.append(NodeProcess(peer.get_namespace(), remappings, {"model": model}, command))
    peer.listen("focus/detections")
    peer.until(lambda: "places the tiles" in node.log)
    assert "non-commercial" in node.log

    focus, detect, count = create_focus(416), runpy.run_path(str(EXAMPLE))["Yolox"](model), 0
    for rgb in frames:
        received, stamp_ns = peer.received["focus/detections"], peer.next_stamp()
        peer.until(lambda: stamp_ns in received, lambda: peer.send_image(rgb, stamp_ns))  # noqa: B023
        view = focus(rgb)
        boxes, scores, classes = detect(view.image[..., ::-1])
        corners = np.hstack([boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, :2] + boxes[:, 2:] / 2])
        boxes, scores, classes = view.restore(corners, scores, classes)
        found = decode_detections(received[stamp_ns])
        assert [each.box for each in found] == [Box.from_corners(*box) for box in boxes]
        assert [(each.score, int(each.class_name)) for each in found] == list(
            zip(scores, classes, strict=True)
        )
        count += len(found)
    assert count > 10


def test_a_best_effort_detector_and_what_diagnostics_say_of_it(peer):
    peer.start(**{"focus.model": "gaussian", "focus.size": [320, 256], "camera_timeout_s": 0.5})
    peer.listen("focus/image")
    peer.stream(RGB, lambda: "nothing publishes" in peer.status("focus")[1])
    picture, view = newest(peer, "focus/image"), create_focus((320, 256), model="gaussian")(RGB)
    assert (picture.encoding, picture.header.frame_id) == ("rgb8", "front")
    assert np.array_equal(decode_samples(picture), view.image)

    peer.listen("focus/detections", "focus/overlay")
    detector = peer.publisher("focus_detections", DETECTIONS, reliable=False)

    def answer(stamp_ns):
        car = Detection("7", "car", Box(50, 50, 20, 10), score=0.5)
        detector.publish(encode_found(KIT, KIT.header(stamp_ns), [car]))

    peer.until(lambda: peer.received["focus/detections"], lambda: answer(stamp_of(picture)))
    restored = newest(peer, "focus/detections")
    assert restored.header == picture.header
    (box,), *_ = view.restore([[40, 45, 60, 55]], [0.5], ["car"])
    assert decode_detections(restored) == (Detection("7", "car", Box.from_corners(*box)),)
    peer.until(lambda: "copy its header.stamp" in peer.status("focus")[1], lambda: answer(5))
    peer.connect(RGB)
    assert decode_samples(newest(peer, "focus/overlay")).shape == RGB.shape


def test_its_parameters_change_while_it_runs(peer):
    peer.start(**{"models": [], "focus.model": "gaussian"})
    peer.listen("focus/image")
    peer.connect(RGB)
    for size, width in (("640x384", 640), ([320, 256], 320), (512, 512)):
        assert peer.set("focus.size", size).successful
        peer.stream(RGB, lambda width=width: newest(peer, "focus/image").width == width)
    for name, value in (
        ("focus.size", "0x0"),
        ("focus.size", None),
        ("focus.model", "x"),
        ("models", ["focus"]),
    ):
        assert not peer.set(name, value).successful
    assert peer.set("focus.model", "sr").successful
    peer.until(lambda: peer.set("sr.size_px", 32).successful)
    expected = create_focus(512, model="sr", size_px=32)(RGB).image
    peer.stream(RGB, lambda: np.array_equal(decode_samples(newest(peer, "focus/image")), expected))
    values = peer.call(GetParameters, "get_parameters", names=["models", "focus.model"]).values
    assert list(map(parameter_value_to_python, values)) == [["none"], "sr"]
