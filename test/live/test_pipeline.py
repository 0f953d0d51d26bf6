import gc
import weakref
from types import SimpleNamespace

from support.inputs import noise

from saliency_ros.live import pipeline as pipeline_module
from saliency_ros.live.history import Capture
from saliency_ros.live.settings import Configuration
from saliency_ros.messages.images import encode_image
from saliency_ros.messages.typestore import bag_kit


def test_closing_frees_the_kept_frames_without_the_collector(monkeypatch):
    alive = weakref.WeakSet()
    monkeypatch.setattr(pipeline_module, "Capture", lambda *fields: alive.add(one := Capture(*fields)) or one)
    kit = bag_kit()
    outlet = SimpleNamespace(has_subscribers=lambda _: False, close=lambda: None)
    pipeline = pipeline_module.Pipeline(
        Configuration.from_parameters({"models": ["sr"]}), lambda _: outlet, print
    )
    gc.disable()
    try:
        for stamp_ns in range(5):
            pipeline.on_image(encode_image(kit, kit.header(stamp_ns), noise(40, 60), "rgb8"))
        assert len(alive) == 5
        pipeline.close()
        assert not alive
    finally:
        gc.enable()
