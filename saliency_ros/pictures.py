"""Encoded pictures (PNG, JPEG and the like) to arrays."""

import io
import struct
import warnings
from pathlib import Path
from typing import Any, BinaryIO

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from saliency_ros.arrays import MAX_PIXELS, Rgb, Shape, check_frame_size
from saliency_ros.bit_depth import OWN_DEPTH, BitDepth
from saliency_ros.errors import FrameError, naming

PICTURE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp", ".ppm", ".pgm", ".pnm", ".jp2"}
)
_EXIF_ORIENTATION = 274
_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
_STORED_TO_RGB = {1: cv2.COLOR_GRAY2RGB, 3: cv2.COLOR_BGR2RGB, 4: cv2.COLOR_BGRA2RGB}

# check_frame_size refuses such pictures, with a clearer message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", ".*EXIF", UserWarning, "PIL")


def picture_shape(picture: Path | BinaryIO) -> Shape:
    """Return the size of the upright picture from its header, and refuse one that is past the limits."""
    try:
        with Image.open(picture) as header:
            width, height = header.size
            is_turned = _is_turned(header)
    except Image.DecompressionBombError as error:
        raise FrameError(f"the picture has more pixels than the limit of {MAX_PIXELS}") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise FrameError(getattr(error, "strerror", None) or "not a picture in a known format") from error
    check_frame_size(height, width)
    return (width, height) if is_turned else (height, width)


def _is_turned(header: Image.Image) -> bool:
    try:
        # PNG would be decoded in the search for its tags.
        return header.format != "PNG" and header.getexif().get(_EXIF_ORIENTATION) in (5, 6, 7, 8)
    except (SyntaxError, ValueError, struct.error):  # damaged tags, which OpenCV ignores too
        return False


def decode_picture(encoded: Any, *, upright: bool = False) -> NDArray[Any]:
    """Return the samples in a buffer as stored: grey, BGR or BGRA, of any depth.

    `upright` drops alpha, and turns a photograph as its EXIF tag says.
    """
    shape = picture_shape(io.BytesIO(encoded))
    flags = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR if upright else cv2.IMREAD_UNCHANGED
    data = np.frombuffer(encoded, np.uint8)
    samples = cv2.imdecode(data, flags)
    if samples is None or sorted(samples.shape[:2]) != sorted(shape) or _is_cut_off_jpeg(data.data):
        raise FrameError("the picture is damaged or cut off")
    return samples


def _is_cut_off_jpeg(encoded: memoryview) -> bool:
    # OpenCV 4.5 makes up the missing rows without a word.
    if encoded[:2] != _JPEG_START or _JPEG_END in bytes(encoded[-64:]):
        return False
    try:
        Image.open(io.BytesIO(encoded)).load()  # padding may follow the end of a whole picture
    except OSError:
        return True
    return False


def read_picture(path: Path) -> NDArray[Any]:
    """Return the samples in a file, as `decode_picture` does."""
    with naming(path):
        return decode_picture(path.read_bytes())


def write_picture(path: Path, samples: NDArray[Any]) -> None:
    """Save grey or BGR samples in the format that the suffix names."""
    options = [cv2.IMWRITE_JPEG_QUALITY, 85] if path.suffix == ".jpg" else []
    path.write_bytes(cv2.imencode(path.suffix, samples, options)[1].tobytes())


def stored_to_rgb(samples: NDArray[Any], depth: BitDepth = OWN_DEPTH) -> Rgb:
    """Return grey, BGR or BGRA samples as 8-bit RGB."""
    channels = samples.shape[2] if samples.ndim == 3 else 1
    if channels not in _STORED_TO_RGB or samples.dtype not in (np.uint8, np.uint16):
        raise FrameError(f"{channels} channels of {samples.dtype} are not a camera picture")
    return depth.to_8_bits(cv2.cvtColor(samples, _STORED_TO_RGB[channels]))


def as_label_values(samples: NDArray[Any]) -> NDArray[np.uint16]:
    """Return the samples of a label image, which must have one 16-bit channel."""
    if samples.dtype != np.uint16 or samples.ndim != 2:
        channels = samples.shape[2] if samples.ndim == 3 else 1
        raise FrameError(f"a label image needs one 16-bit channel; this has {channels} of {samples.dtype}")
    return samples
