"""Splits frames for cross-validation, so that no fit sees the scenes that it is measured on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components, laplacian
from scipy.spatial.distance import cdist

from saliency_ros.arrays import Floats, Mask, Rgb
from saliency_ros.fitting.places import SAME_PLACE_LANDMARKS, Landmarks
from saliency_ros.imaging.resize.area import resize_area
from saliency_ros.models.learnt.fingerprints import are_copies, fingerprint
from saliency_ros.parallel import ordered_map

FOLDS = 5
NEIGHBOUR_GAP_NS = 5_000_000_000

_FEWEST_TRAINING_FRAMES = 10
_COLOUR_GRID = 4, 6
_COMPARED_FRAMES = 3  # how many frames on either side of a border are compared by their colours
_IMBALANCE_COST = 0.5  # of an empty fold or one of double size; parting two near-copies costs 1

Indices: TypeAlias = NDArray[np.intp]
_Pairs: TypeAlias = NDArray[np.float64]  # a row and a column for each frame


@dataclass(frozen=True, eq=False)
class View:
    """When a frame was taken, and what it shows. `stamp_ns` is None for a still with no time of its own."""

    sequence: str
    stamp_ns: int | None
    fingerprint: int
    landmarks: Landmarks
    colours: Floats

    @classmethod
    def of(cls, rgb: Rgb, sequence: str, stamp_ns: int | None) -> "View":
        """Describe a picture."""
        colours = resize_area(rgb, _COLOUR_GRID).astype(np.float32).ravel()
        return cls(sequence, stamp_ns, fingerprint(rgb), Landmarks.of(rgb), colours)


class Fold(NamedTuple):
    """The frames to measure on, and those to fit on. `in_sample` if near-copies lie in both."""

    test: Indices
    training: Indices
    in_sample: bool


def split(views: Sequence[View], has_objects: Mask, *, jobs: int) -> list[Fold]:
    """Return `FOLDS` folds that test each frame once. At least two frames must have objects."""
    nearness = _nearness(views, jobs)
    order = _order(views, nearness)
    sequences = np.array([view.sequence for view in views])
    colours = np.array([view.colours for view in views])
    costs = _border_costs(nearness[np.ix_(order, order)] > 0, sequences[order], colours[order])
    blocks = np.split(order, _cheapest_borders(costs, has_objects[order]))
    return [_fold(np.sort(block), nearness, sequences, has_objects) for block in blocks]


def _nearness(views: Sequence[View], jobs: int) -> _Pairs:
    """Return the number of landmarks that each pair of near-copies shares, and 0 for unrelated frames."""

    def of_pair(first: View, second: View) -> int:
        shared = first.landmarks.shared_with(second.landmarks)
        if are_copies(first.fingerprint, second.fingerprint) or _are_neighbours(first, second):
            return max(shared, SAME_PLACE_LANDMARKS)
        return shared if shared >= SAME_PLACE_LANDMARKS else 0

    def of_row(row: int) -> list[int]:
        return [of_pair(views[row], earlier) for earlier in views[:row]]

    nearness = np.zeros((len(views), len(views)))
    for row, values in enumerate(ordered_map(of_row, range(len(views)), jobs)):
        nearness[row, :row] = values
    return nearness + nearness.T


def _are_neighbours(first: View, second: View) -> bool:
    if first.stamp_ns is None or second.stamp_ns is None or first.sequence != second.sequence:
        return False
    return 0 < abs(first.stamp_ns - second.stamp_ns) <= NEIGHBOUR_GAP_NS  # equal stamps are unset ones


def _order(views: Sequence[View], nearness: _Pairs) -> Indices:
    """Line the frames up so that near-copies stand together, which those of a recording already do."""
    if all(view.stamp_ns is not None for view in views):
        return np.arange(len(views))
    places = connected_components(nearness, directed=False)[1]
    order: list[int] = []
    for place in dict.fromkeys(places):
        members = np.flatnonzero(places == place)
        if len(members) > 2:
            # The Fiedler vector puts shuffled frames of a drive back in their order along the road.
            along = np.linalg.eigh(laplacian(nearness[np.ix_(members, members)]))[1][:, 1]
            members = members[np.argsort(along if along[0] < along[-1] else -along, kind="stable")]
        order.extend(members)
    return np.array(order)


def _border_costs(near: Mask, sequences: NDArray[np.str_], colours: Floats) -> NDArray[np.float64]:
    """Return the cost of a border before each frame, and after the last.

    Frames of one drive may share no landmark, but they share their light, so similar colours count too.
    """
    distances = cdist(colours, colours, "sqeuclidean")
    likeness = np.exp(-2 * distances / max(float(np.median(distances)), 1))
    costs = np.zeros(len(near) + 1)
    for border in range(1, len(near)):
        across = likeness[max(border - _COMPARED_FRAMES, 0) : border, border : border + _COMPARED_FRAMES]
        within_sequence = sequences[border - 1] == sequences[border]
        costs[border] = near[:border, border:].sum() + within_sequence + across.max()
    return costs


def _cheapest_borders(costs: NDArray[np.float64], has_objects: Mask) -> list[int]:
    """Return the inner borders of blocks of about equal length, by dynamic programming."""
    places, objects_before = np.arange(len(costs)), np.concatenate([[0], np.cumsum(has_objects)])
    lengths = (places - places[:, None]) * FOLDS / len(has_objects)  # [start, stop]; 1 is an even split
    block_costs = costs + _IMBALANCE_COST * (lengths - 1) ** 2
    block_costs[(lengths < 0.5) | (lengths > 2)] += costs.sum()  # only where nothing else will do
    holds_every_object = objects_before - objects_before[:, None] == objects_before[-1]
    block_costs[(lengths <= 0) | holds_every_object] = np.inf
    totals, starts = block_costs[0], []
    for _ in range(FOLDS - 1):
        candidates = totals[:, None] + block_costs
        starts.append(candidates.argmin(axis=0))
        totals = candidates.min(axis=0)
    borders = [len(has_objects)]
    for best_start in reversed(starts):
        borders.insert(0, int(best_start[borders[0]]))
    return borders[:-1]


def _fold(test: Indices, nearness: _Pairs, sequences: NDArray[np.str_], has_objects: Mask) -> Fold:
    """Fit on other drives if they are enough, else on unrelated frames, else on the least related half."""
    count = len(sequences)
    others = np.setdiff1d(np.arange(count), test)
    closeness = nearness[np.ix_(others, test)].max(axis=1)
    unrelated = others[closeness == 0]
    other_drives = unrelated[~np.isin(sequences[unrelated], sequences[test])]
    for training, fewest in ((other_drives, count / 3), (unrelated, min(count / 4, _FEWEST_TRAINING_FRAMES))):
        if len(training) >= fewest and has_objects[training].any():
            return Fold(test, training, in_sample=False)
    farthest = others[np.lexsort((closeness, ~has_objects[others]))][: -(-len(others) // 2)]
    return Fold(test, np.sort(farthest), in_sample=bool(nearness[np.ix_(farthest, test)].any()))
