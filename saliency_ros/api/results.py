"""The results of a run as data frames and figures."""

import logging
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from saliency_ros.errors import OutputError
from saliency_ros.evaluation.run.study import check_pair
from saliency_ros.evaluation.statistics.summary import Summary, summarise
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.integrity import check_rows
from saliency_ros.evaluation.store.saved_run import SavedRun, read_table
from saliency_ros.paths import user_path

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_log = logging.getLogger(__name__)
_ROWS = ("frames", "objects", "baseline_frames", "baseline_objects")


class Results:
    """What `evaluate` and `load_results` return.

    Attributes:
        frames, objects, found, ...: Each [result file](evaluator.md#results) as a data frame.
        figures: Matplotlib figures by name: `found`, `position`, and a box plot for each metric.
        models: The models' names, in the order of their rows.
        notes: What there is to know about the input, and which tests were left out.
        skipped: The `sequence`, `frame` and `reason` of each frame that could not be used.
        folder: Where the files and report.html are, or None.

    Example:
        >>> results = saliency_ros.evaluate("demo", models=["sr"])
        >>> results.found.query("budget == 0.1")["model"].tolist()
        ['sr', 'zeros', 'gaussian']
        >>> results.figures["found"].savefig("found.pdf")
    """

    def __init__(self, folder: Path) -> None:
        self.run = SavedRun(folder)
        if not self.run.record.complete:
            raise OutputError(
                f"the run in {folder} is unfinished; its command, without --overwrite, resumes it"
            )
        check_rows(self.run)
        self.folder: Path | None = folder
        self.models, self.skipped = self.run.models, self.run.record.skipped
        for warning in filter(None, [self.run.in_sample_warning(), self.run.sauc_warning()]):
            _log.warning("%s", warning)

    def __repr__(self) -> str:
        return f"<Results of {', '.join(self.models)} on {self.run.record.input}>"

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name in ("frames", "baseline_frames"):
            table = getattr(self.run, name).copy()
        elif name in _ROWS:
            table = read_table(self.run.path(f"{name}.csv"))
        elif name in layout.TABLES:
            table = getattr(self.summary, name).infer_objects().copy()
        else:
            raise AttributeError(
                f"Results has no {name!r}; its tables: {', '.join((*_ROWS, *layout.TABLES))}"
            )
        setattr(self, name, table)
        return table

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *_ROWS, *layout.TABLES})

    @cached_property
    def summary(self) -> Summary:
        """The statistics, which are computed from the rows when they are first needed."""
        return summarise(self.run)

    @property
    def notes(self) -> list[str]:
        """What there is to know about the input, and which tests were left out."""
        return [*self.run.record.input.notes, *self.summary.notes]

    @cached_property
    def figures(self) -> dict[str, "Figure"]:
        """The charts by name."""
        from saliency_ros.report.figures import all_figures  # Matplotlib is slow to import

        return all_figures(self.run, self.summary)

    def write_report(self, pair: Sequence[str] = ()) -> Path:
        """Write the tables and report.html again. `pair` names two models to compare frame by frame."""
        from saliency_ros.report.page import write_report

        if self.folder is None:
            raise OutputError("a report needs a folder of results; pass `out` to evaluate")
        check_pair(pair, self.models)
        path = self.run.path(layout.REPORT)
        write_report(self.run, self.summary, pair)
        self.summary.save(self.run)
        return path

    def detach(self) -> None:
        """Read all that is still on disk, so that the folder may go."""
        for name in (*_ROWS, "summary"):
            getattr(self, name)
        _ = self.run.position
        self.folder = None


def load_results(folder: str | os.PathLike[str]) -> Results:
    """Open the folder that `evaluate`, or the commands `evaluate` and `replay`, wrote in any release.

    Args:
        folder: A folder of results. Nothing in it is changed.

    Raises:
        SaliencyError: The run is unfinished, or a file is damaged.

    Example:
        >>> _ = saliency_ros.evaluate("demo", models=["sr"], out="first")
        >>> saliency_ros.load_results("first").frames[["frame", "model"]].shape
        (40, 2)
    """
    return Results(user_path(folder).absolute())
