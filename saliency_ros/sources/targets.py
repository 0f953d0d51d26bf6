"""Narrows an input's labels to the target classes."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Sequence

from saliency_ros.errors import SettingError
from saliency_ros.frame import Frame, LabelImage, Labels
from saliency_ros.labels import ROAD_USERS, class_key
from saliency_ros.sources.base import Annotated, Entry, Source

_ALL, _ROAD_USERS = "all", "roadusers"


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
    return _Narrowed(source, target_filter(",".join(names)))


def _listed(classes: Sequence[str] | None) -> str:
    return ", ".join([*(classes or []), "road_users", "all"])


class _Narrowed(Source):
    def __init__(self, source: Source, is_target: Callable[[str], bool]) -> None:
        self._source, self._matches = source, is_target
        self.classes_met: set[str] = set()
        self.files = source.files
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

    def _is_target(self, class_name: str) -> bool:
        self.classes_met.add(class_name)
        return self._matches(class_name)

    def _narrow(self, labels: Labels | None) -> Labels | None:
        if isinstance(labels, LabelImage):
            kept = {key: name for key, name in labels.coding.classes.items() if self._is_target(name)}
            return LabelImage(labels.values, dataclasses.replace(labels.coding, classes=kept))
        return labels and tuple(label for label in labels if self._is_target(label.class_name))
