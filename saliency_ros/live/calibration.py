"""A CameraInfo, decoded once for each size of frame."""

from functools import lru_cache, partial

from saliency_ros.messages.calibration import decode_camera
from saliency_ros.messages.kit import Message

_KEPT_SIZES = 8


class Calibration:
    """`camera(shape)` gives the intrinsics. A compressed frame tells its size only when it is decoded."""

    def __init__(self, message: Message, image_topic: str) -> None:
        self._content = _content(message)
        self.camera = lru_cache(_KEPT_SIZES)(partial(decode_camera, message, image_topic=image_topic))

    def is_repeated_by(self, message: Message) -> bool:
        """Whether a message says the same. Most drivers send one with every frame."""
        return _content(message) == self._content


def _content(message: Message) -> tuple[object, ...]:
    region = message.roi
    return (
        (message.height, message.width, message.binning_x, message.binning_y),
        (region.x_offset, region.y_offset, region.height, region.width, region.do_rectify),
        (message.distortion_model, *(getattr(message, name).tobytes() for name in "dkrp")),
    )
