"""rclpy's message classes, for the encoders."""

import array
import importlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from saliency_ros.messages.kit import MessageKit


class _Types(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        package, _, kind = name.split("/")
        return self.setdefault(name, getattr(importlib.import_module(f"{package}.msg"), kind))


def _sequence(data: NDArray[Any]) -> "array.array[Any]":
    # rclpy checks anything but an array.array byte by byte, which takes a thousand times as long.
    field = array.array(data.dtype.char)
    field.frombytes(data.view(np.uint8).data)
    return field


KIT = MessageKit(_Types(), _sequence)
