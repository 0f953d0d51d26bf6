"""One bag, or several one after another."""

import bisect
import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from saliency_ros.errors import InputError
from saliency_ros.sources.bags import layout
from saliency_ros.sources.bags.converted import ConvertedBag
from saliency_ros.sources.bags.foreign import ForeignBag
from saliency_ros.sources.bags.recording import Recording
from saliency_ros.sources.base import Entry, Source, SourceInfo, fingerprint_files
from saliency_ros.sources.options import InputOptions


class Bags(Source):
    """`bags` has each bag's files by its name. Only the last few bags that were read stay open."""

    is_portable = True

    def __init__(self, root: Path, bags: Mapping[str, Sequence[Path]], options: InputOptions) -> None:
        self._keys = [(name, tuple(files), fingerprint_files(files), options) for name, files in bags.items()]
        self._starts, traits, notes = [0], [], []
        for key in self._keys:
            bag, faults = _open(*key)
            self._starts.append(self._starts[-1] + bag.frame_count)
            traits += [bag.traits, {"partial": bool(faults), "names_repeat": len(bags) > 1}]
            notes += [*bag.notes, *faults]
        merged = {name: any(own.get(name) for own in traits) for name in layout.TRAITS}
        self.info = SourceInfo(
            "bag" if len(bags) == 1 else f"{len(bags)} bags",
            str(root),
            self._starts[-1],
            fingerprint_files(file for files in bags.values() for file in files),
            notes=list(dict.fromkeys(notes)),
            **merged | {"consecutive": all(own.get("consecutive", True) for own in traits)},
        )

    def select(self, indices: Iterable[int]) -> Iterator[Entry]:
        for index in indices:
            place = bisect.bisect_right(self._starts, index) - 1
            name = self._keys[place][0]
            entry = _open(*self._keys[place])[0].entry(index - self._starts[place])
            if len(self._keys) > 1 and entry.sequence != name:  # two bags may share a sequence's name
                entry = dataclasses.replace(entry, sequence=f"{name}/{entry.sequence}")
            yield entry


@lru_cache(maxsize=4)
def _open(
    name: str, files: tuple[Path, ...], fingerprint: str, options: InputOptions
) -> tuple[ConvertedBag | ForeignBag, list[str]]:
    if fingerprint_files(files) != fingerprint:
        raise InputError(f"{files[0]} is missing, or has changed since the run began")
    recording = Recording(files)
    is_ours = (
        layout.FRAME_INFO_TOPIC in recording.topics
        and options.topic in ("", layout.IMAGE_TOPIC)
        and options.label_topic in ("", layout.INSTANCES_TOPIC, layout.DETECTIONS_TOPIC)
    )
    try:
        bag = ConvertedBag(name, recording) if is_ours else ForeignBag(name, recording, options)
    except InputError as error:
        raise InputError("; ".join([str(error), *recording.faults])) from error
    return bag, recording.faults
