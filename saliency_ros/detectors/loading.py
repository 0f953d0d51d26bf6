"""From what a user names to a detector."""

import os
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from saliency_ros.detector_settings import SCORE_FLOOR, SUPPRESSION, THREADS
from saliency_ros.detectors.base import Detector
from saliency_ros.detectors.class_names import ClassNames, names_file, parse_class_names
from saliency_ros.detectors.function import FunctionDetector, import_function
from saliency_ros.detectors.onnx_file import OnnxDetector
from saliency_ros.errors import ModelError
from saliency_ros.focus.settings import parse_size
from saliency_ros.paths import user_path

DetectorSpec: TypeAlias = str | os.PathLike[str] | Callable[..., Any]

_FUNCTION = re.compile(r"(.+\.py|\w[\w.]*):[\w.]+")


def load_detector(
    spec: DetectorSpec,
    size: Sequence[int] | int | str | None = None,
    class_names: ClassNames | None = None,
    *,
    score_floor: float = float(SCORE_FLOOR.default),
    suppression: float = float(SUPPRESSION.default),
    threads: int = int(THREADS.default),
) -> Detector:
    """Open an ONNX file, `module:function`, `file.py:function` or a function. `size` has the width first."""
    shape = None if size is None else parse_size("size", size)
    names = None if class_names is None else parse_class_names(class_names)
    floor, overlap = (
        SCORE_FLOOR.parse("score_floor", score_floor),
        SUPPRESSION.parse("suppression", suppression),
    )
    threads = int(THREADS.parse("threads", threads))
    detector: Detector
    if not isinstance(spec, str | os.PathLike):
        detector = FunctionDetector(getattr(spec, "__name__", type(spec).__name__), spec, shape, names)
    elif (path := user_path(spec)).is_file() and path.suffix not in (".py", ".pt", ".pth"):
        detector = OnnxDetector(path, shape, names, threads)
    elif _FUNCTION.fullmatch(text := os.fspath(spec)) and not text.endswith(".onnx"):
        function, files = import_function(text)
        detector = FunctionDetector(text, function, shape, names)
        detector.files = files
    else:
        fault = "is not an ONNX file" if path.exists() else "does not exist"
        raise ModelError(
            f"the detector {spec} {fault}; expected an ONNX file, module:function or file.py:function"
        )
    detector.score_floor, detector.suppression = float(floor), float(overlap)
    detector.files = [*detector.files, *filter(None, [names_file(class_names)])]
    return detector
