import math

import cv2
import numpy as np
import pytest
from support.inputs import noise, small_frame, write_picture

from saliency_ros import create_model
from saliency_ros.attention.objects import locate_objects
from saliency_ros.attention.scores import score_names, score_objects
from saliency_ros.frame import Box, Detection, LabelImage
from saliency_ros.labels import KITTI
from saliency_ros.messages.detections import decode_detections, decode_scores
from saliency_ros.messages.images import decode_rgb, decode_samples
from saliency_ros.messages.kit import COMPRESSED_IMAGE
from saliency_ros.models.registry import DEFAULT_MODELS
from saliency_ros.ros.kit import KIT

RGB, LABELS = small_frame(0)
BOXES = (Detection("a", "car", Box(200, 70, 40, 20)), Detection("b", "person", Box(400, 5, 60, 30, 0.4)))


def expected_scores(labels, rgb=RGB, model="sr"):
    return score_objects(create_model(model)(rgb), locate_objects(labels, rgb.shape[:2]))


def scores_for(peer, stamp_ns, model="sr"):
    return decode_scores(peer.answer(f"{model}/objects", stamp_ns), score_names())


def test_every_default_model_gives_the_maps_and_scores_of_the_library(peer):
    peer.start(models=list(DEFAULT_MODELS), map_encoding="32FC1")
    peer.listen(*(f"{model}/{output}" for model in DEFAULT_MODELS for output in ("map", "objects")))
    instances = peer.publisher("instances")
    peer.connect(RGB, BOXES)
    peer.until(instances.get_subscription_count)
    stamp_ns = peer.send_image(LABELS, encoding="mono16", topic="instances")
    peer.send_image(RGB, stamp_ns)
    for model in DEFAULT_MODELS:
        message = peer.answer(f"{model}/map", stamp_ns)
        assert message.header == KIT.header(stamp_ns, "front")
        assert np.array_equal(decode_samples(message), create_model(model)(RGB))
        assert np.array_equal(
            scores_for(peer, stamp_ns, model), expected_scores(LabelImage(LABELS, KITTI), model=model)
        )
    assert "6657" in [detection.id for detection in peer.answer("sr/objects", stamp_ns).detections]


def test_odd_boxes_keep_their_order_ids_and_geometry(peer):
    peer.start()
    peer.listen("sr/objects")
    peer.connect(RGB, ())
    odd = (Detection("nan", "", Box(math.nan, 1, 2, 2)), *BOXES, Detection("", "", Box(9, 9, 0, 0)))
    stamp_ns = peer.send_image(RGB)
    peer.send_boxes(odd, stamp_ns)
    message = peer.answer("sr/objects", stamp_ns)
    echoed = decode_detections(message)
    assert [detection.id for detection in echoed] == ["nan", "a", "b", ""]
    assert math.isnan(echoed[0].box.center_x)
    assert [detection.box for detection in echoed[1:]] == [detection.box for detection in odd[1:]]
    assert message.detections[0].results[0].hypothesis.class_id == "saliency/percentile"
    assert np.array_equal(scores_for(peer, stamp_ns), expected_scores(odd))


def test_late_early_and_repeated_boxes_meet_their_own_frame(peer):
    peer.start(stamp_tolerance_ms=5)
    peer.listen("sr/objects")
    peer.connect(RGB, ())
    frames = {peer.next_stamp(): noise(125, 414, seed) for seed in range(4)}
    first, second, third, fourth = frames
    peer.send_boxes(BOXES, fourth)
    for stamp_ns, rgb in frames.items():
        peer.send_image(rgb, stamp_ns)
    peer.answer("sr/objects", fourth)
    for stamp_ns in (third + 4_000_000, first, second + 6_000_000):
        peer.send_boxes(BOXES, stamp_ns)
    for boxes_ns, image_ns in ((first, first), (third + 4_000_000, third), (fourth, fourth)):
        assert np.array_equal(scores_for(peer, boxes_ns), expected_scores(BOXES, frames[image_ns]))
    del peer.received["sr/objects"][first]
    peer.send_boxes(BOXES[:1], first)
    assert len(scores_for(peer, first)) == 1
    peer.until(lambda: "stamp_tolerance_ms" in peer.status("objects")[1])
    assert second + 6_000_000 not in peer.received["sr/objects"]


