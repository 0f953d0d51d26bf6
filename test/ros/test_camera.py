import itertools
import signal

import numpy as np
import pytest
from rclpy.qos import DurabilityPolicy, QoSProfile
from support.inputs import noise

from saliency_ros import create_model
from saliency_ros.camera import Camera
from saliency_ros.live.health import Level
from saliency_ros.messages.calibration import encode_camera
from saliency_ros.messages.images import decode_samples
from saliency_ros.messages.kit import CAMERA_INFO
from saliency_ros.ros.kit import KIT

FULL_SIZE = noise(375, 1242)


@pytest.mark.parametrize("reliable_first", [False, True])
def test_it_hears_any_camera_also_after_a_restart(peer, reliable_first):
    peer.publisher(reliable=reliable_first)
    peer.start()
    peer.listen("sr/map")
    for reliable in (reliable_first, reliable_first, not reliable_first):
        peer.publisher(reliable=reliable)
        first_ns = peer.next_stamp()
        peer.stream(
            FULL_SIZE,
            lambda first_ns=first_ns: sum(stamp > first_ns for stamp in peer.received["sr/map"]) > 10,
        )
        peer.unplug()


def test_a_forced_mismatch_is_named(peer):
    node = peer.start(reliability="reliable")
    peer.publisher(reliable=False)
    peer.until(lambda: "published best-effort" in node.log and "best-effort" in peer.status("camera")[1])


def test_a_silent_best_effort_camera_gets_the_cure_for_large_frames(peer):
    node = peer.start()
    peer.until(lambda: "nothing publishes" in peer.status("camera")[1])
    peer.publisher(reliable=False)
    peer.until(lambda: "large_images.xml" in peer.status("camera")[1])
    assert peer.status("camera")[0] == Level.STALE
    assert "large_images.xml" in node.log


def test_faults_of_the_camera_show_in_the_diagnostics(peer):
    node = peer.start(camera_timeout_s=0.5)
    seeds = itertools.count()
    for frames, level, word in (
        (lambda: noise(40, 60, next(seeds)) // 64, Level.WARN, "blank"),
        (np.full((40, 60, 3), 255, np.uint8), Level.WARN, "saturated"),
        (noise(40, 60), Level.WARN, "frozen"),
        (lambda: noise(40, 60, next(seeds)), Level.OK, "receiving"),
    ):
        peer.stream(frames, lambda word=word: peer.status("camera")[1].startswith(word))
        assert peer.status("camera")[0] == level
        assert peer.status("camera")[2]["code"] == {"receiving": "ok"}.get(word, word)
    peer.until(lambda: peer.status("camera")[0] == Level.STALE)
    outages = node.log.count("camera: missing")
    peer.stream(lambda: noise(40, 60, next(seeds)), lambda: peer.status("camera")[0] == Level.OK)
    peer.until(lambda: peer.status("camera")[0] == Level.STALE)
    assert node.log.count("camera: missing") > outages


@pytest.mark.parametrize("reliable", [True, False])
def test_frames_that_a_held_up_node_misses_are_counted(peer, reliable):
    rgb = noise(40, 60)
    peer.publisher(reliable=reliable)
    node = peer.start(camera_timeout_s=600.0)
    peer.listen("sr/map")
    peer.stream(rgb, lambda: len(peer.received["sr/map"]) > 15)

    def counts():
        """Return the totals from a report that is younger than all that was sent."""
        peer.answer("sr/map", peer.send_image(rgb))
        for _ in range(2):
            peer.statuses.clear()
            peer.until(lambda: peer.status("camera")[0] is not None)
        return np.array([int(peer.status("camera")[2][name]) for name in ("frames", "lost")])

    before = counts()
    node.send_signal(signal.SIGSTOP)
    try:
        for _ in range(99):
            peer.send_image(rgb)
    finally:
        node.send_signal(signal.SIGCONT)
    frames, lost = counts() - before
    assert frames + lost == 100
    assert lost > 0
    assert "frames are lost" in node.log


def test_it_hears_latched_volatile_and_best_effort_calibrations(peer):
    rgb, model = noise(64, 96), create_model("position")
    latched = peer.create_publisher(
        KIT.types[CAMERA_INFO],
        "camera_info",
        QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL),
    )

    def info(cy):
        return encode_camera(KIT, KIT.header(0), Camera(70, 70, 48, cy), rgb.shape[:2])

    def is_used(cy):
        expected = model(rgb, camera=Camera(70, 70, 48, cy))
        return any(
            np.array_equal(decode_samples(m), expected) for m in peer.received["position/map"].values()
        )

    latched.publish(info(10))
    peer.publisher("camera_info", CAMERA_INFO)  # a second one, which says nothing yet
    peer.start(models=["position"], map_encoding="32FC1")
    peer.listen("position/map")
    peer.stream(rgb, lambda: is_used(10))
    for cy, reliable in ((20, True), (40, False)):
        publisher = peer.publisher("camera_info", CAMERA_INFO, reliable)
        peer.stream(
            lambda cy=cy, publisher=publisher: publisher.publish(info(cy)) or rgb, lambda cy=cy: is_used(cy)
        )
        peer.unplug("camera_info")


def test_two_cameras_side_by_side(peer):
    for side in ("left", "right"):
        peer.start(sub_namespace=f"/{side}")
        peer.listen(f"{side}/saliency/sr/map", node="")
    for side, width in (("left", 30), ("right", 50)):
        received = peer.received[f"{side}/saliency/sr/map"]
        peer.stream(noise(20, width), received.__len__, topic=f"{side}/image")
        assert {message.width for message in received.values()} == {width}
        peer.until(lambda side=side: peer.status("sr", f"{side}/saliency")[0] == Level.OK)


def test_a_fault_is_logged_whatever_words_its_message_holds(peer):
    node = peer.start({"image": "malformed"})
    peer.until(lambda: peer.status("camera")[2]["code"] == "missing")
    assert "camera: missing: nothing publishes" in node.log
