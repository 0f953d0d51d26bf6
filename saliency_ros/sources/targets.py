"""Narrows an input's labels to the target classes, and to the boxes that a detector was sure of."""

import dataclasses
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from saliency_ros.errors import FrameError, SettingError
from saliency_ros.frame import Frame, LabelImage, Labels, any_score
from saliency_ros.labels import ROAD_USERS, class_key
from saliency_ros.sources.base import Annotated, Entry, Source

_ALL, _ROAD_USERS = "all", "roadusers"
_PROBED_FRAMES = 20


def target_filter(wanted: str) -> Callable[[str], bool]:
    """Return the test for `--classes`, which disregards case, spaces, hyphens and underscores."""
    keys = {class_key(name) for name in wanted.split(",")}
    keys |= ROAD_USERS if _ROAD_USERS in keys else set()
    return lambda name: _ALL in keys or class_key(name) in keys


def with_targets(source: Source, wanted: str) -> Source:
    """Check `--classes` against an input, and apply it."""
    names = [name.strip() for name in wanted.split(",") if name.strip()]
    if names and not source.info.labelled:
        raise SettingError(f"--classes needs labels, and {source.info} has none")
    if not names and source.default_classes is None:
        return source
    names = names or list(source.default_classes or [])
    if not names:
        raise SettingError(f"name the targets with --classes; valid classes: {_listed(source.classes)}")
    if source.classes is not None:
        known = {*map(class_key, source.classes), _ROAD_USERS, _ALL}
        if unknown := [name for name in names if class_key(name) not in known]:
            raise SettingError(f"unknown class {unknown[0]!r}; valid classes: {_listed(source.classes)}")
    return _OfClasses(source, target_filter(",".join(names)))


def with_min_score(source: Source, min_score: float) -> Source:
    """Apply `--min-score`, and say so in the input's notes."""
    if not min_score or not (source.has_scores or (source.is_bag and source.info.labelled)):
        return source
    if source.has_scores or _may_have_scores(source):
        source.info.notes.insert(0, f"Boxes with a score below {min_score:g} are left out (--min-score).")
    return _Confident(source, min_score)


def _may_have_scores(bags: Source) -> bool:
    """Tell from the first objects of a single bag, since only reading all of it would give certainty."""
    if bags.info.names_repeat:
        return True
    for entry in bags.select(range(min(bags.info.frame_count, _PROBED_FRAMES))):
        with suppress(FrameError):
            if labels := entry.load_labels()[0]:
                return not isinstance(labels, LabelImage) and any_score(labels)
    return True


def _listed(classes: Sequence[str] | None) -> str:
    return ", ".join([*(classes or []), "road_users", "all"])


class _Narrowed(Source):
    def __init__(self, source: Source) -> None:
        self._source, self.files = source, source.files
        self.info, self.is_bag, self.is_portable = source.info, source.is_bag, source.is_portable

    def select(self, indices: Iterable[int]) -> Iterator[Entry]:
        return map(self._narrow_entry, self._source.select(indices))

    def _narrow_entry(self, entry: Entry) -> Entry:
        def load() -> Frame:
            frame = entry.load()
            return dataclasses.replace(frame, labels=self._narrow(frame.labels))

        def load_labels() -> Annotated:
            labels, shape = entry.load_labels()
            return self._narrow(labels), shape

        return dataclasses.replace(entry, load=load, load_labels=load_labels)

    @abstractmethod
    def _narrow(self, labels: Labels | None) -> Labels | None:
        """Return the labels that count."""


class _Confident(_Narrowed):
    """Scores that are all zero are none: in a data set as a whole, and in each message of a bag."""

    def __init__(self, source: Source, min_score: float) -> None:
        super().__init__(source)
        self._min_score = min_score
        self.classes, self.default_classes = source.classes, source.default_classes

    def _narrow(self, labels: Labels | None) -> Labels | None:
        if not isinstance(labels, tuple) or not (self._source.has_scores or any_score(labels)):
            return labels
        return tuple(label for label in labels if label.score is None or label.score >= self._min_score)


class _OfClasses(_Narrowed):
    def __init__(self, source: Source, is_target: Callable[[str], bool]) -> None:
        super().__init__(source)
        self._matches = is_target
        self.classes_met: set[str] = set()

    def _is_target(self, class_name: str) -> bool:
        self.classes_met.add(class_name)
        return self._matches(class_name)

    def _narrow(self, labels: Labels | None) -> Labels | None:
        if isinstance(labels, LabelImage):
            kept = {key: name for key, name in labels.coding.classes.items() if self._is_target(name)}
            return LabelImage(labels.values, dataclasses.replace(labels.coding, classes=kept))
        return labels and tuple(label for label in labels if self._is_target(label.class_name))
