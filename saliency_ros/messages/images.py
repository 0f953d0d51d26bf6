"""sensor_msgs/Image and CompressedImage: the one decoder for cameras and bags, and the encoder."""

import io
import re
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Map, Rgb, Shape, check_frame_size
from saliency_ros.attention.overlay import to_mono8
from saliency_ros.bit_depth import OWN_DEPTH, BitDepth
from saliency_ros.errors import FrameError
from saliency_ros.messages.kit import IMAGE, Message, MessageKit
from saliency_ros.pictures import as_label_values, decode_picture, picture_shape, stored_to_rgb

MAP_ENCODINGS = ("mono8", "32FC1")


@dataclass(frozen=True)
class _Layout:
    sample: str  # NumPy's code for the type, without a byte order
    channels: int
    to_rgb: int | None = None  # OpenCV's conversion


# OpenCV names a Bayer pattern by its second row, so its letters are not those of ROS.
_FAMILIES = {
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    "mono": (1, cv2.COLOR_GRAY2RGB),
    "bayer_rggb": (1, cv2.COLOR_BayerBG2RGB),
    "bayer_bggr": (1, cv2.COLOR_BayerRG2RGB),
    "bayer_gbrg": (1, cv2.COLOR_BayerGR2RGB),
    "bayer_grbg": (1, cv2.COLOR_BayerGB2RGB),
}
_PACKED = {
    **{
        f"{family}{bits}": _Layout(f"u{bits // 8}", *layout)
        for family, layout in _FAMILIES.items()
        for bits in (8, 16)
    },
    **dict.fromkeys(["yuv422", "uyvy"], _Layout("u1", 2, cv2.COLOR_YUV2RGB_UYVY)),
    **dict.fromkeys(["yuv422_yuy2", "yuyv"], _Layout("u1", 2, cv2.COLOR_YUV2RGB_YUY2)),
    "8UC1": _Layout("u1", 1, cv2.COLOR_GRAY2RGB),
}
_SUBSAMPLED = {"nv12": cv2.COLOR_YUV2RGB_NV12, "nv21": cv2.COLOR_YUV2RGB_NV21}
_LAYOUTS = {**_PACKED, "16UC1": _Layout("u2", 1), "32FC1": _Layout("f4", 1)}
CAMERA_ENCODINGS = (*_PACKED, *_SUBSAMPLED, "nv24")

# Limited-range BT.601, as OpenCV uses for the other YUV encodings.
_YUV_TO_RGB = np.array([[1.164, 0, 1.596], [1.164, -0.391, -0.813], [1.164, 2.018, 0]])
_YUV_TO_RGB_AFFINE = np.column_stack([_YUV_TO_RGB, -_YUV_TO_RGB @ [16, 128, 128]])


def decode_rgb(message: Message, depth: BitDepth = OWN_DEPTH, colour_order: str = "unknown") -> Rgb:
    """Return a camera's Image or CompressedImage as 8-bit RGB, which may share the message's memory."""
    if hasattr(message, "format"):
        return _decode_compressed(message, depth, colour_order)
    encoding = _with_colour_order(message.encoding, colour_order)
    if encoding in _PACKED:
        return _packed_to_rgb(decode_samples(message, encoding), encoding, depth)
    if encoding in CAMERA_ENCODINGS:
        return _decode_planar(message)
    if encoding in ("16UC1", "32FC1"):
        raise FrameError(f"encoding {encoding} holds depth or other measurements, not a camera picture")
    raise FrameError(f"unknown encoding {encoding!r}; valid encodings: {', '.join(CAMERA_ENCODINGS)}")


def image_shape(message: Message) -> Shape:
    """Return the size of an Image or a CompressedImage, without decoding it."""
    return picture_shape(io.BytesIO(message.data)) if hasattr(message, "format") else _size(message)


def decode_labels(message: Message) -> NDArray[np.uint16]:
    """Return the values of a label image."""
    if hasattr(message, "format"):
        return as_label_values(decode_picture(message.data))
    if message.encoding not in ("mono16", "16UC1"):
        raise FrameError(f"a label image must be mono16 or 16UC1, not {message.encoding!r}")
    return decode_samples(message)


def decode_samples(message: Message, encoding: str | None = None) -> NDArray[Any]:
    """Return an Image's samples unconverted, in this machine's byte order and without row padding."""
    layout = _LAYOUTS[encoding or message.encoding]
    height, width = _size(message)
    dtype = np.dtype((">" if message.is_bigendian else "<") + layout.sample)
    rows = _rows(message, height, int(message.step), width * layout.channels * dtype.itemsize)
    samples = np.require(rows.view(dtype), np.dtype(layout.sample), ["C", "A"])
    return samples.reshape((height, width, layout.channels) if layout.channels > 1 else (height, width))


