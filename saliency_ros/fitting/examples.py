"""A bounded sample of an input's labelled frames, shrunk to the network's size."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Mask, Rgb
from saliency_ros.attention.objects import Objects, locate_objects
from saliency_ros.camera import known_horizon
from saliency_ros.errors import FrameError, InputError
from saliency_ros.fitting.folds import View
from saliency_ros.fitting.loss import paint_pixel_weights
from saliency_ros.frame import Frame
from saliency_ros.labels import VULNERABLE_ROAD_USERS, class_key
from saliency_ros.models.learnt.cues import shrink
from saliency_ros.models.learnt.fingerprints import picture_digest
from saliency_ros.parallel import ordered_map
from saliency_ros.sources.base import Entry, Source

MAX_FRAMES = 300
# If few frames are labelled, up to this many interleaved samples of `MAX_FRAMES` are read.
_ROUNDS = 4


@dataclass(frozen=True, eq=False)
class Example:
    """One labelled frame. `objects` is at the frame's own size, for scoring; the rest is at `small`'s."""

    small: Rgb
    owners: NDArray[np.uint16]  # which object each pixel shows
    pixel_weights: NDArray[np.uint16]  # as `paint_pixel_weights` gives it
    areas_px: Floats  # for each object
    vulnerable: Mask  # for each object
    objects: Objects
    horizon: float | None
    digest: str
    view: View

    @classmethod
    def of(cls, frame: Frame, sequence: str = "", *, timed: bool = False) -> "Example":
        """Prepare a labelled frame. `timed` says that its stamp tells when it was taken."""
        height, width = frame.rgb.shape[:2]
        objects, small = locate_objects(frame.labels or (), (height, width)), shrink(frame.rgb)
        owners = np.asarray(
            cv2.resize(objects.paint(), small.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT), np.uint16
        )
        areas_px = (objects.pixel_counts() * (small.size / frame.rgb.size)).astype(np.float32)
        vulnerable = np.array(
            [class_key(found.class_name) in VULNERABLE_ROAD_USERS for found in objects.detections], bool
        )
        return cls(
            small=small,
            owners=owners,
            pixel_weights=paint_pixel_weights(owners, areas_px, vulnerable),
            areas_px=areas_px,
            vulnerable=vulnerable,
            objects=objects,
            horizon=known_horizon(frame.camera, height),
            digest=picture_digest(frame.rgb),
            view=View.of(frame.rgb, sequence, frame.stamp_ns if timed else None),
        )


def read_examples(source: Source, *, jobs: int, on_frame: Callable[[], object]) -> list[Example]:
    """Return up to `MAX_FRAMES` labelled frames, spread evenly over the input and in its order."""
    if not source.info.labelled:
        raise InputError(f"{source.info} has no labels; fitting needs boxes or masks of road users")
    count = source.info.frame_count
    candidates = np.linspace(0, count - 1, min(count, _ROUNDS * MAX_FRAMES)).round().astype(int).tolist()
    rounds = -(-len(candidates) // MAX_FRAMES)
    examples: dict[int, Example] = {}
    read = partial(_read, timed=source.info.consecutive)
    for start in range(rounds):
        indices = candidates[start::rounds]
        for index, example in zip(indices, ordered_map(read, source.select(indices), jobs), strict=False):
            if example:
                examples[index] = example
                on_frame()
        if len(examples) >= MAX_FRAMES:
            break
    order = sorted(examples)
    kept = np.linspace(0, len(order) - 1, min(len(order), MAX_FRAMES)).round().astype(int)
    return [examples[order[place]] for place in kept]


def _read(entry: Entry, *, timed: bool) -> Example | None:
    try:
        frame = entry.load()
        return None if frame.labels is None else Example.of(frame, entry.sequence, timed=timed)
    except FrameError as error:
        logging.getLogger(__name__).warning("skipped frame %s: %s", entry.name, error)
        return None
