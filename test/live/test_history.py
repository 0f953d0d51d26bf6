import dataclasses

import numpy as np

from saliency_ros.live.history import Annotation, Capture, History
from saliency_ros.live.once import Once
from saliency_ros.live.settings import NodeSettings


def capture(stamp_ns, size_bytes=1):
    return Capture(None, stamp_ns, 0, Once(tuple, print), size_bytes, None)


def test_it_stays_within_its_bounds_and_accounts_for_every_message():
    rng, unmatched, matched = np.random.default_rng(0), [], 0
    history, settings = History(lambda: unmatched.append(1)), NodeSettings(history_frames=8, history_mb=5)
    for step in range(2000):
        stamp_ns = step % 700 + int(rng.integers(-1, 2))
        newest = capture(stamp_ns, int(rng.integers(1, 10**6)))
        arrived = history.add(newest, settings)
        assert all(annotation.stamp_ns == stamp_ns for annotation in arrived)
        assert len(history.captures) <= 8
        assert sum(kept.size_bytes() for kept in history.captures) <= 5e6
        newest.maps["model"] = np.empty(200_000, np.float32)

        wanted_ns = stamp_ns + int(rng.integers(-12, 3))
        found = history.match(Annotation(None, wanted_ns, tuple), settings)
        assert found is None or found.stamp_ns == wanted_ns
        matched += len(arrived) + (found is not None)
    assert matched > 500
    assert 2000 - 32 <= matched + len(unmatched) <= 2000


def test_a_jump_back_forgets_the_frames_of_the_future():
    history, settings = History(tuple), NodeSettings()
    for stamp_ns in (10, 11, 12, 10):
        history.add(newest := capture(stamp_ns), settings)
    assert list(history.captures) == [newest]
    assert history.match(Annotation(None, 11, tuple), settings) is None
    assert (
        history.match(Annotation(None, 11, tuple), dataclasses.replace(settings, stamp_tolerance_ms=1))
        is newest
    )
