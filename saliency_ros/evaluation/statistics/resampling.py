"""Intervals that hold for video: a bootstrap that draws whole sequences, or blocks of neighbouring frames."""

import math
import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from saliency_ros.evaluation.store.saved_run import SavedRun

CONFIDENCE = 0.95
_DRAWS = 1000
_ENOUGH_SEQUENCES = 10
_MIN_BLOCKS, _MAX_BLOCKS = 5, 500


class BlockBootstrap:
    """A draw is a weight for each block. The first row of `weights`, all ones, is the sample as observed.

    `sequences` has each frame's sequence, by the frame's index. Each of `series` is a figure for each frame,
    which shows for how long frames stay alike.
    """

    def __init__(
        self, sequences: pd.Series, series: Iterable[NDArray[np.float64]], consecutive: bool
    ) -> None:
        if consecutive and sequences.nunique() >= _ENOUGH_SEQUENCES:
            self.length = len(sequences)
            self.unit = "sequences"
        else:
            self.length = _block_length(series, len(sequences), consecutive)
            self.unit = f"blocks of up to {self.length} frames" if self.length > 1 else "frames"
        part = sequences.groupby(sequences).cumcount() // self.length
        self.blocks: pd.Series = sequences.groupby([sequences, part], sort=False).ngroup()
        self.count = int(self.blocks.max()) + 1
        drawn = np.random.default_rng(0).multinomial(self.count, np.full(self.count, 1 / self.count), _DRAWS)
        self.weights = np.vstack([np.ones(self.count), drawn])

    def block_means(self, table: pd.DataFrame) -> pd.DataFrame:
        """Average a table, which has a row for each of some frames, over each block."""
        return table.groupby(self.blocks[table.index]).mean()

    def sums(self, table: pd.DataFrame) -> NDArray[np.float64]:
        """Return the column sums of such a table: first as observed, then in each draw."""
        return self.sums_of_blocks(table.groupby(self.blocks[table.index]).sum())

    def sums_of_blocks(self, table: pd.DataFrame) -> NDArray[np.float64]:
        """As `sums`, for a table with a row for each of some blocks."""
        sums: NDArray[np.float64] = self.weights[:, table.index] @ table.to_numpy(np.float64)
        return sums

    def means(self, table: pd.DataFrame) -> NDArray[np.float64]:
        """As `sums`, for the means."""
        sums = self.sums(table.assign(**{" frames": 1}))
        return ratio(sums[:, :-1], sums[:, -1:])

    def interval(self, values: NDArray[np.float64], blocks: int) -> tuple[float, float, float]:
        """Return the observed value, the first, with its interval, given how many blocks had data.

        The percentiles are widened as Student's t is against the normal, or few blocks would give too
        narrow an interval.
        """
        no_interval = (float(values[0]), math.nan, math.nan)
        if blocks < _MIN_BLOCKS:
            return no_interval
        reach = math.sqrt(blocks / (blocks - 1)) * special.stdtrit(blocks - 1, (1 + CONFIDENCE) / 2)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)  # of a statistic that no draw has
            low, high = np.nanquantile(values[1:], special.ndtr([-reach, reach]))
        # Draws that all agree, as when every object was found, do not show that the value is certain.
        return (float(values[0]), float(low), float(high)) if low < high else no_interval

    def blocks_in(self, table: pd.DataFrame) -> int:
        """Return over how many blocks a table's frames are spread."""
        return int(self.blocks[table.index].nunique())


class Resampler(BlockBootstrap):
    """The bootstrap of an evaluation, whose statistics are functions of sums over frames."""

    def __init__(self, results: SavedRun) -> None:
        frames = results.frames.drop_duplicates("index").set_index("index")
        series = (results.per_frame(metric).mean(axis=1).to_numpy() for metric in ("energy", "mae"))
        super().__init__(frames["sequence"], series, results.record.input.consecutive)


def ratio(above: NDArray[np.float64], below: NDArray[np.float64]) -> NDArray[np.float64]:
    """Divide, with NaN where there is nothing to divide by."""
    return above / np.where(below > 0, below, np.nan)


def _block_length(series: Iterable[NDArray[np.float64]], frames: int, consecutive: bool) -> int:
    """Span several times the lags over which the metrics still correlate, also in supposed stills."""
    lags = [_correlated_lags(values) for values in series]
    length = max(5 * max(lags) + 1, math.ceil(frames ** (1 / 3)) if consecutive else 1)
    return max(min(length, frames // _MIN_BLOCKS), math.ceil(frames / _MAX_BLOCKS))


def _correlated_lags(series: NDArray[np.float64]) -> int:
    if len(series) < 2 or not np.ptp(series):
        return 0
    spectrum = np.fft.rfft(series - series.mean(), 2 * len(series))
    correlation = np.fft.irfft(np.abs(spectrum) ** 2)[: len(series)]
    return int(np.argmax(correlation[1:] / correlation[0] < max(0.1, 2 / math.sqrt(len(series)))))