def encode_image(kit: MessageKit, header: Message, samples: NDArray[Any], encoding: str) -> Message:
    """Return an Image of samples that are laid out as `encoding` says."""
    data = np.ascontiguousarray(samples, "<" + _LAYOUTS[encoding].sample).reshape(-1).view(np.uint8)
    height, width = samples.shape[:2]
    return kit.types[IMAGE](
        header=header,
        height=height,
        width=width,
        encoding=encoding,
        is_bigendian=0,
        step=data.size // height,
        data=kit.sequence(data),
    )


def encode_map(kit: MessageKit, header: Message, saliency: Map, encoding: str) -> Message:
    """Return an Image of a map, in one of `MAP_ENCODINGS`."""
    samples = to_mono8(saliency) if encoding == "mono8" else saliency
    return encode_image(kit, header, samples, encoding)


def _with_colour_order(encoding: str, colour_order: str) -> str:
    """Return an encoding such as 8UC3 as the colour encoding that it stands for, and any other as it is."""
    generic = re.fullmatch(r"(8|16)UC([34])", encoding)
    if generic and colour_order == "unknown":
        raise FrameError(
            f"encoding {encoding} does not tell the colour order; set colour_order (--colour-order)"
        )
    return colour_order + "a" * (generic[2] == "4") + generic[1] if generic else encoding


def _size(message: Message) -> tuple[int, int]:
    height, width = int(message.height), int(message.width)
    check_frame_size(height, width)
    return height, width


def _rows(message: Message, count: int, step: int, used: int) -> NDArray[np.uint8]:
    """Cut the data into rows as bytes, because `step` need not be a multiple of a pixel's size."""
    data = np.frombuffer(message.data, np.uint8)
    described = f"a {message.width}x{message.height} {message.encoding} image with step {message.step}"
    if step < used:
        raise FrameError(f"{described} needs a step of at least {used}")
    if data.size != count * step:
        raise FrameError(f"{described} needs {count * step} bytes, but has {data.size}")
    return np.ascontiguousarray(data.reshape(count, step)[:, :used])


def _packed_to_rgb(samples: NDArray[Any], encoding: str, depth: BitDepth) -> Rgb:
    layout = _PACKED[encoding]
    height, width = samples.shape[:2]
    if layout.channels == 2 and width % 2:
        raise FrameError(f"a {encoding} image needs an even width, not {width}")
    if encoding.startswith("bayer") and min(height, width) < 3:
        raise FrameError(f"a {encoding} image must be at least 3x3, not {width}x{height}")
    return depth.to_8_bits(samples if layout.to_rgb is None else cv2.cvtColor(samples, layout.to_rgb))


def _decode_planar(message: Message) -> Rgb:
    """A plane of brightness, then one of interleaved colour pairs."""
    height, width = _size(message)
    subsampled = message.encoding in _SUBSAMPLED
    if subsampled and (height % 2 or width % 2):
        raise FrameError(f"a {message.encoding} image needs even sides, not {width}x{height}")
    row_count = height * 3 // 2 if subsampled else height * 3
    step = int(message.step)
    if len(message.data) == step * height:  # some drivers count both planes into `step`
        step = step * height // row_count
    if subsampled:
        rows = _rows(message, row_count, step, width)
        return np.asarray(cv2.cvtColor(rows, _SUBSAMPLED[message.encoding]), np.uint8)
    rows = _rows(message, row_count, step, max(step, width))
    colour = rows[height:].reshape(height, step, 2)
    yuv = np.dstack([rows[:height, :width], colour[:, :width]])
    return np.asarray(cv2.transform(yuv, _YUV_TO_RGB_AFFINE), np.uint8)


def _decode_compressed(message: Message, depth: BitDepth, colour_order: str) -> Rgb:
    """`format` reads `<source encoding>; <codec> compressed [<stored encoding>]`, or names only a codec."""
    source, _, storage = (part.strip() for part in message.format.partition(";"))
    if "compressedDepth" in message.format or source in ("16UC1", "32FC1"):
        raise FrameError(f"format {message.format!r} holds depth, not a camera picture")
    samples = decode_picture(message.data)
    if samples.ndim == 2 and source in _PACKED and source.startswith("bayer") and "mono" not in storage:
        return _packed_to_rgb(samples, source, depth)
    rgb = stored_to_rgb(samples, depth)
    # The samples have the stored encoding, or else the source's. Any other format string means BGR.
    _, fits_pattern, stored = storage.partition("compressed")
    if fits_pattern and _with_colour_order(stored.strip() or source, colour_order).startswith("rgb"):
        return np.ascontiguousarray(rgb[..., ::-1])
    return rgb
