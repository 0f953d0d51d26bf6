"""A YOLO in an ONNX file, run by ONNX Runtime."""

import ast
from pathlib import Path
from typing import Any

import numpy as np

from saliency_ros.arrays import Floats, Rgb, Shape
from saliency_ros.detectors.base import Detector, Found
from saliency_ros.detectors.class_names import COCO, HOW_TO_NAME, listed_names
from saliency_ros.detectors.yolo_layouts import EXPECTED, recognise_layout
from saliency_ros.errors import ModelError, SettingError
from saliency_ros.focus.settings import parse_size
from saliency_ros.focus.tiles import PADDING

_INPUT_TYPES = {"tensor(float)": np.float32, "tensor(float16)": np.float16}
_TASKS = ("detect", "segment", "pose")  # the last two append columns to the same boxes
_OTHERWISE = "wrap any other detector as module:function"
_FATAL_ONLY = 4  # ONNX Runtime's log repeats what it raises


class OnnxDetector(Detector):
    """The layout is told from the file's metadata, and from its answer to a grey picture."""

    def __init__(self, path: Path, shape: Shape | None, class_names: list[str] | None, threads: int) -> None:
        self.name, self.threads = path.name, threads
        self.files = [path, path.with_name(f"{path.name}.data")]  # where exporters put large weights
        self._session = _open_session(path, threads)
        self._metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        if (task := self._metadata.get("task", "detect")) not in _TASKS:
            raise ModelError(f"{self.name} is for the task {task!r}; expected one of {', '.join(_TASKS)}")
        self._input, *others = self._session.get_inputs() or [None]
        if others or not self._input or not _takes_picture(self._input):
            given = " and ".join(f"{one.type} {_sides(one.shape)}" for one in self._session.get_inputs())
            raise ModelError(
                f"{self.name} takes {given or 'nothing'}; expected floats, 1 x 3 x H x W; {_OTHERWISE}"
            )
        self.shape = self._choose_shape(shape)

        output = self._run(np.full((3, *self.shape), PADDING / 255))
        arguments = self._stated("args")
        is_final = self._stated("end2end") or (isinstance(arguments, dict) and arguments.get("nms"))
        layout = recognise_layout(output, self.shape, is_final=bool(is_final))
        unknown = (
            f"{self.name} has an unknown layout: it gives {_sides(output.shape)}; {EXPECTED}; {_OTHERWISE}"
        )
        if layout is None:
            raise ModelError(unknown)
        self._layout, self.kind = layout, f"ONNX, {layout.name}"
        stated = (
            listed_names(self._stated("names"), f"{self.name}'s names") if self._stated("names") else None
        )
        # Masks, which come with a second output, and key points take up columns after the classes.
        has_more = task != "detect" or len(self._session.get_outputs()) == 2
        count = None if layout.is_final else layout.class_columns(output)
        count = min(count, len(stated)) if count and stated and has_more else count
        if not layout.is_plausible(output, count or 0):
            raise ModelError(unknown)
        self.class_names = self._choose_names(class_names or stated, count)

    def candidates(self, rgb: Rgb) -> Found:
        planes = rgb.transpose(2, 0, 1)
        output = self._run(planes[::-1] if self._layout.takes_bgr_bytes else planes / np.float32(255))
        found = self._layout.decode(output, len(self.class_names), self.score_floor)
        if len(unnamed := found.classes[(found.classes < 0) | (found.classes >= len(self.class_names))]):
            raise ModelError(f"{self.name} gave class {unnamed[0]}, which has no name; {HOW_TO_NAME}")
        return found

    def _run(self, planes: Any) -> Floats:
        batch = np.ascontiguousarray(planes[None], _INPUT_TYPES[self._input.type])
        try:
            return np.asarray(self._session.run(None, {self._input.name: batch})[0], np.float32)
        except Exception as error:  # its errors have no common base
            hint = "; YOLOs need multiples of 32" * any(side % 32 for side in self.shape)
            size = f"{self.shape[1]}x{self.shape[0]}"
            raise ModelError(f"{self.name} failed at {size}{hint}: {_flat(error)}") from error

    def _stated(self, key: str) -> Any:
        """Ultralytics writes each entry as Python prints it."""
        try:
            return ast.literal_eval(self._metadata.get(key, "None"))
        except (ValueError, SyntaxError, TypeError):
            return None

    def _choose_shape(self, asked: Shape | None) -> Shape:
        sides = self._input.shape[2:]
        if all(isinstance(side, int) for side in sides):
            if asked and list(asked) != sides:
                raise SettingError(f"{self.name} takes only {sides[1]}x{sides[0]}; leave out --size")
            return sides[0], sides[1]
        if asked:
            return asked
        if stated := self._stated("imgsz"):
            return parse_size(f"{self.name}'s imgsz", stated)[::-1]  # which has the height first
        raise SettingError(f"{self.name} does not say the size of its input; pass --size, such as 640x384")

    def _choose_names(self, names: list[str] | None, count: int | None) -> list[str]:
        if names is None and count == len(COCO):
            return list(COCO)
        if names is None:
            raise SettingError(
                f"{self.name} does not name its {f'{count} ' if count else ''}classes; {HOW_TO_NAME}"
            )
        if count not in (None, len(names)):
            raise SettingError(f"{self.name} has {count} classes, but {len(names)} are named; {HOW_TO_NAME}")
        return names


def _open_session(path: Path, threads: int) -> Any:
    try:
        import onnxruntime
    except ImportError as error:
        raise ModelError(
            f"{path.name} needs ONNX Runtime, which is the extra `onnx`: pip install onnxruntime"
        ) from error
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, _FATAL_ONLY
    # Waiting threads would take the cores from the prior, between the detector's turns.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    except Exception as error:
        raise ModelError(f"{path} is no ONNX file that ONNX Runtime can load: {_flat(error)}") from error


def _takes_picture(given: Any) -> bool:
    fits = (not isinstance(side, int) or side == due for side, due in zip(given.shape, (1, 3), strict=False))
    return given.type in _INPUT_TYPES and len(given.shape) == 4 and all(fits)


def _sides(shape: Any) -> str:
    return " x ".join(map(str, shape))


def _flat(error: Exception) -> str:
    return " ".join(str(error).split())[:300]
