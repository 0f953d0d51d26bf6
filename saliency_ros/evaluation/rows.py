"""From one frame to its rows in the result files."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from saliency_ros.attention.objects import locate_objects
from saliency_ros.attention.scores import score_names
from saliency_ros.errors import FrameError
from saliency_ros.evaluation import layout
from saliency_ros.evaluation.baselines import BASELINE_SCORER, BASELINES
from saliency_ros.evaluation.csv_text import encode_rows
from saliency_ros.evaluation.metrics import MAP_METRICS, measure_map
from saliency_ros.evaluation.protocols import StudyProtocol
from saliency_ros.evaluation.scorer import Scorer
from saliency_ros.sources.base import Entry

_KEY = ("index", "sequence", "frame", "stamp_ns", "model")
_FRAME_COLUMNS = (*_KEY, "objects", *MAP_METRICS)
_OBJECT_COLUMNS = (*_KEY, "object_id", "class", "pixels", "counted", *score_names())

HEADERS = {
    layout.FRAMES: _FRAME_COLUMNS,
    layout.OBJECTS: _OBJECT_COLUMNS,
    layout.BASELINE_FRAMES: _FRAME_COLUMNS,
    layout.BASELINE_OBJECTS: _OBJECT_COLUMNS,
}


@dataclass(frozen=True)
class Outcome:
    """What became of one frame: lines for each file of `HEADERS`, or the reason why it was skipped."""

    sequence: str
    name: str
    lines: dict[str, bytes] = field(default_factory=dict)
    skipped: str | None = None


def measure_entry(
    index: int, entry: Entry, scorer: Scorer, models: Sequence[str], protocol: StudyProtocol
) -> Outcome:
    """Decode and measure the input's frame number `index`."""
    try:
        frame = entry.load()
        objects = None if frame.labels is None else locate_objects(frame.labels, frame.rgb.shape[:2])
    except FrameError as error:
        return Outcome(entry.sequence, entry.name, skipped=str(error))

    targets, described = None, []
    if objects:
        targets = objects.paint()
        dropped = objects.grouped_classes if protocol.drops_grouped_classes else frozenset()
        described = [
            (detection.id, detection.class_name, pixels, detection.class_name not in dropped)
            for detection, pixels in zip(objects.detections, objects.pixel_counts().tolist(), strict=True)
        ]

    lines: dict[str, bytes] = {}
    for frames_file, objects_file, scored in (
        (layout.FRAMES, layout.OBJECTS, scorer.score(frame, objects, models)),
        (layout.BASELINE_FRAMES, layout.BASELINE_OBJECTS, BASELINE_SCORER.score(frame, objects, BASELINES)),
    ):
        frame_rows, object_rows = [], []
        for model, saliency, scores in scored:
            key = (index, entry.sequence, entry.name, frame.stamp_ns, model)
            metrics = measure_map(saliency, targets, rounds_gradients=protocol.rounds_gradients)
            frame_rows.append((*key, len(described) if objects else None, *metrics))
            if scores is not None:
                object_rows += [
                    (*key, *own, *row) for own, row in zip(described, scores.tolist(), strict=True)
                ]
        lines |= {frames_file: encode_rows(frame_rows), objects_file: encode_rows(object_rows)}
    return Outcome(entry.sequence, entry.name, lines)
