"""From one frame to its rows in the result files."""

import math
from collections.abc import Callable, Mapping, Sequence

from saliency_ros.arrays import Map, Rgb
from saliency_ros.evaluation.metrics.auc import TARGET_METRICS, TargetMetrics
from saliency_ros.evaluation.metrics.baselines import baseline_maps, baseline_metrics
from saliency_ros.evaluation.metrics.maps import flicker, mean_absolute_error, measure_map
from saliency_ros.evaluation.metrics.position import AnnotationPosition
from saliency_ros.evaluation.metrics.protocols import StudyProtocol
from saliency_ros.evaluation.run.scorer import Scored
from saliency_ros.evaluation.run.sweep import ScoredFrame
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.csv_text import encode_rows
from saliency_ros.evaluation.store.writer import Outcome


def measure_frame(
    scored: ScoredFrame,
    models: Sequence[str],
    is_fitted: Callable[[str, Rgb], bool],
    protocol: StudyProtocol,
    position: AnnotationPosition | None,
) -> Outcome:
    """Measure the models and the baselines. `is_fitted` tells whether a model was fitted on a picture."""
    measurer = _Measurer(scored, protocol, position)
    plain = baseline_maps(scored.frame.rgb.shape[:2])
    baselines = {name: Scored.of(saliency, scored.objects) for name, saliency in plain.items()}
    answers = {name: scored.answers[name] for name in models}
    frame_rows = []
    for name, answer in answers.items():
        metrics = measure_map(answer.saliency, rounds_gradients=protocol.rounds_gradients)
        cc, _, sauc = measurer.against_targets(answer.saliency * plain["gaussian"])
        change = flicker(scored.previous[name].saliency, answer.saliency) if scored.previous else None
        frame_rows.append(
            [
                *measurer.frame_row(name, answer.saliency, metrics),
                cc,
                sauc,
                change,
                int(is_fitted(name, scored.frame.rgb)),
            ]
        )
    tables = {
        layout.FRAMES: frame_rows,
        layout.OBJECTS: measurer.object_rows(answers),
        layout.BASELINE_FRAMES: [
            measurer.frame_row(
                name, saliency, baseline_metrics(name, saliency.shape, protocol.rounds_gradients)
            )
            for name, saliency in plain.items()
        ],
        layout.BASELINE_OBJECTS: measurer.object_rows(baselines),
    }
    return Outcome(
        scored.entry.sequence, scored.entry.name, {name: encode_rows(rows) for name, rows in tables.items()}
    )


class _Measurer:
    def __init__(
        self, scored: ScoredFrame, protocol: StudyProtocol, position: AnnotationPosition | None
    ) -> None:
        self._key = (scored.index, scored.entry.sequence, scored.entry.name, scored.frame.stamp_ns)
        self._targets, self._target_metrics, self._objects = None, None, []
        if objects := scored.objects:
            self._targets = objects.paint()
            self._target_metrics = TargetMetrics(self._targets, position)
            dropped = objects.grouped_classes if protocol.drops_grouped_classes else frozenset()
            self._objects = [
                (
                    d.id,
                    d.class_name,
                    pixels,
                    d.distance_m,
                    d.occlusion,
                    pixels > 0 and d.class_name not in dropped,
                )
                for d, pixels in zip(objects.detections, objects.pixel_counts().tolist(), strict=True)
            ]

    def against_targets(self, saliency: Map) -> list[float]:
        return (
            self._target_metrics.measure(saliency)
            if self._target_metrics
            else [math.nan] * len(TARGET_METRICS)
        )

    def frame_row(self, model: str, saliency: Map, metrics: Sequence[float]) -> list[object]:
        count = len(self._objects) if self._target_metrics else None
        mae = None if self._targets is None else mean_absolute_error(saliency, self._targets)
        return [*self._key, model, count, *metrics, mae, *self.against_targets(saliency)]

    def object_rows(self, answers: Mapping[str, Scored]) -> list[list[object]]:
        return [
            [*self._key, model, *described, *scores]
            for model, answer in answers.items()
            if answer.scores is not None
            for described, scores in zip(self._objects, answer.scores.tolist(), strict=True)
        ]
