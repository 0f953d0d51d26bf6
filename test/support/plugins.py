"""Models as another package would add them."""

import os
import time
from functools import cache
from pathlib import Path

from saliency_ros.models import registry

NAMES = ("Redness", "Slow", "Change", "Failing", "OutOfRange", "greenness", "Unmakeable")


class Redness:
    def __call__(self, rgb, **_):
        return rgb[..., 0] / 255


class Slow(Redness):
    def __call__(self, rgb, **_):
        time.sleep(0.2)
        return super().__call__(rgb)


class Change:
    previous = None

    def __call__(self, rgb, **_):
        previous, self.previous = self.previous, rgb[..., 0] / 255
        return abs(self.previous - (self.previous if previous is None else previous))

    def reset(self):
        self.previous = None


class Failing:
    def __call__(self, _rgb, **_):
        raise RuntimeError("out of luck")


class OutOfRange:
    def __call__(self, rgb, **_):
        return rgb[..., 0] + 2.0


def greenness(rgb):
    return rgb[..., 1] / 255


class Unmakeable:
    def __init__(self):
        raise OSError("no weights\nanywhere")


def install(site, monkeypatch, module=__name__, names=NAMES):
    info = site / "test_models-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: test-models\nVersion: 1\n")
    entries = [f"{name.lower()} = {module}:{name}" for name in names]
    (info / "entry_points.txt").write_text("\n".join(["[saliency_ros.models]", *entries]))
    monkeypatch.setenv("PYTHONPATH", f"{site}{os.pathsep}{Path(__file__).parents[1]}", prepend=os.pathsep)
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(registry, "_entry_points", cache(registry._entry_points.__wrapped__))
