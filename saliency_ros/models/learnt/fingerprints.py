"""Tells whether a picture is one of those that weights were fitted on, or a re-encoded or resized copy."""

import hashlib
from collections.abc import Mapping

import cv2
import numpy as np

from saliency_ros.arrays import Rgb
from saliency_ros.imaging.resize.area import resize_area

# Weights files store fingerprints, so a change to these three or to `fingerprint` needs a new version.
_THUMBNAIL_PX, _FREQUENCIES = 32, 16
FINGERPRINT_BITS = _FREQUENCIES**2
# Copies of road scenes differ in fewer bits, and pictures of different places in many more.
_COPY_BITS = 48


def picture_digest(rgb: Rgb) -> str:
    """Return a short digest of a picture's exact pixels."""
    return hashlib.sha256(np.ascontiguousarray(rgb).data).hexdigest()[:12]


def fingerprint(rgb: Rgb) -> int:
    """Return a perceptual hash: which of the coarsest cosine coefficients lie above their median."""
    grey = cv2.cvtColor(resize_area(rgb, (_THUMBNAIL_PX, _THUMBNAIL_PX)), cv2.COLOR_RGB2GRAY)
    coefficients = cv2.dct(grey.astype(np.float32))[:_FREQUENCIES, :_FREQUENCIES]
    return int.from_bytes(np.packbits(coefficients > np.median(coefficients)).tobytes(), "big")


def are_copies(first: int, second: int) -> bool:
    """Whether two fingerprints are of the same or nearly the same picture."""
    return (first ^ second).bit_count() <= _COPY_BITS


def is_among(rgb: Rgb, pictures: Mapping[str, int | None]) -> bool:
    """Whether `pictures`, fingerprints by digest, has this one. A bare digest needs the same pixels."""
    own = fingerprint(rgb)
    if any(known is not None and are_copies(own, known) for known in pictures.values()):
        return True
    return None in pictures.values() and picture_digest(rgb) in pictures
