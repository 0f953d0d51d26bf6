"""The objects that the pass over the labels has located, so that the next need not decode them again."""

from saliency_ros.attention.objects import Objects, locate_objects
from saliency_ros.frame import Frame
from saliency_ros.sources.base import Entry

_MAX_BYTES = 16_000_000  # about a thousand frames; memory must not grow with the input
_DETECTION_BYTES = 500


class ObjectCache:
    """By the frame's index. One thread keeps, and later any number load."""

    def __init__(self) -> None:
        self._objects: dict[int, Objects] = {}
        self._bytes = 0

    def keep(self, index: int, objects: Objects) -> None:
        """Remember a frame's objects while there is room."""
        masks = sum(found.mask.pixels.nbytes for found in objects.detections if found.mask)
        runs = objects.runs.nbytes + objects.group_runs.nbytes
        self._bytes += runs + masks + _DETECTION_BYTES * (1 + len(objects.detections))
        if self._bytes <= _MAX_BYTES:
            self._objects[index] = objects

    def load(self, index: int, entry: Entry) -> tuple[Frame, Objects | None]:
        """Return a frame and its objects. Where those were kept, the frame may lack its labels."""
        if index in self._objects and entry.load_picture:
            return entry.load_picture(), self._objects[index]
        frame = entry.load()
        return frame, None if frame.labels is None else locate_objects(frame.labels, frame.rgb.shape[:2])
