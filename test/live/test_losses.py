import numpy as np
import pytest

from saliency_ros.live.losses import LossCounter

PERIOD_NS = 33_333_333


@pytest.mark.parametrize("seed", range(20))
def test_each_loss_counts_once_whatever_the_middleware_reports(seed):
    rng, told = np.random.default_rng(seed), []
    losses, missing = LossCounter(told.append), 0
    numbers = {"left": 7, "right": 5000}
    for publisher, number in numbers.items():
        losses.note_number(publisher, number)
    for _ in range(200):
        publisher, gap = str(rng.choice(list(numbers))), int(rng.integers(4))
        numbers[publisher] += gap + 1
        missing += gap
        losses.note_report(int(rng.integers(gap + 1)))
        losses.note_number(publisher, numbers[publisher])
    assert sum(told) == missing


def test_a_restart_is_no_loss_and_a_report_alone_is_one():
    told = []
    losses = LossCounter(told.append)
    for number in (500, 501, 1, 2):
        losses.note_number(None, number)
    losses.forget_numbers()
    losses.note_number(None, 90)
    assert not told
    losses.note_report(3)
    assert told == [3]


def lost_by_stamps(stamps_ns):
    told = []
    losses = LossCounter(told.append)
    for stamp_ns in stamps_ns:
        losses.note_stamp(int(stamp_ns))
    return sum(told)


@pytest.mark.parametrize("seed", range(20))
def test_without_numbers_a_steady_camera_shows_its_gaps(seed):
    rng = np.random.default_rng(seed)
    arrived = rng.random(240) < 0.5
    arrived[:12] = arrived[-1] = True
    stamps_ns = (np.arange(240) + rng.uniform(-0.01, 0.01, 240)) * PERIOD_NS
    assert lost_by_stamps(stamps_ns[arrived]) == 240 - arrived.sum()


@pytest.mark.parametrize("seed", range(20))
def test_jitter_pauses_and_standing_stamps_are_no_loss(seed):
    rng = np.random.default_rng(seed)
    steady_ns = np.arange(100) * PERIOD_NS
    assert not lost_by_stamps(np.cumsum(rng.uniform(0.3, 3, 300)) * PERIOD_NS)
    assert not lost_by_stamps(steady_ns + rng.uniform(-0.2, 0.2, 100) * PERIOD_NS)
    assert not lost_by_stamps([*steady_ns, *(steady_ns + 10**11), *steady_ns, *[0] * 20])
