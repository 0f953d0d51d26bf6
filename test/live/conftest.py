from collections import defaultdict
from types import SimpleNamespace

import pytest
from support.commands import wait_until

from saliency_ros.live.pipeline import Pipeline
from saliency_ros.live.settings import Configuration
from saliency_ros.messages.images import decode_samples, encode_image
from saliency_ros.messages.typestore import bag_kit


class Bench:
    """A pipeline whose maps and scores are kept in `sent[model, topic]`."""

    kit = bag_kit()

    def __init__(self, *models):
        self.models, self.sent = models, defaultdict(list)
        configuration = Configuration.from_parameters({"models": list(models), "map_encoding": "32FC1"})
        self.pipeline = Pipeline(configuration, self._open_outlet, print)
        wait_until(lambda: self.pipeline.is_ready)

    def show(self, rgb, stamp_ns):
        """Send a frame, wait for every model, and return the first one's map."""
        maps = [self.sent[model, "map"] for model in self.models]
        before = list(map(len, maps))
        self.pipeline.on_image(encode_image(self.kit, self.kit.header(stamp_ns), rgb, "rgb8"))
        wait_until(lambda: all(len(sent) > count for sent, count in zip(maps, before, strict=True)))
        return decode_samples(maps[0][-1])

    def statuses(self):
        return {status.part: status for status in self.pipeline.statuses("", "")}

    def _open_outlet(self, model):
        return SimpleNamespace(
            kit=self.kit,
            has_subscribers=lambda output: output.value in ("map", "objects"),
            publish=lambda output, message: self.sent[model, output.value].append(message),
            close=lambda: None,
        )


@pytest.fixture
def bench():
    made = []
    yield lambda *models: made.append(Bench(*models)) or made[-1]
    for each in made:
        each.pipeline.close()
