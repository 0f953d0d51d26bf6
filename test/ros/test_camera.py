import itertools

import numpy as np
import pytest
from support.inputs import noise

from saliency_ros.live.health import Level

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
    peer.until(lambda: peer.status("camera")[0] == Level.STALE)
    outages = node.log.count("camera: missing")
    peer.stream(lambda: noise(40, 60, next(seeds)), lambda: peer.status("camera")[0] == Level.OK)
    peer.until(lambda: peer.status("camera")[0] == Level.STALE)
    assert node.log.count("camera: missing") > outages


def test_two_cameras_side_by_side(peer):
    for side in ("left", "right"):
        peer.start(sub_namespace=f"/{side}")
        peer.listen(f"{side}/saliency/sr/map", node="")
    for side, width in (("left", 30), ("right", 50)):
        received = peer.received[f"{side}/saliency/sr/map"]
        peer.stream(noise(20, width), received.__len__, topic=f"{side}/image")
        assert {message.width for message in received.values()} == {width}
        peer.until(lambda side=side: peer.status("sr", f"{side}/saliency")[0] == Level.OK)
