"""The three ways to show a frame to the detector, each timed from the frame to its boxes."""

import time
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from saliency_ros.arrays import Shape
from saliency_ros.camera import Camera
from saliency_ros.detectors import Detector, Found
from saliency_ros.focus.planning import plan_tiles
from saliency_ros.focus.tiles import Tiles, letterbox, paint
from saliency_ros.focus.view import Focus, View
from saliency_ros.frame import Frame
from saliency_ros.models.base import Model, is_uniform
from saliency_ros.sources.base import DEFAULT_PERIOD_NS

LETTERBOX, FIXED_TILES, FOCUS = METHODS = ("letterbox", "fixed_tiles", "focus")

_PLANS_KEPT = 16


class Answer(NamedTuple):
    """What one method made of a frame. The boxes are in the frame's pixels."""

    view: View
    found: Found
    times_ms: tuple[float, float, float]  # making the picture, the detector, the way back


class Methods:
    """Takes frames in order. `in_sample` counts those on which each method's prior was fitted."""

    def __init__(self, detector: Detector, prior: Model, position: Model, *, shrink_overview: bool) -> None:
        self._detector, self._position = detector, position
        self._focus = Focus(detector.shape, prior, shrink_overview=shrink_overview)
        self._fixed_tiles = lru_cache(_PLANS_KEPT)(self._plan_fixed_tiles)
        self._warm_shapes: set[Shape] = set()
        self._turn = 0
        self.in_sample: Counter[str] = Counter()

    def __call__(self, frame: Frame, *, follows: bool) -> dict[str, Answer]:
        """Return each method's answer. `follows` says that the last frame came just before this one."""
        rgb, picture = frame.rgb, self._detector.shape
        shape = rgb.shape[0], rgb.shape[1]
        plain, fixed = letterbox(shape, picture), self._fixed_tiles(shape, frame.camera)
        viewers: dict[str, Callable[[], View]] = {
            LETTERBOX: lambda: View(paint(rgb, plain, picture), plain),
            FIXED_TILES: lambda: View(paint(rgb, fixed, picture), fixed),
            FOCUS: lambda: self._focus(rgb, frame.stamp_ns, frame.camera),
        }
        if shape not in self._warm_shapes and not is_uniform(rgb):
            self._warm_up(frame, [viewer() for viewer in viewers.values()])
            self._warm_shapes.add(shape)
            follows = False
        if not follows:
            self._focus.reset()
        # Whoever goes first finds the caches cold, so they take turns.
        self._turn = (self._turn + 1) % len(METHODS)
        answers = {
            name: self._answer(viewers[name]) for name in METHODS[self._turn :] + METHODS[: self._turn]
        }
        for name, prior in ((FIXED_TILES, self._position), (FOCUS, self._focus.prior)):
            self.in_sample[name] += prior.was_fitted_on(rgb)
        return {name: answers[name] for name in METHODS}

    def _answer(self, viewer: Callable[[], View]) -> Answer:
        start = time.perf_counter()
        view = viewer()
        shown = time.perf_counter()
        seen = self._detector(view.image)
        detected = time.perf_counter()
        # Merging lowers some scores, and may leave a car and a truck in one place.
        found = self._detector.sift(Found(*view.restore(*seen)))
        end = time.perf_counter()
        return Answer(view, found, (1e3 * (shown - start), 1e3 * (detected - shown), 1e3 * (end - detected)))

    def _warm_up(self, frame: Frame, views: list[View]) -> None:
        """Compile, and make what depends on the frame's size, off the clock."""
        if not self._warm_shapes:
            self._detector(views[0].image)
        for view in views:
            view.restore([[0, 0, 1, 1]], [1], [0])
        if self._focus.prior.history_frames:  # part of it only runs from the second frame on
            self._focus(np.roll(frame.rgb, 1, axis=1), frame.stamp_ns + DEFAULT_PERIOD_NS, frame.camera)

    def _plan_fixed_tiles(self, shape: Shape, camera: Camera | None) -> Tiles:
        saliency = self._position(np.zeros((*shape, 3), np.uint8), camera=camera)
        return plan_tiles(saliency, self._detector.shape, shrink_overview=self._focus.shrink_overview)
