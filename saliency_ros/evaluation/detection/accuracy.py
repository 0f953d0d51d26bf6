"""AP and recall by category and size, with paired intervals."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from saliency_ros.evaluation.detection.matching import (
    ALL_SIZES,
    IGNORED,
    RIGHT,
    SIZES,
    Matches,
    average_precisions,
    of_size,
)
from saliency_ros.evaluation.detection.methods import FIXED_TILES, FOCUS, LETTERBOX, METHODS
from saliency_ros.evaluation.detection.truth import Items
from saliency_ros.evaluation.statistics.resampling import BlockBootstrap, ratio
from saliency_ros.labels import PEOPLE, VEHICLES, category_of

HEADLINE = "the mean"  # no category has a space
GAIN, GAIN_OF_FIXED, GAIN_OVER_FIXED = "focus - letterbox", "fixed_tiles - letterbox", "focus - fixed_tiles"
KEYS = ["category", "label_class", "size", "objects", "method"]
FIGURES = [f"{measure}{end}" for measure in ("ap", "recall") for end in ("", "_low", "_high")]

_PAIRS = {
    GAIN: (FOCUS, LETTERBOX),
    GAIN_OF_FIXED: (FIXED_TILES, LETTERBOX),
    GAIN_OVER_FIXED: (FOCUS, FIXED_TILES),
}
# Of all that a run sees, only these few bytes for each box stay in memory.
_BOX = np.dtype([("frame", "i4"), ("category", "i4"), ("score", "f4"), ("outcomes", "i1", len(SIZES))])
_LABEL = np.dtype(
    [("frame", "i4"), ("class", "i4"), ("sizes", "?", len(SIZES)), ("found", "?", (len(METHODS), len(SIZES)))]
)


class _Draws(NamedTuple):
    """`values` has AP and recall, for each method, for each draw."""

    values: NDArray[np.float64]
    labels_by_block: NDArray[np.int64]


class Tally:
    """Collects the matches of the labelled frames."""

    def __init__(self) -> None:
        self.label_counts: Counter[str] = Counter()
        self._sequences: list[str] = []
        self._numbers: dict[str, int] = {}
        self._labels, self._boxes = bytearray(), {method: bytearray() for method in METHODS}

    @property
    def frames(self) -> int:
        """How many frames were added."""
        return len(self._sequences)

    def add(
        self, sequence: str, labelled: Items, detected: Mapping[str, Items], matches: Mapping[str, Matches]
    ) -> None:
        """Add a frame."""
        labels = np.zeros(len(labelled.scores), _LABEL)
        labels["frame"], labels["class"] = self.frames, self._numbered(labelled.classes)
        labels["sizes"] = of_size(labelled.areas)
        labels["found"] = np.stack([matches[method].finders >= 0 for method in METHODS], axis=1)
        self._labels += labels[~labelled.is_crowd].tobytes()
        self.label_counts.update(labelled.classes[~labelled.is_crowd].tolist())
        for method, items in detected.items():
            boxes = np.zeros(len(items.scores), _BOX)
            boxes["frame"], boxes["category"] = self.frames, self._numbered(items.categories)
            boxes["score"], boxes["outcomes"] = items.scores, matches[method].outcomes
            self._boxes[method] += boxes.tobytes()
        self._sequences.append(sequence)

    def table(self, categories: Sequence[str], consecutive: bool) -> tuple[pd.DataFrame, str]:
        """Return the figures of these categories in per cent, and what the bootstrap drew."""
        if not categories:
            return pd.DataFrame(columns=[*KEYS, *FIGURES]), ""
        labels = np.frombuffer(self._labels, _LABEL)
        found = labels["found"][:, :, 0].astype(float)
        gained = found[:, METHODS.index(FOCUS)] - found[:, METHODS.index(LETTERBOX)]
        series = [np.bincount(labels["frame"], own, self.frames) for own in (np.ones(len(labels)), gained)]
        bootstrap = BlockBootstrap(pd.Series(self._sequences), series, consecutive)  # type: ignore[arg-type]
        cells: dict[tuple[str, str, str], _Draws] = {}
        for category in categories:
            names = sorted(name for name in self.label_counts if category_of(name) == category)
            for column, size in enumerate(SIZES):
                cells[category, "", size] = self._draws(bootstrap, names, column, category)
            for name in names if len(names) > 1 else ():
                cells[category, name, ALL_SIZES] = self._draws(bootstrap, [name], 0, None)
        means = {
            (HEADLINE, "", size): _mean([cells[category, "", size] for category in headline_of(categories)])
            for size in SIZES
        }
        rows = [row for key, draws in (means | cells).items() for row in _rows(key, draws, bootstrap)]
        return pd.DataFrame(rows, columns=[*KEYS, *FIGURES]), bootstrap.unit

    def _draws(self, bootstrap: BlockBootstrap, names: list[str], size: int, category: str | None) -> _Draws:
        """Without a category there is no AP: a wrong box belongs to no one class of the labels."""
        labels, blocks = np.frombuffer(self._labels, _LABEL), bootstrap.blocks.to_numpy(np.int64)
        labels = labels[np.isin(labels["class"], self._numbered(names)) & labels["sizes"][:, size]]
        by_block = np.bincount(blocks[labels["frame"]], minlength=bootstrap.count)
        totals = bootstrap.weights @ by_block
        values = np.full((2, len(METHODS), len(totals)), np.nan)
        for at, method in enumerate(METHODS):
            found = blocks[labels["frame"][labels["found"][:, at, size]]]
            values[1, at] = ratio(bootstrap.weights @ np.bincount(found, minlength=bootstrap.count), totals)
            if category is not None:
                boxes = np.frombuffer(self._boxes[method], _BOX)
                is_own = boxes["category"] == self._numbered([category])[0]
                boxes = boxes[is_own & (boxes["outcomes"][:, size] != IGNORED)]
                boxes = boxes[np.argsort(-boxes["score"], kind="stable")]
                is_right = boxes["outcomes"][:, size] == RIGHT
                values[0, at] = average_precisions(
                    is_right, blocks[boxes["frame"]], bootstrap.weights, totals
                )
        return _Draws(100 * values, by_block)

    def _numbered(self, names: Any) -> list[int]:
        return [self._numbers.setdefault(name, len(self._numbers)) for name in names]


def headline_of(categories: Sequence[str]) -> list[str]:
    """Return those whose mean is the headline: vehicles and people, or all if neither is there."""
    return [category for category in categories if category in (VEHICLES, PEOPLE)] or list(categories)


def _mean(parts: Sequence[_Draws]) -> _Draws:
    values = np.array([part.values for part in parts])
    mean = ratio(np.nansum(values, axis=0), np.isfinite(values).sum(axis=0))
    return _Draws(mean, np.sum([part.labels_by_block for part in parts], axis=0))


def _rows(key: tuple[str, str, str], draws: _Draws, bootstrap: BlockBootstrap) -> Iterator[list[object]]:
    objects, blocks = int(draws.labels_by_block.sum()), int(np.count_nonzero(draws.labels_by_block))
    own = {method: draws.values[:, at] for at, method in enumerate(METHODS)}
    differences = {name: own[one] - own[other] for name, (one, other) in _PAIRS.items()}
    for name, (ap, recall) in (own | differences).items() if objects else ():
        yield [*key, objects, name, *bootstrap.interval(ap, blocks), *bootstrap.interval(recall, blocks)]
