"""A saved run of `detect`, and what it says in words."""

import math
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from saliency_ros.evaluation.detection import store
from saliency_ros.evaluation.detection.accuracy import (
    GAIN,
    GAIN_OVER_FIXED,
    HEADLINE,
    headline_of,
)
from saliency_ros.evaluation.detection.matching import ALL_SIZES
from saliency_ros.evaluation.detection.methods import FIXED_TILES, FOCUS, LETTERBOX, METHODS
from saliency_ros.evaluation.statistics.resampling import CONFIDENCE


class Findings:
    """The record and the tables of a folder."""

    def __init__(self, folder: Path) -> None:
        self.record = store.DetectRecord.load(folder)
        self.accuracy: pd.DataFrame = store.read_table(folder, store.ACCURACY)
        self.times: pd.DataFrame = store.read_table(folder, store.TIMES)

    @cached_property
    def ap(self) -> dict[str, float]:
        """The headline by method, in per cent. Empty without labels."""
        return {method: float(self._headline(method).ap) for method in METHODS if len(self.accuracy)}

    @cached_property
    def milliseconds(self) -> dict[str, float]:
        """The median time of a frame by method."""
        return {method: float(own.median()) for method, own in self.times.groupby("method")["total_ms"]}

    @property
    def measure(self) -> str:
        """What the headline is."""
        *others, last = headline_of(self.record.categories)
        return f"AP at 0.5, {'the mean of ' + ', '.join(others) + ' and ' if others else 'of '}{last}"

    @property
    def verdict(self) -> str:
        """The answer to "does it pay?", in a line."""
        cost = f"{self.milliseconds[FOCUS]:.1f} against {self.milliseconds[LETTERBOX]:.1f} ms a frame"
        if not self.ap:
            sure = self.times.groupby("method")["sure_boxes"].mean()
            lack = "labels of the detector's classes" if self.record.labelled_frames else "labels"
            return (
                f"Without {lack} it cannot be told whether focus pays: it gives {sure[FOCUS]:.1f} "
                f"boxes a frame from a score of {store.SURE_SCORE} against the letterbox's "
                f"{sure[LETTERBOX]:.1f}, in {cost}."
            )
        gain = self._headline(GAIN)
        if gain.ap_low > 0:
            answer = "focus pays here"
        elif gain.ap_high < 0 or (gain.ap == 0 and math.isnan(gain.ap_low)):
            answer = "focus does not pay here"
        else:
            answer = "These frames are too few to tell whether focus pays"
            answer = answer if math.isnan(gain.ap_low) else "focus makes no clear difference here"
        figures = f"AP {self.ap[FOCUS]:.1f} against the letterbox's {self.ap[LETTERBOX]:.1f}"
        return f"{answer}: {figures} ({_difference(gain)}), in {cost}."

    @property
    def details(self) -> list[str]:
        """What else bears on the answer."""
        if not self.ap:
            return []
        record, large = self.record, self._headline(GAIN, "large")
        fixed = (
            f"Fixed tiles, which need no prior, reach {self.ap[FIXED_TILES]:.1f} "
            f"in {self.milliseconds[FIXED_TILES]:.1f} ms (focus against them: "
            f"{_difference(self._headline(GAIN_OVER_FIXED))})."
        )
        objects = self._headline(GAIN).objects
        lines = [
            fixed,
            f"The measure: {self.measure}; {objects} objects in {record.labelled_frames} frames.",
        ]
        if large is not None and large.ap_high < 0:
            lines.insert(0, f"Large objects do worse with focus: {_difference(large)}.")
        if record.unmatched_detections:
            lines.append(
                f"Boxes not scored, as no label has their class: {_counted(record.unmatched_detections)}."
            )
        return lines

    @property
    def warnings(self) -> list[str]:
        """What makes the figures say less than they seem to."""
        record, lines = self.record, []
        for method, role in ((FOCUS, "prior"), (FIXED_TILES, "position")):
            if count := record.in_sample.get(method):
                lines.append(
                    f"{record.settings[role]['name']} was fitted on {count} of these {record.frames} frames, "
                    f"so the figures flatter {method.replace('_', ' ')}."
                )
        if record.unmatched_labels:
            lines.append(
                f"Labels not scored, as the detector lists or gave no class of their name: "
                f"{_counted(record.unmatched_labels)}. --class-names names its classes."
            )
        if record.prior_faults:
            lines.append(
                f"The prior failed on {record.prior_faults} of {record.frames} frames, where focus was the "
                f"letterbox: {record.first_prior_fault}"
            )
        if record.input.labelled and (unlabelled := record.frames - record.labelled_frames):
            lines.append(
                f"{unlabelled} of {record.frames} frames have no labels, and are left out of AP and recall."
            )
        if record.skipped:
            lines.append(f"Frames skipped: {len(record.skipped)}; {store.RECORD} lists them.")
        if record.input.synthetic:
            lines.append("These frames are synthetic, and say nothing about real roads.")
        return lines

    def _headline(self, method: str, size: str = ALL_SIZES) -> Any:
        rows = self.accuracy[
            (self.accuracy[["category", "size", "method"]] == [HEADLINE, size, method]).all(axis=1)
        ]
        return next(rows.itertuples(), None)


def _difference(row: Any) -> str:
    interval = f", {100 * CONFIDENCE:.0f} % interval {row.ap_low:+.1f} to {row.ap_high:+.1f}"
    return f"{row.ap:+.1f}{'' if math.isnan(row.ap_low) else interval}"


def _counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts.items())
