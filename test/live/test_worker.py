from types import SimpleNamespace

import numpy as np
import pytest
from support.commands import wait_until
from support.inputs import small_frame

from saliency_ros import create_model
from saliency_ros.attention.objects import locate_objects
from saliency_ros.frame import Box, Detection
from saliency_ros.live import worker as worker_module
from saliency_ros.live.history import Capture, ScoreJob
from saliency_ros.live.lazy import Lazy
from saliency_ros.live.outputs import Output
from saliency_ros.live.priority import ThreadPriority
from saliency_ros.live.settings import Configuration
from saliency_ros.live.timeline import FrameTime

FRAMES = [small_frame(index)[0] for index in range(4)]


def capture(index):
    return Capture(None, FrameTime(index + 1, index + 1), Lazy(lambda: FRAMES[index], print), 0, None)


def expected(*indices):
    model = create_model("motion")
    return [model(FRAMES[index]) for index in indices][-1]


@pytest.fixture
def score(monkeypatch):
    """Give `motion`, heard only on `objects`, a frame's boxes; return the map that scored them, if any."""
    maps = []
    monkeypatch.setattr(worker_module, "objects_message", lambda *arguments: arguments[3])
    outlet = SimpleNamespace(
        kit=None, has_subscribers=lambda output: output is Output.OBJECTS, publish=lambda _, m: maps.append(m)
    )
    configuration = Configuration.from_parameters({"models": ["motion"]})
    worker = worker_module.ModelWorker(
        configuration.models[0], outlet, lambda: configuration, print, ThreadPriority("motion", {})
    )
    wait_until(lambda: worker.is_ready)
    objects = Lazy(lambda: locate_objects((Detection("", "", Box(9, 9, 4, 4)),), FRAMES[0].shape[:2]), print)

    def answers():
        values = worker.status().values
        return int(values["scored"]) + int(values["unmatched"])

    def score(frame, *, dropped=False):
        before = answers()
        if not dropped:
            worker.offer_frame(frame)
        worker.offer_job(ScoreJob(None, frame, objects))
        wait_until(lambda: answers() > before)
        return maps.pop() if maps else None

    yield score
    worker.stop()


def test_late_boxes_for_a_dropped_frame_leave_the_stream_alone(score):
    score(capture(0))
    score(capture(2))
    assert score(capture(1), dropped=True) is None
    assert np.array_equal(score(capture(3)), expected(2, 3))


def test_a_frame_sent_twice_counts_once(score):
    score(capture(0))
    for _ in range(2):
        assert np.array_equal(score(capture(1)), expected(0, 1))
    assert np.array_equal(score(capture(2)), expected(1, 2))
