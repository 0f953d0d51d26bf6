from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from support.copies import reencoded
from support.inputs import noise, read_rgb

from saliency_ros.fitting.folds import FOLDS, NEIGHBOUR_GAP_NS, View, split
from saliency_ros.fitting.places import SAME_PLACE_LANDMARKS, Landmarks

WIDTH_PX, STEP_PX = 400, 100


@cache
def scenery(place):
    return cv2.resize(noise(30, 400, seed=place), None, fx=10, fy=10, interpolation=cv2.INTER_CUBIC)


def picture(place, step=0):
    """Pictures of a place overlap if they are under four steps apart."""
    return scenery(place)[:, step * STEP_PX : step * STEP_PX + WIDTH_PX].copy()


@cache
def still(place, step=0):
    return View.of(picture(place, step), "", None)


def featureless(count, seed=0):
    """Views that only their sequences and stamps could relate."""
    blank, random = View.of(np.zeros((50, 50, 3), np.uint8), "", None), np.random.default_rng(seed)
    return [replace(blank, fingerprint=int.from_bytes(random.bytes(32), "big")) for _ in range(count)]


def folds_of(views, has_objects=None):
    has_objects = np.ones(len(views), bool) if has_objects is None else has_objects
    folds = split(views, has_objects, jobs=1)
    assert len(folds) == FOLDS
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(len(views)))
    for fold in folds:
        assert len(fold.test)
        assert has_objects[fold.training].any()
        assert not set(fold.test) & set(fold.training)
    return folds


def least_gap(folds, positions):
    assert not any(fold.in_sample for fold in folds)
    return min(np.abs(positions[fold.test, None] - positions[fold.training]).min() for fold in folds)


@pytest.mark.parametrize("seed", range(3))
def test_stills_of_one_place_stay_together_in_any_order(seed):
    shots = np.random.default_rng(seed).permutation(
        [(place, step) for place in range(6) for step in range(3)]
    )
    folds = folds_of([still(*shot) for shot in shots.tolist()])
    assert least_gap(folds, shots[:, 0]) > 0
    assert all(len(fold.test) + len(fold.training) == len(shots) for fold in folds)


def test_shuffled_stills_of_one_drive_are_parted_by_gaps():
    steps = np.random.default_rng(0).permutation(20)
    folds = folds_of([still(0, step) for step in steps.tolist()])
    assert least_gap(folds, steps) >= 4
    assert min(len(fold.training) for fold in folds) >= 8


def test_a_recording_is_parted_by_gaps_in_time():
    stamps_ns = np.arange(60) * 10**9
    folds = folds_of(
        [replace(view, stamp_ns=at) for view, at in zip(featureless(60), stamps_ns, strict=True)]
    )
    assert least_gap(folds, stamps_ns) > NEIGHBOUR_GAP_NS
    assert min(len(fold.training) for fold in folds) >= 30


def test_a_place_that_a_recording_returns_to_is_left_out():
    places = np.array([*range(6), *range(6)])
    views = [replace(still(place, at // 6), stamp_ns=at * 10**11) for at, place in enumerate(places.tolist())]
    assert least_gap(folds_of(views), places) > 0


@pytest.mark.parametrize("lengths", [(20, 20), (9, 14, 7, 11, 12, 8, 10)])
def test_sequences_are_kept_whole(lengths):
    drives = np.repeat(range(len(lengths)), lengths)
    views = [
        replace(view, sequence=str(drives[at]), stamp_ns=at * 10**11)
        for at, view in enumerate(featureless(len(drives)))
    ]
    assert least_gap(folds_of(views), drives) > 0


def test_copies_without_landmarks_stay_together():
    assert least_gap(folds_of(featureless(10) * 3), np.arange(30) % 10) > 0


def test_stamps_that_stand_still_relate_nothing():
    assert not any(fold.in_sample for fold in folds_of([replace(one, stamp_ns=0) for one in featureless(10)]))


def test_frames_that_all_show_one_place_are_in_sample():
    assert all(fold.in_sample for fold in folds_of([still(0)] * 10))


@pytest.mark.parametrize("with_objects", [[0, 1], [0, 29], [14, 15]])
def test_every_fold_has_objects_to_fit_on(with_objects):
    folds_of(featureless(30), np.isin(range(30), with_objects))


@pytest.mark.parametrize(
    "change",
    [
        lambda rgb: reencoded(rgb, (320, 320), 50),
        lambda rgb: rgb[:, ::-1].copy(),
        lambda rgb: rgb[50:250, 100:370].copy(),
        lambda rgb: rgb // 2,
        lambda rgb: cv2.warpAffine(rgb, cv2.getRotationMatrix2D((200, 150), 10, 1), (400, 300)),
    ],
)
def test_an_augmented_copy_shows_the_same_place(change):
    assert still(0).landmarks.shared_with(Landmarks.of(change(picture(0)))) >= SAME_PLACE_LANDMARKS


def test_a_bonnet_and_a_caption_are_no_landmarks():
    first, second = picture(0), picture(1)
    second[:30], second[220:] = first[:30], first[220:]
    assert Landmarks.of(first).shared_with(Landmarks.of(second)) < SAME_PLACE_LANDMARKS


def test_neighbours_in_a_kitti_drive_show_the_same_place_and_other_drives_do_not(kitti):
    def shared(*frames):
        paths = (kitti / "training" / "image_2" / f"{frame:06d}_10.png" for frame in frames)
        return Landmarks.shared_with(*(Landmarks.of(read_rgb(path)) for path in paths))

    assert min(shared(39, 40), shared(79, 80), shared(159, 160)) >= SAME_PLACE_LANDMARKS
    assert max(shared(53, 54), shared(177, 73)) < SAME_PLACE_LANDMARKS
