"""One bag, or several one after another."""

import bisect
import dataclasses
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from saliency_ros.errors import ChoiceError, InputError
from saliency_ros.sources.bags import layout
from saliency_ros.sources.bags.converted import ConvertedBag, is_converted
from saliency_ros.sources.bags.foreign import ForeignBag
from saliency_ros.sources.bags.recording import Recording
from saliency_ros.sources.base import Entry, Source, SourceInfo, fingerprint_files
from saliency_ros.sources.options import InputOptions


class _NotOneBagError(Exception):
    """Files that are named like the splits of one bag are bags of their own."""


class Bags(Source):
    """`bags` has each bag's files by its name. Only the last few bags that were read stay open."""

    is_portable = is_bag = True

    def __init__(self, root: Path, bags: Mapping[str, Sequence[Path]], options: InputOptions) -> None:
        self._keys: list[tuple[str, tuple[Path, ...], str, InputOptions]] = []
        self._starts, traits, notes, errors = [0], [], [], []
        unopened = deque(bags.items())
        while unopened:
            name, files = unopened.popleft()
            key = (name, tuple(files), fingerprint_files(files), options)
            try:
                bag, faults = _open(*key)
            except _NotOneBagError:
                folder = name.rpartition("/")[0] if files[0].parent.name != name else name
                names = [layout.bag_name(file) for file in files]
                names = names if len(set(names)) == len(names) else [file.name for file in files]
                alone = [
                    (f"{folder}/{own}".lstrip("/"), [file]) for own, file in zip(names, files, strict=True)
                ]
                unopened.extendleft(reversed(alone))
            except ChoiceError:
                raise
            except InputError as error:
                errors.append(error)
            else:
                self._keys.append(key)
                self._starts.append(self._starts[-1] + bag.frame_count)
                traits += [bag.traits, {"partial": bool(faults)}]
                notes += [*bag.notes, *faults]
        if not self._keys:
            raise errors[0]
        traits.append({"partial": bool(errors), "names_repeat": len(self._keys) > 1})
        notes += [f"Left out: {error}." for error in errors]
        self.files = [file for files in bags.values() for file in files]
        merged = {name: any(own.get(name) for own in traits) for name in layout.TRAITS}
        self.info = SourceInfo(
            "bag" if len(self._keys) == 1 else f"{len(self._keys)} bags",
            str(root),
            self._starts[-1],
            fingerprint_files(self.files),
            notes=list(dict.fromkeys(notes)),
            **merged | {"consecutive": all(own.get("consecutive", True) for own in traits)},
        )
        self.files += [folder / "metadata.yaml" for folder in {file.parent for file in self.files}]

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
    converted = is_converted(recording)  # which is never split
    as_converted = (
        converted
        and options.topic in ("", layout.IMAGE_TOPIC)
        and options.label_topic in ("", layout.INSTANCES_TOPIC, layout.DETECTIONS_TOPIC)
    )
    if len(files) > 1 and (converted or not recording.is_one_recording):
        raise _NotOneBagError
    try:
        bag = ConvertedBag(name, recording) if as_converted else ForeignBag(name, recording, options)
    except InputError as error:
        raise type(error)("; ".join([str(error), *recording.faults])) from error
    return bag, recording.faults
