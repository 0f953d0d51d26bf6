import numpy as np

from saliency_ros.live.history import Capture, History, PendingLabels
from saliency_ros.live.lazy import Lazy
from saliency_ros.live.settings import NodeSettings
from saliency_ros.live.timeline import FrameTime


def capture(stamp_ns, size_bytes=1):
    return Capture(None, FrameTime(stamp_ns, stamp_ns), Lazy(tuple, print), size_bytes, None)


def match(history, stamp_ns, settings):
    history.add_labels(PendingLabels(None, stamp_ns, tuple))
    return [kept for _, kept in history.take_matched(settings)]


def test_it_stays_within_its_bounds_and_accounts_for_every_message():
    rng, unmatched, matched = np.random.default_rng(0), [], []
    history, settings = History(unmatched.append), NodeSettings(history_frames=8, history_mb=5)
    for step in range(2000):
        stamp_ns = step % 700 + int(rng.integers(-1, 2))
        history.add(newest := capture(stamp_ns, int(rng.integers(1, 10**6))), settings)
        assert len(history.captures) <= 8
        assert sum(kept.size_bytes() for kept in history.captures) <= 5e6
        newest.maps["model"] = np.empty(200_000, np.float32)
        history.add_labels(PendingLabels(None, stamp_ns + int(rng.integers(-12, 3)), tuple))
        matched += [labels.stamp_ns == kept.stamp_ns for labels, kept in history.take_matched(settings)]
    assert len(matched) > 500
    assert all(matched)
    assert 2000 - 32 <= len(matched) + len(unmatched) <= 2000


def test_a_jump_back_forgets_the_frames_of_the_future():
    history, settings = History(print), NodeSettings()
    for stamp_ns in (10, 11, 12, 10):
        history.add(newest := capture(stamp_ns), settings)
    assert match(history, 11, settings) == []
    assert match(history, 10, settings) == list(history.captures) == [newest]


def test_with_a_wide_tolerance_objects_that_overtake_their_image_wait_for_it():
    history, settings = History(print), NodeSettings(stamp_tolerance_ms=1)
    for stamp_ns in (100, 200):
        history.add(newest := capture(stamp_ns), settings)
    assert match(history, 210, settings) == [newest]
    assert match(history, 300, settings) == []
    history.add(newest := capture(300), settings)
    assert [kept for _, kept in history.take_matched(settings)] == [newest]
