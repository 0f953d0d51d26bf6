import numpy as np
import pytest

from saliency_ros.fitting.loss import loss_gradient, paint_pixel_weights, zoomed_pixel_weights


@pytest.mark.parametrize("seed", range(10))
def test_weight_lies_on_over_half_of_each_object_and_falls_with_its_size(seed):
    rng, owners = np.random.default_rng(seed), np.zeros((64, 128), np.uint16)
    owners[:4] = 1  # a group
    for owner in range(2, 8):
        (top, left), (high, wide) = rng.integers(0, [60, 120]), rng.integers(1, 40, 2)
        owners[top : top + high, left : left + wide] = owner
    areas = np.bincount(owners.ravel(), minlength=8)[2:].astype(np.float32)
    pixel_weights = paint_pixel_weights(owners, areas, np.zeros(6, bool))
    assert np.array_equal(pixel_weights > 0, owners > 1)
    by_size = [pixel_weights[owners == 2 + index] for index in np.argsort(areas) if areas[index]]
    assert all(np.mean(own > 1) >= 0.5 for own in by_size)
    assert np.all(np.diff([int(own.max()) for own in by_size]) <= 0)


def test_the_rim_weighs_little_and_a_frame_may_have_no_objects():
    owners = np.pad(np.full((20, 30), 2, np.uint16), 5)
    pixel_weights = paint_pixel_weights(owners, np.float32([600]), np.array([False]))
    assert pixel_weights[5, 20] == 1 < pixel_weights[15, 20]
    assert not paint_pixel_weights(0 * owners, np.float32([]), np.zeros(0, bool)).any()


def test_the_loss_is_least_where_the_odds_follow_the_weights():
    pixel_weights = zoomed_pixel_weights(np.repeat(np.uint16([[100, 400]]), 4, axis=1).repeat(4, axis=0), 1)
    candidates = np.linspace(-8, 2, 2001, dtype=np.float32)
    gradients = np.array([loss_gradient(np.full((1, 2), odds), pixel_weights)[0] for odds in candidates])
    low, high = candidates[np.abs(gradients).argmin(axis=0)]
    assert np.exp(high - low) == pytest.approx(4, rel=0.02)


def test_people_count_for_more_and_enlarged_objects_for_less_a_pixel():
    owners = np.pad(np.full((20, 30), 2, np.uint16), 5)
    car, person = (paint_pixel_weights(owners, np.float32([600]), np.array([flag])) for flag in (False, True))
    assert person.max() / car.max() == pytest.approx(1.5, rel=0.01)
    assert zoomed_pixel_weights(car, 2) == pytest.approx(zoomed_pixel_weights(car, 1) * 4**-0.75)
