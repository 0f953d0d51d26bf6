"""Models as another package would add them."""

import os
import time
from pathlib import Path

NAMES = ("Redness", "Slow", "Change", "Failing", "OutOfRange")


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


def install(site, monkeypatch, module=__name__, names=NAMES):
    info = site / "test_models-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: test-models\nVersion: 1\n")
    entries = [f"{name.lower()} = {module}:{name}" for name in names]
    (info / "entry_points.txt").write_text("\n".join(["[saliency_ros.models]", *entries]))
    monkeypatch.setenv("PYTHONPATH", f"{site}{os.pathsep}{Path(__file__).parents[1]}", prepend=os.pathsep)