def test_a_looping_bag_under_simulated_time_is_scored_each_time(peer):
    peer.start(use_sim_time=True)
    peer.listen("sr/map", "sr/objects")
    peer.connect(RGB, ())
    for seed, stamp_ns in enumerate([10**12, 10**12 + 10**8, 10**12]):
        rgb = noise(125, 414, seed)
        peer.answer("sr/map", peer.send_image(rgb, stamp_ns))
        peer.send_boxes(BOXES, stamp_ns)
        assert np.array_equal(scores_for(peer, stamp_ns), expected_scores(BOXES, rgb))
        for kept in peer.received.values():
            kept.clear()
    peer.until(lambda: peer.status("sr")[0] == 0)


def test_regions_and_overlay_respect_the_ignore_mask(peer, tmp_path):
    write_picture(tmp_path / "mask.png", np.array([[255, 0]], np.uint8))
    peer.start(ignore_mask=str(tmp_path / "mask.png"), ignore_top=0.2, region_budget=0.05)
    peer.listen("sr/map", "sr/regions", "sr/overlay")
    peer.connect(RGB)
    stamp_ns = peer.send_image(RGB)
    expected = np.rint(create_model("sr")(RGB) * 255)
    expected[:25], expected[:, :207] = 0, 0
    assert np.array_equal(decode_samples(peer.answer("sr/map", stamp_ns)), expected)
    assert decode_rgb(peer.answer("sr/overlay", stamp_ns)).shape == RGB.shape
    boxes = [region.box for region in decode_detections(peer.answer("sr/regions", stamp_ns))]
    assert 0 < sum(box.width * box.height for box in boxes) <= 0.05 * expected.size
    assert all(box.center_x > 207 and box.center_y > 25 for box in boxes)


def test_changing_sizes_and_malformed_frames_cost_that_frame_only(peer):
    node = peer.start()
    peer.listen("sr/map")
    peer.connect(RGB)
    for height, width in [(376, 1241), (370, 1226), (1, 1), (1080, 1920)]:
        peer.publisher().publish(
            KIT.types["sensor_msgs/msg/Image"](height=9, width=9, encoding="rgb8", step=27)
        )
        message = peer.answer("sr/map", peer.send_image(noise(height, width)))
        assert (message.height, message.width) == (height, width)
    broken = KIT.types["sensor_msgs/msg/Image"](height=9, width=9, encoding="rgb9")
    peer.until(
        lambda: int(peer.status("camera")[2].get("malformed", 0)) > 20,
        lambda: peer.publisher().publish(broken),
    )
    assert 1 <= node.log.count("malformed") < 10


def test_compressed_images_follow_the_remapped_base(peer):
    peer.start({"image": "cam/front"}, image_transport="compressed")
    peer.listen("sr/map")
    publisher = peer.publisher("cam/front/compressed", COMPRESSED_IMAGE)
    data = KIT.sequence(cv2.imencode(".png", RGB[..., ::-1])[1].ravel())
    message = KIT.types[COMPRESSED_IMAGE](format="rgb8; png compressed bgr8", data=data)
    peer.until(lambda: peer.received["sr/map"], lambda: publisher.publish(message))
    assert np.array_equal(decode_samples(peer.received["sr/map"][0]), np.rint(create_model("sr")(RGB) * 255))
    peer.until(lambda: peer.count_subscribers("cam/camera_info"))


@pytest.mark.usefixtures("with_plugins")
def test_slow_and_failing_models_do_not_hold_up_the_others(peer):
    peer.start(models=["slow", "failing", "sr", "bms"])
    peer.listen("slow/map", "sr/map")
    peer.connect(RGB)
    peer.listen("failing/map")
    stamps = [peer.send_image(RGB)]
    for _ in range(30):
        peer.answer("sr/map", stamps[-1])
        stamps.append(peer.send_image(RGB))
    peer.answer("slow/map", stamps[-1])
    peer.until(lambda: peer.status("failing")[0] == 2 and int(peer.status("slow")[2]["dropped"]) > 0)
    assert "out of luck" in peer.status("failing")[1]
    assert peer.status("bms")[1] == "idle: no listener"
    assert peer.status("bms")[2]["frames"] == "0"
    assert {"rate_hz", "dropped", "p50_ms", "p99_ms"} <= set(peer.status("sr")[2])
