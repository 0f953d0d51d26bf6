"""Tells from their landmarks whether two pictures show the same place."""

from dataclasses import dataclass

import cv2
import numpy as np

from saliency_ros.arrays import Floats, Rgb
from saliency_ros.imaging.resize.area import small_grey

# Unrelated road scenes share up to about eight landmarks by chance.
SAME_PLACE_LANDMARKS = 10

_AREA_PX = 120_000
_LANDMARKS = 400
_MIRRORED_LANDMARKS = 100  # enough to find a flipped copy, such as augmented exports hold
_LEAST_SIMILARITY, _DISTANCE_RATIO = 0.85, 0.8
_TOLERANCE_PX, _STILL_PX = 6, 1.5
_MAX_ZOOM, _MAX_TURN_RAD = 3, 0.3
# Above and below these shares of the height, what stands still may be a bonnet, a mount or a caption.
_SCENERY_ROWS = 0.15, 0.65


@dataclass(frozen=True, eq=False)
class Landmarks:
    """A picture's upright SIFT keypoints (Lowe 2004), the strongest first."""

    points_px: Floats
    descriptors: Floats  # of unit length
    size_px: tuple[int, int]

    @classmethod
    def of(cls, rgb: Rgb) -> "Landmarks":
        """Find the landmarks of a picture."""
        grey, sift = small_grey(rgb, _AREA_PX), cv2.SIFT.create(contrastThreshold=0.02)
        distinct = {point.pt: point for point in sift.detect(grey)}.values()
        points = sorted(distinct, key=lambda point: -point.response)[:_LANDMARKS]
        for point in points:
            point.angle = 0
        counts = np.asarray(sift.compute(grey, points)[1] if points else np.empty((0, 128)), np.float32)
        descriptors = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
        points_px = np.array([point.pt for point in points], np.float32).reshape(-1, 2)
        return cls(points_px, descriptors, (grey.shape[1], grey.shape[0]))

    def shared_with(self, other: "Landmarks") -> int:
        """Return how many landmarks both pictures show in the same arrangement, mirrored or not."""
        count = _MIRRORED_LANDMARKS
        # A descriptor is 4 x 4 cells of 8 directions.
        flipped = other.descriptors[:count].reshape(-1, 4, 4, 8)[:, :, ::-1, (4 - np.arange(8)) % 8]
        mirrored_px = np.abs(other.points_px[:count] - np.array([other.size_px[0] - 1, 0], np.float32))
        return max(
            self._count_agreeing(other.points_px, self.descriptors @ other.descriptors.T),
            self._count_agreeing(mirrored_px, self.descriptors[:count] @ flipped.reshape(-1, 128).T),
        )

    def _count_agreeing(self, others_px: Floats, similarity: Floats) -> int:
        if min(similarity.shape) < SAME_PLACE_LANDMARKS:
            return 0
        own, nearest = np.arange(len(similarity)), similarity.argmax(axis=1)
        best = similarity[own, nearest]
        similarity[own, nearest] = 0
        clear = (best > _LEAST_SIMILARITY) & (1 - best < _DISTANCE_RATIO**2 * (1 - similarity.max(axis=1)))
        matched, first = np.unique(nearest[clear], return_index=True)
        here, there = self.points_px[own[clear][first]], others_px[matched]
        rows = here[:, 1] / self.size_px[1]
        scenery = (np.hypot(*(here - there).T) > _STILL_PX) | (rows == np.clip(rows, *_SCENERY_ROWS))
        if np.count_nonzero(scenery) < SAME_PLACE_LANDMARKS // 2:
            return 0
        motion, agreeing = cv2.estimateAffinePartial2D(
            here[scenery], there[scenery], ransacReprojThreshold=_TOLERANCE_PX, maxIters=300, refineIters=0
        )
        if motion is None:
            return 0
        zoom, turn_rad = np.hypot(*motion[:, 0]), np.arctan2(motion[1, 0], motion[0, 0])
        return (
            int(agreeing.sum()) if 1 / _MAX_ZOOM < zoom < _MAX_ZOOM and abs(turn_rad) < _MAX_TURN_RAD else 0
        )
