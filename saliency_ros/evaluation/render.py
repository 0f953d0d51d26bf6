"""Maps and overlays as files, or as the study's side-by-side video."""

import itertools
import logging
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from saliency_ros.arrays import Map, Rgb, Shape
from saliency_ros.attention.overlay import overlay, to_mono8
from saliency_ros.errors import InputError, OutputError
from saliency_ros.evaluation.run.saved_maps import frame_file
from saliency_ros.evaluation.run.scorer import Scorer
from saliency_ros.evaluation.run.sweep import ScoredFrame, Skipped, sweep
from saliency_ros.outputs import scratch_folder
from saliency_ros.pictures import write_picture
from saliency_ros.sources.base import Entry, Source

CODECS = {".mp4": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}

_log = logging.getLogger(__name__)
_Result = TypeVar("_Result")
_VIDEO_WIDTH_PX = 1920
_STILLS_FPS = 2.0


class Renderer:
    """Renders every frame of a source with every model of a scorer."""

    def __init__(
        self, source: Source, scorer: Scorer, *, overlays: bool, jobs: int, on_frame: Callable[[], object]
    ) -> None:
        self._source, self._scorer = source, scorer
        self._overlays, self._jobs, self._on_frame = overlays, jobs, on_frame

    def to_folder(self, folder: Path) -> int:
        """Write MODEL/[SEQUENCE/]FRAME.png, which `--maps` reads, or .jpg overlays, and count the frames."""

        def path_of(name: str, entry: Entry) -> Path:
            stem = frame_file(folder / name, entry, by_sequence=self._source.info.names_repeat)
            return Path(f"{stem}.{'jpg' if self._overlays else 'png'}")

        def write(scored: ScoredFrame) -> None:
            for name, (saliency, _) in scored.answers.items():
                path = path_of(name, scored.entry)
                path.parent.mkdir(parents=True, exist_ok=True)
                write_picture(
                    path,
                    overlay(scored.frame.rgb, saliency)[..., ::-1] if self._overlays else to_mono8(saliency),
                )

        skipped: list[Entry] = []
        written = sum(1 for _ in self._each(write, skipped.append))
        for entry, name in itertools.product(skipped, self._scorer.history_frames):
            path_of(name, entry).unlink(missing_ok=True)  # an earlier run's map would pass for this one's
        return written

    def to_video(self, path: Path) -> int:
        """Write the picture beside all models' maps. The file appears once it is whole."""
        shape, fps = self._probe()
        columns, tile = _arrange(shape, 1 + len(self._scorer.history_frames))
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(path.parent) as scratch:
            draft, video, count = Path(scratch, "video" + path.suffix.lower()), cv2.VideoWriter(), 0
            try:
                for sheet in self._each(partial(self._sheet, columns=columns, tile=tile)):
                    codec = cv2.VideoWriter.fourcc(*CODECS[draft.suffix])
                    if not count and not video.open(str(draft), codec, fps, sheet.shape[1::-1]):
                        raise OutputError(f"this OpenCV cannot write {path.suffix} videos")
                    video.write(sheet)
                    count += 1
            finally:
                video.release()
            # OpenCV does not report a failed write.
            if cv2.VideoCapture(str(draft)).get(cv2.CAP_PROP_FRAME_COUNT) < count:
                raise OutputError(f"{path} could not be written whole; is the disk full?")
            draft.replace(path)
        return count

    def _each(
        self, consume: Callable[[ScoredFrame], _Result], on_skip: Callable[[Entry], object] = id
    ) -> Iterator[_Result]:
        usable, cause = 0, ""
        for result in sweep(
            self._source, range(self._source.info.frame_count), self._scorer, consume, jobs=self._jobs
        ):
            self._on_frame()
            if isinstance(result, Skipped):
                cause = f": {result.reason}"
                on_skip(result.entry)
                _log.warning("skipped frame %s%s", result.entry.name, cause)
            else:
                usable += 1
                yield result
        if not usable:
            raise InputError(f"{self._source.info} has no usable frame{cause}")

    def _probe(self) -> tuple[Shape, float]:
        """Return the size of the first frame, and the rate of the first few."""
        frames = [(frame.rgb.shape[:2], frame.stamp_ns) for frame in self._source.first_frames(8)]
        periods_ns = [later[1] - earlier[1] for earlier, later in itertools.pairwise(frames)]
        period_ns = float(np.median(periods_ns)) if periods_ns and self._source.info.consecutive else 0
        fps = min(max(round(1e9 / period_ns, 2), 1), 120) if period_ns > 0 else _STILLS_FPS
        return frames[0][0] if frames else (1, 1), fps

    def _sheet(self, scored: ScoredFrame, columns: int, tile: Shape) -> Rgb:
        picture = _fit(scored.frame.rgb, tile)
        panels = [(scored.entry.name + " (synthetic)" * self._source.info.synthetic, picture)]
        panels += [
            (name, self._panel(picture, scored.answers[name].saliency))
            for name in self._scorer.history_frames
        ]
        return _lay_out(panels, columns, tile)

    def _panel(self, picture: Rgb, saliency: Map) -> Rgb:
        small = np.asarray(
            cv2.resize(saliency, picture.shape[1::-1], interpolation=cv2.INTER_LINEAR), np.float32
        )
        return overlay(picture, small) if self._overlays else np.dstack([to_mono8(small)] * 3)


def _arrange(shape: Shape, panels: int) -> tuple[int, Shape]:
    """Return the columns and the tile size of a sheet of about 16:9. Codecs need even sides."""
    height, width = shape
    columns = min(max(round(math.sqrt(panels * 16 / 9 * height / width)), 1), panels)
    scale = min(_VIDEO_WIDTH_PX / max(columns * width, math.ceil(panels / columns) * height), 1)
    return columns, (max(round(height * scale / 2) * 2, 16), max(round(width * scale / 2) * 2, 16))


def _fit(rgb: Rgb, tile: Shape) -> Rgb:
    scale = min(tile[0] / rgb.shape[0], tile[1] / rgb.shape[1])
    size = [max(round(side * scale), 1) for side in rgb.shape[1::-1]]
    return np.asarray(
        cv2.resize(rgb, size, interpolation=cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR), np.uint8
    )


def _lay_out(panels: Sequence[tuple[str, Rgb]], columns: int, tile: Shape) -> Rgb:
    """Return the captioned panels as one BGR picture."""
    sheet = np.zeros((math.ceil(len(panels) / columns) * tile[0], columns * tile[1], 3), np.uint8)
    for number, (caption, panel) in enumerate(panels):
        top, left = number // columns * tile[0], number % columns * tile[1]
        sheet[top : top + panel.shape[0], left : left + panel.shape[1]] = panel
        text = caption.encode("ascii", "replace").decode()
        (width, height), below = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.7, 1)
        sheet[top : top + height + below + 10, left : left + min(width + 12, tile[1])] //= 4
        cv2.putText(
            sheet,
            text,
            (left + 6, top + height + 6),
            cv2.FONT_HERSHEY_SIMPLEX,
            0.7,
            (255,) * 3,
            1,
            cv2.LINE_AA,
        )
    return np.asarray(cv2.cvtColor(sheet, cv2.COLOR_RGB2BGR), np.uint8)
