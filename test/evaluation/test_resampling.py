from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import signal

from saliency_ros.evaluation.statistics.resampling import Resampler


def resampler(values, consecutive, sequences="only"):
    table = pd.DataFrame({"model": values})
    frames = pd.DataFrame({"index": table.index, "sequence": sequences})
    record = SimpleNamespace(input=SimpleNamespace(consecutive=consecutive))
    return Resampler(SimpleNamespace(frames=frames, record=record, per_frame=lambda _: table)), table


@pytest.mark.parametrize(("memory", "consecutive"), [(0, False), (0.9, True), (0.9, False)])
def test_intervals_cover_the_true_mean_also_when_frames_are_alike(memory, consecutive):
    rng, covered = np.random.default_rng(0), []
    for _ in range(100):
        drawn, table = resampler(signal.lfilter([1], [1, -memory], rng.normal(size=400))[100:], consecutive)
        _, low, high = drawn.interval(drawn.means(table)[:, 0], drawn.count)
        covered.append(low < 0 < high)
    # Frames taken as independent would cover a third of the time at a memory of 0.9.
    assert 0.85 <= np.mean(covered) <= 0.99


def test_many_sequences_are_drawn_whole_and_too_few_frames_give_no_interval():
    drawn, _ = resampler(np.arange(120.0), True, np.repeat(np.arange(12), 10))
    assert (drawn.unit, drawn.count) == ("sequences", 12)
    drawn, table = resampler([1.0, 2.0, 6.0], False)
    assert drawn.interval(drawn.means(table)[:, 0], drawn.count) == pytest.approx(
        (3, np.nan, np.nan), nan_ok=True
    )
