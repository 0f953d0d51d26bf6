"""Objects as runs of pixels, the one form in which masks and boxes are scored."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Mask, Shape, read_only
from saliency_ros.errors import FrameError
from saliency_ros.frame import Box, Detection, LabelImage, Labels, Patch
from saliency_ros.simd.kernel import kernel

FIRST_OBJECT = 2  # the value of object 0 in `Objects.paint`
MAX_OBJECTS = 10_000

Runs: TypeAlias = NDArray[np.int64]  # N x 2: start and stop in the flattened frame, within one row

_NO_RUNS: Runs = np.empty((0, 2), np.int64)


@dataclass(frozen=True)
class Objects:
    """The objects of one frame. Object i owns `runs[first_run[i]:first_run[i + 1]]`.

    Groups are regions of a target class whose instances nobody separated: targets, but not objects.
    """

    shape: Shape
    detections: tuple[Detection, ...]
    runs: Runs
    first_run: NDArray[np.int64]
    group_runs: Runs
    grouped_classes: frozenset[str]

    def pixel_counts(self) -> NDArray[np.int64]:
        """Return how many pixels of each object lie in the frame."""
        before = np.concatenate([[0], np.cumsum(self.runs[:, 1] - self.runs[:, 0])])
        return np.diff(before[self.first_run])

    def masks(self) -> Mask:
        """Return each object's pixels, N x H x W."""
        masks = np.zeros((len(self.detections), self.shape[0] * self.shape[1]), np.bool_)
        for mask, runs in zip(masks, np.split(self.runs, self.first_run[1:-1]), strict=False):
            for start, stop in runs.tolist():
                mask[start:stop] = True
        return masks.reshape(-1, *self.shape)

    def paint(self) -> NDArray[np.uint16]:
        """Return an image that is 0 on the background, 1 on groups and i + `FIRST_OBJECT` on object i.

        Where boxes overlap, the smaller lies on top.
        """
        canvas = np.zeros(self.shape, np.uint16)
        owners = np.repeat(np.arange(len(self.detections)), np.diff(self.first_run))
        order = np.argsort(-self.pixel_counts()[owners], kind="stable")
        _fill(canvas.reshape(-1), self.group_runs, np.ones(len(self.group_runs), np.int64))
        _fill(canvas.reshape(-1), self.runs[order], owners[order] + FIRST_OBJECT)
        return canvas


def locate_objects(labels: Labels, shape: Shape) -> Objects:
    """Return the pixels of each labelled object in a frame of the given shape."""
    if isinstance(labels, LabelImage):
        return _from_label_image(labels, shape)
    check_object_count(len(labels))
    located = [(d, _patch_runs(d.mask, shape) if d.mask else _box_runs(d.box, shape)) for d in labels]
    instances = [(detection, runs) for detection, runs in located if not detection.is_group]
    groups = [(detection.class_name, runs) for detection, runs in located if detection.is_group]
    return _gather(shape, [detection for detection, _ in instances], [runs for _, runs in instances], groups)


def check_object_count(count: int) -> None:
    """Refuse a frame with more objects than any real scene has."""
    if count > MAX_OBJECTS:
        raise FrameError(f"the frame has {count} objects; the limit is {MAX_OBJECTS}")


def _gather(
    shape: Shape,
    detections: Sequence[Detection],
    runs: Sequence[Runs],
    groups: Sequence[tuple[str, Runs]] = (),
) -> Objects:
    return Objects(
        shape=shape,
        detections=tuple(detections),
        runs=np.concatenate([_NO_RUNS, *runs]),
        first_run=np.cumsum([0, *map(len, runs)]),
        group_runs=np.concatenate([_NO_RUNS, *(group for _, group in groups)]),
        grouped_classes=frozenset(class_name for class_name, _ in groups),
    )


