"""The weights file: JSON, in which an array is a shape, a step, and whole multiples of that step.

A layer's weights are stored under the key `taps`.
"""

import base64
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from saliency_ros.arrays import Floats, read_only
from saliency_ros.errors import SettingError
from saliency_ros.models.learnt.fingerprints import FINGERPRINT_BITS
from saliency_ros.models.learnt.network import DOWN, PLAN, UP, Layer, Network, Plan, weight_shapes
from saliency_ros.models.learnt.position_table import LEAST_DENSITY, TABLE_SHAPE

FORMAT, VERSION = "saliency_ros weights", 3
SHIPPED = Path(__file__).with_name("kitti.json")

_MAX_BYTES = 2_000_000
_MAX_VALUE = 20  # far above any fitted number, and too small to overflow in the network
_PLANS: dict[int, Plan] = {1: (16, DOWN, 16, DOWN, 32, DOWN, 32, 32, UP, 16, UP, 16, 1), 2: PLAN, 3: PLAN}
_TYPES = {"int8": "i1", "int16": "<i2"}


@dataclass(frozen=True, eq=False)
class Weights:
    """All that was learnt from one input."""

    network: Network
    table: Floats
    horizon: float  # the usual row of the horizon, as a share of the height
    pictures: Mapping[str, int | None]  # fingerprints by digest; versions 1 and 2 stored only digests


def encode_weights(weights: Weights) -> bytes:
    """Return the content of a weights file."""
    content = {
        "format": FORMAT,
        "version": VERSION,
        "horizon": round(weights.horizon, 4),
        "pictures": {digest: _pack_fingerprint(known) for digest, known in sorted(weights.pictures.items())},
        "log_position": _pack(np.log(weights.table), "int16"),
        "layers": [
            {"taps": _pack(layer.weights, "int8"), "bias": _pack(layer.bias, "int16")}
            for layer in weights.network.layers
        ],
    }
    return json.dumps(content, separators=(",", ":")).encode() + b"\n"


def read_weights(path: Path) -> Weights:
    """Read and check a weights file, or raise SettingError."""
    try:
        if not path.is_file():
            raise ValueError("there is no such file")
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError("it is too large to be a weights file")
        return decode_weights(path.read_bytes())
    except (OSError, ValueError) as error:
        raise SettingError(f"cannot use the weights {path}: {error}; `saliency fit` makes them") from error


def decode_weights(text: bytes) -> Weights:
    """Return the weights in a file's content, or raise ValueError."""
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError("it is not JSON, or is cut off") from error
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError("it is not a weights file")
    version = content.get("version")
    if not isinstance(version, int) or version not in _PLANS:
        raise ValueError(f"it has version {version!r}, but this release reads 1 to {VERSION}")
    horizon, stored = content.get("horizon"), content.get("layers")
    if not isinstance(horizon, int | float) or not 0 <= horizon <= 1:
        raise ValueError("`horizon` must be a number from 0 to 1")
    shapes = list(weight_shapes(_PLANS[version]))
    if not isinstance(stored, list) or len(stored) != len(shapes):
        raise ValueError(f"`layers` must list {len(shapes)} layers")
    layers = tuple(
        Layer(_unpack(layer, "taps", shape), _unpack(layer, "bias", shape[-1:]))
        for layer, shape in zip(stored, shapes, strict=True)
    )
    log_table = _unpack(content, "log_position", TABLE_SHAPE)
    table = np.maximum(np.exp(log_table - log_table.max()), LEAST_DENSITY)
    pictures = _unpack_pictures(content.get("pictures"))
    return Weights(Network(_PLANS[version], layers), read_only(table), horizon, pictures)


def _unpack_pictures(stored: object) -> dict[str, int | None]:
    if isinstance(stored, dict):
        return {digest: _unpack_fingerprint(text) for digest, text in stored.items()}
    if not isinstance(stored, list) or not all(isinstance(digest, str) for digest in stored):
        raise ValueError("`pictures` must hold digests")
    # Earlier files were most often fitted on the shipped weights' pictures, whose fingerprints we know.
    shipped = read_weights(SHIPPED).pictures
    return {digest: shipped.get(digest) for digest in stored}


def _pack_fingerprint(known: int | None) -> str | None:
    return None if known is None else base64.b64encode(known.to_bytes(FINGERPRINT_BITS // 8, "big")).decode()


def _unpack_fingerprint(text: Any) -> int | None:
    if text is None:
        return None
    with suppress(TypeError, ValueError):
        if len(packed := base64.b64decode(text, validate=True)) * 8 == FINGERPRINT_BITS:
            return int.from_bytes(packed, "big")
    raise ValueError(f"`pictures` must hold fingerprints of {FINGERPRINT_BITS} bits")


def _pack(array: Floats, kind: str) -> dict[str, object]:
    step = max(float(np.abs(array).max()), 1e-6) / np.iinfo(_TYPES[kind]).max
    values = base64.b64encode(np.rint(array / step).astype(_TYPES[kind]).tobytes()).decode()
    return {"shape": array.shape, "step": step, "type": kind, "values": values}


def _unpack(owner: Any, key: str, shape: tuple[int, ...]) -> Floats:
    try:
        values = owner[key]["values"]  # version 1 lists them
        if isinstance(values, str):
            values = np.frombuffer(base64.b64decode(values, validate=True), _TYPES[owner[key]["type"]])
        with np.errstate(all="ignore"):
            array = np.array(values, np.float64).reshape(shape) * float(owner[key]["step"])
        if tuple(owner[key]["shape"]) == shape and (np.abs(array) <= _MAX_VALUE).all():
            return array.astype(np.float32)
    except (LookupError, TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"`{key}` must be an array of shape {shape}, with numbers within ±{_MAX_VALUE}")
