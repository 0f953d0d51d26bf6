"""What `detect` returns."""

import os
from pathlib import Path

from saliency_ros.errors import OutputError
from saliency_ros.evaluation.detection.findings import Findings
from saliency_ros.paths import user_path
from saliency_ros.report.detection import write_detection_report


class DetectionResults(Findings):
    """The outcome of `detect`. `DetectionResults(folder)` reads a saved one.

    Attributes:
        verdict: Whether `focus` pays, in a line.
        warnings: Lines on what weakens that answer, such as classes that could not be matched.
        ap: The headline in per cent, for `letterbox`, `fixed_tiles` and `focus`. Empty without labels.
        milliseconds: The median time of a frame for each, prior included.
        accuracy: A data frame of AP and recall by category and size, with the paired differences.
        times: A data frame of each frame's times and counts of boxes.
        folder: Where the files are, or None.
        write_report(): Makes report.html again.

    Example:
        >>> def blind(rgb):
        ...     return [], [], []
        >>> _ = saliency_ros.detect("demo", blind, "trial", size=(96, 96), class_names=["car"])
        >>> saliency_ros.DetectionResults("trial").ap
        {'letterbox': 0.0, 'fixed_tiles': 0.0, 'focus': 0.0}
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        path = user_path(folder).absolute()
        super().__init__(path)
        self.folder: Path | None = path

    def __repr__(self) -> str:
        return f"<{self.verdict}>"

    def write_report(self) -> None:
        """Write report.html from the saved files."""
        if self.folder is None:
            raise OutputError("these results were not saved; pass `out` to get a report")
        write_detection_report(self, self.folder)
