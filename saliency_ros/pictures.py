"""Encoded pictures (PNG, JPEG and the like) to arrays, and any bit depth to 8 bits."""

import io
import warnings
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from saliency_ros.arrays import MAX_PIXELS, Rgb, check_frame_size
from saliency_ros.errors import FrameError

AUTOMATIC_DEPTH = 0
_SENSOR_DEPTHS = (10, 12, 14, 16)
_STORED_TO_RGB = {1: cv2.COLOR_GRAY2RGB, 3: cv2.COLOR_BGR2RGB, 4: cv2.COLOR_BGRA2RGB}

# check_frame_size refuses such pictures, with a clearer message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def decode_picture(encoded: Any) -> NDArray[Any]:
    """Return the samples in a buffer as they are stored: grey, BGR or BGRA, of any depth."""
    try:
        with Image.open(io.BytesIO(encoded)) as header:  # tells the size without allocating for it
            check_frame_size(header.height, header.width)
    except Image.DecompressionBombError as error:
        raise FrameError(f"the picture has more pixels than the limit of {MAX_PIXELS}") from error
    except OSError as error:
        raise FrameError("not a picture in a known format") from error
    samples = cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_UNCHANGED)
    if samples is None:
        raise FrameError("the picture is damaged or cut off")
    return samples


def read_picture(path: Path) -> NDArray[Any]:
    """Return the samples in a file, as `decode_picture` does."""
    try:
        return decode_picture(path.read_bytes())
    except OSError as error:
        raise FrameError(f"{path}: {error.strerror}") from error
    except FrameError as error:
        raise FrameError(f"{path}: {error}") from error


def stored_to_rgb(samples: NDArray[Any], bit_depth: int = AUTOMATIC_DEPTH) -> Rgb:
    """Return grey, BGR or BGRA samples as 8-bit RGB."""
    channels = samples.shape[2] if samples.ndim == 3 else 1
    if channels not in _STORED_TO_RGB or samples.dtype not in (np.uint8, np.uint16):
        raise FrameError(f"{channels} channels of {samples.dtype} are not a camera picture")
    return to_8_bits(cv2.cvtColor(samples, _STORED_TO_RGB[channels]), bit_depth)


def to_8_bits(samples: NDArray[Any], bit_depth: int = AUTOMATIC_DEPTH) -> NDArray[np.uint8]:
    """Scale 16-bit samples, of which the sensor fills `bit_depth`, to 8 bits.

    No format says how many bits are filled, so by default it is the least usual depth that holds the frame.
    """
    if samples.dtype == np.uint8:
        return samples
    if bit_depth == AUTOMATIC_DEPTH:
        needed = int(samples.max()).bit_length()
        bit_depth = next(depth for depth in _SENSOR_DEPTHS if depth >= needed)
    return np.asarray(cv2.convertScaleAbs(samples, alpha=255 / (2**bit_depth - 1)), np.uint8)


def as_label_values(samples: NDArray[Any]) -> NDArray[np.uint16]:
    """Return the samples of a label image, which must have one 16-bit channel."""
    if samples.dtype != np.uint16 or samples.ndim != 2:
        channels = samples.shape[2] if samples.ndim == 3 else 1
        raise FrameError(f"a label image needs one 16-bit channel; this has {channels} of {samples.dtype}")
    return samples
