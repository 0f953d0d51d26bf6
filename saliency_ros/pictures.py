"""Encoded pictures (PNG, JPEG and the like) to arrays."""

import io
import struct
import warnings
import zlib
from contextlib import suppress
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
_TIFF_WIDTH, _TIFF_HEIGHT, _EXIF_ORIENTATION = 256, 257, 274
# Releases of OpenCV differ in the formats whose EXIF they heed, so pictures are turned here.
_UNTURNED_WITHOUT_ALPHA = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR | cv2.IMREAD_IGNORE_ORIENTATION
_TRANSPOSED, _FLIP_CODES = (5, 6, 7, 8), {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}  # by EXIF orientation
_MAX_EXIF_BYTES = 1 << 20
_PNG_SIGNATURE_BYTES, _PNG_HEADER_BYTES = 8, 33
OWN_MARK = b"Software\0saliency_ros"  # near the start of every PNG and JPEG that we write
_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
_STORED_TO_RGB = {1: cv2.COLOR_GRAY2RGB, 3: cv2.COLOR_BGR2RGB, 4: cv2.COLOR_BGRA2RGB}

# check_frame_size refuses such pictures, with a clearer message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", ".*EXIF", UserWarning, "PIL")


def picture_shape(picture: Path | BinaryIO, *, upright: bool = False) -> Shape:
    """Return the size that `decode_picture` gives, from the header. One past the limits is refused."""
    return _read_header(picture, upright)[0]


def _read_header(picture: Path | BinaryIO, upright: bool) -> tuple[Shape, int]:
    """Return the decoded size, and the EXIF orientation that is left to apply after OpenCV has decoded."""
    try:
        with Image.open(picture) as header:
            width, height = header.size
            is_tiff = header.format == "TIFF"  # which OpenCV always turns
            if tags := getattr(header, "tag_v2", None):  # only some releases of Pillow give the stored size
                width, height = tags[_TIFF_WIDTH], tags[_TIFF_HEIGHT]
            orientation = _orientation(header) if upright or is_tiff else 1
    except Image.DecompressionBombError as error:
        raise FrameError(f"the picture has more pixels than the limit of {MAX_PIXELS}") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise FrameError(getattr(error, "strerror", None) or "not a picture in a known format") from error
    check_frame_size(height, width)
    return (width, height) if orientation in _TRANSPOSED else (height, width), 1 if is_tiff else orientation


def _orientation(header: Any) -> int:
    try:
        if header.format == "PNG":  # Pillow would decode it in the search for its tags
            tags = Image.Exif()
            tags.load(_png_exif(header.fp))
        else:
            tags = header.getexif()
        orientation = tags.get(_EXIF_ORIENTATION, 1)
    except (SyntaxError, ValueError, struct.error):  # damaged tags, which viewers ignore too
        return 1
    return int(orientation) if orientation in range(1, 9) else 1


def _png_exif(file: BinaryIO) -> bytes:
    """Return the eXIf chunk, which may lie before or behind the pixels."""
    file.seek(_PNG_SIGNATURE_BYTES)
    while True:
        length, kind = struct.unpack(">I4s", file.read(8))
        if kind in (b"eXIf", b"IEND"):
            return file.read(min(length, _MAX_EXIF_BYTES))
        file.seek(length + 4, io.SEEK_CUR)


def decode_picture(encoded: Any, *, upright: bool = False) -> NDArray[Any]:
    """Return the samples in a buffer as stored: grey, BGR or BGRA, of any depth.

    `upright` drops alpha, and turns a photograph as its EXIF tag says.
    """
    shape, orientation = _read_header(io.BytesIO(encoded), upright)
    data = np.frombuffer(encoded, np.uint8)
    samples = cv2.imdecode(data, _UNTURNED_WITHOUT_ALPHA if upright else cv2.IMREAD_UNCHANGED)
    if samples is not None and orientation in _TRANSPOSED:
        samples = cv2.transpose(samples)
    if samples is None or samples.shape[:2] != shape or _is_cut_off_jpeg(data.data):
        raise FrameError("the picture is damaged or cut off")
    return cv2.flip(samples, _FLIP_CODES[orientation]) if orientation in _FLIP_CODES else samples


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
    path.write_bytes(_with_own_mark(cv2.imencode(path.suffix, samples, options)[1].tobytes()))


def _with_own_mark(encoded: bytes) -> bytes:
    """Add a comment, so that a map saved inside an input is not taken for a picture that was left out."""
    if encoded.startswith(_JPEG_START):
        at = 4 + int.from_bytes(encoded[4:6], "big")  # behind the JFIF segment, which must be the first
        comment = b"\xff\xfe" + struct.pack(">H", len(OWN_MARK) + 2) + OWN_MARK
    elif encoded.startswith(b"\x89PNG"):
        at, chunk = _PNG_HEADER_BYTES, b"tEXt" + OWN_MARK
        comment = struct.pack(">I", len(OWN_MARK)) + chunk + struct.pack(">I", zlib.crc32(chunk))
    else:
        return encoded
    return encoded[:at] + comment + encoded[at:]


def is_own_picture(path: Path) -> bool:
    """Whether one of our commands wrote this file."""
    with suppress(OSError), path.open("rb") as file:
        return OWN_MARK in file.read(128)
    return False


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