def _from_label_image(labels: LabelImage, shape: Shape) -> Objects:
    if labels.values.shape != shape:
        height, width = labels.values.shape
        raise FrameError(f"the label image is {width}x{height}, but the picture is {shape[1]}x{shape[0]}")
    values = read_only(labels.values)
    starts = _run_starts(values)
    run_labels = values.reshape(-1)[starts[:-1]]
    order = np.argsort(run_labels, kind="stable")
    runs = np.column_stack([starts[:-1], starts[1:]])[order]
    present, first = np.unique(run_labels[order], return_index=True)

    instances, groups = [], []
    for label, label_runs in zip(present.tolist(), np.split(runs, first[1:]), strict=True):
        class_name, is_instance = labels.coding.decode(label)
        if class_name is not None and is_instance:
            instances.append((str(label), class_name, label_runs))
        elif class_name is not None:
            groups.append((class_name, label_runs))
    check_object_count(len(instances))
    detections = [Detection(label, name, _bounding_box(own, shape[1])) for label, name, own in instances]
    return _gather(shape, detections, [own for _, _, own in instances], groups)


def _bounding_box(runs: Runs, frame_width: int) -> Box:
    rows, columns = np.divmod(runs[:, 0], frame_width)
    left, right = int(columns.min()), int((runs[:, 1] - rows * frame_width).max())
    return Box.from_corners(left, int(rows[0]), right, int(rows[-1]) + 1)


def _patch_runs(patch: Patch, shape: Shape) -> Runs:
    height, width = patch.pixels.shape
    if patch.top + height > shape[0] or patch.left + width > shape[1]:
        raise FrameError(f"a mask reaches beyond the {shape[1]}x{shape[0]} picture")
    rows, columns = np.nonzero(np.diff(patch.pixels, axis=1, prepend=False, append=False))
    edges: Runs = ((rows + patch.top) * shape[1] + columns + patch.left).reshape(-1, 2)
    return edges


def _box_runs(box: Box, shape: Shape) -> Runs:
    numbers = [float(number) for number in astuple(box)]
    # Also false for NaN. No real box is this large, and the kernel's sums stay finite.
    if not all(abs(number) < 1e15 for number in numbers) or box.width <= 0 or box.height <= 0:
        return _NO_RUNS
    center_x, center_y, width, height, theta = numbers
    return _rectangle_runs(center_x, center_y, width / 2, height / 2, theta, *shape)


@kernel
def _rectangle_runs(
    center_x: float, center_y: float, half_x: float, half_y: float, theta: float, height: int, width: int
) -> Runs:
    """Return the pixels whose centres lie in a rotated rectangle: the overlap of two infinite slabs."""
    cos, sin = math.cos(theta), math.sin(theta)
    reach = abs(sin) * half_x + abs(cos) * half_y
    top = max(math.ceil(center_y - reach - 0.5), 0)
    bottom = min(math.ceil(center_y + reach - 0.5), height)
    runs = np.empty((max(bottom - top, 0), 2), np.int64)
    count = 0
    for row in range(top, bottom):
        dy = row + 0.5 - center_y
        left, right = -center_x, width - center_x
        # A slab is |slope * dx + offset| <= half; `reach` already covers one parallel to the rows.
        for slope, offset, half in ((cos, -sin * dy, half_x), (sin, cos * dy, half_y)):
            if abs(slope) > 1e-12:
                one, other = (-half - offset) / slope, (half - offset) / slope
                left, right = max(left, min(one, other)), min(right, max(one, other))
        if left < right:
            start = max(math.ceil(center_x + left - 0.5), 0)
            stop = min(math.ceil(center_x + right - 0.5), width)
            if start < stop:
                runs[count, 0], runs[count, 1] = row * width + start, row * width + stop
                count += 1
    return runs[:count]


@kernel
def _run_starts(values: NDArray[np.uint16]) -> NDArray[np.int64]:
    """Flat positions at which a row begins or its value changes, and then the frame's end."""
    height, width = values.shape
    count = height
    for row in range(height):
        previous, current = values[row, :-1], values[row, 1:]
        for column in range(width - 1):
            count += previous[column] != current[column]
    starts = np.empty(count + 1, np.int64)
    count = 0
    for row in range(height):
        last = -1
        for column in range(width):
            if values[row, column] != last:
                last = values[row, column]
                starts[count] = row * width + column
                count += 1
    starts[count] = height * width
    return starts


@kernel
def _fill(canvas: NDArray[np.uint16], runs: Runs, values: NDArray[np.int64]) -> None:
    for run in range(len(runs)):
        canvas[runs[run, 0] : runs[run, 1]] = values[run]
