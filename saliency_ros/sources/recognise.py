"""Tells from a path's layout which kind of input it is."""

import importlib
import shlex
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from saliency_ros.errors import FrameError, InputError
from saliency_ros.paths import user_path
from saliency_ros.sources.base import Source, in_natural_order
from saliency_ros.sources.demo import DemoDrive
from saliency_ros.sources.download import kitti_cache
from saliency_ros.sources.options import AUTO, FORMATS, InputOptions
from saliency_ros.sources.targets import with_min_score, with_targets
from saliency_ros.sources.unread import unread_notes

DEMO = "demo"
_EXPECTED = (
    "a bag, a video, a folder of pictures, a data set (KITTI such as training/image_2 with "
    f"training/instance, Cityscapes, COCO, YOLO, CamVid), or `{DEMO}`"
)
_MAX_HINTS = 5


def open_source(
    given: str | None, options: InputOptions | None = None, *, also_read: Iterable[Path] = ()
) -> Source:
    """Open an input. With none given it is the downloaded KITTI if that is there, else the demo drive.

    `also_read` has the files that the caller reads itself, which are then not named as unread.
    """
    options = options or InputOptions()
    is_default = given is None
    if given is None:
        given = str(kitti_cache()) if _candidates(kitti_cache(), ["kitti_semantics"]) else DEMO
    try:
        source = _open(given, options)
        if source.files and not is_default:
            source.info.notes.extend(unread_notes(user_path(given).resolve(), [*source.files, *also_read]))
        return with_targets(with_min_score(source, options.min_score), options.classes)
    except FrameError as error:  # in a file that all frames depend on
        raise InputError(str(error)) from error


def _open(given: str, options: InputOptions) -> Source:
    path = user_path(given).resolve()
    names = FORMATS if options.format == AUTO else [options.format]
    found = _candidates(path, names) if given else []
    if len(found) == 1:
        source: Source = _format(found[0][0]).read(found[0][1], options)
        return source
    if found:
        raise InputError(f"{path} holds several inputs; choose one: {_choices(found, with_format=True)}")
    if given == DEMO:
        return DemoDrive()
    if not given or not path.exists():
        raise InputError(f"input {given!r} does not exist; expected {_EXPECTED}")
    nearby = [
        match
        for other in [*in_natural_order(path.glob("*"))[:100], path.parent]
        for match in _candidates(other, names)
    ]
    hint = f"; did you mean {_choices(nearby[:_MAX_HINTS], with_format=False)}?" if nearby else ""
    expected = _EXPECTED if options.format == AUTO else _format(options.format).LAYOUT
    raise InputError(f"{path} is not a known kind of input; expected {expected}{hint}")


def _format(name: str) -> ModuleType:
    return importlib.import_module(f"saliency_ros.sources.formats.{name}")


def _candidates(path: Path, names: Iterable[str]) -> list[tuple[str, Path]]:
    found = [(name, root) for name in names for root in _format(name).find(path)]
    return [match for match in found if match[0] != FORMATS[-1]] or found


def _choices(found: list[tuple[str, Path]], *, with_format: bool) -> str:
    lines = (shlex.quote(str(root)) + f" --format {name}" * with_format for name, root in found)
    return " or ".join(f"`{line}`" for line in dict.fromkeys(lines))
