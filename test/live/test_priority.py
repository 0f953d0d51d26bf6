import itertools
import os
import threading
from types import SimpleNamespace

import pytest
from support.inputs import noise

from saliency_ros.live import priority, worker
from saliency_ros.live.outputs import frame_message
from saliency_ros.live.settings import Configuration

RGB = noise(40, 60)


def niceness():
    return os.getpriority(os.PRIO_PROCESS, threading.get_native_id())


@pytest.fixture
def run(monkeypatch):
    """Send frames that cost each model the given seconds; return whose thread ends up lowered."""
    costs_s, spent_s, seen, stamps = {}, {}, {}, itertools.count(1)
    base, set_priority = niceness(), os.setpriority

    def model():
        return threading.current_thread().name.split()[1]

    def thread_time():
        spent_s[model()] = spent_s.get(model(), 0) + costs_s[model()]
        return spent_s[model()]

    def watching(*arguments):
        seen[model()] = niceness() - base
        return frame_message(*arguments)

    def without_privilege(kind, thread, value):
        if value < os.getpriority(kind, thread):
            raise PermissionError
        set_priority(kind, thread, value)

    def run(live, **costs):
        costs_s.update(costs)
        for _ in range(8):
            live.show(RGB, next(stamps))
            run.now_s += 0.5
        return {name: seen[name] > 0 for name in costs}

    run.now_s = 100.0
    monkeypatch.setattr(priority, "time", SimpleNamespace(monotonic=lambda: run.now_s))
    monkeypatch.setattr(worker, "time", SimpleNamespace(thread_time=thread_time))
    monkeypatch.setattr(worker, "frame_message", watching)
    monkeypatch.setattr(os, "setpriority", without_privilege)
    return run


def test_a_heavy_model_yields_to_a_light_one_and_recovers(bench, run):
    live = bench("sr", "gaussian")
    for _ in range(2):
        assert run(live, sr=0.1, gaussian=0.001) == {"sr": True, "gaussian": False}
        assert run(live, sr=0.001, gaussian=0.001) == {"sr": False, "gaussian": False}


def test_it_recovers_when_the_light_model_is_removed(bench, run):
    live = bench("sr", "gaussian")
    assert run(live, sr=0.1, gaussian=0.001)["sr"]
    live.models = ["sr"]
    live.pipeline.configure(Configuration.from_parameters({"models": ["sr"]}))
    assert run(live, sr=0.1) == {"sr": False}


@pytest.mark.parametrize("models", [["sr"], ["sr", "gaussian"]])
def test_without_a_light_model_none_is_lowered(bench, run, models):
    assert not any(run(bench(*models), **dict.fromkeys(models, 0.1)).values())
