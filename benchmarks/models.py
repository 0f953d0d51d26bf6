"""Time the models on one thread, against OpenCV's Spectral Residual on the same frames.

The yardstick's time is the unit Y, which carries from one machine to another better than milliseconds.
It needs OpenCV's contrib build. The targets hold for KITTI frames at their own size.
"""

import argparse
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np

from saliency_ros.arrays import Rgb
from saliency_ros.errors import SaliencyError
from saliency_ros.models.registry import DEFAULT_MODELS, create_model

TARGETS_Y = {
    "sr": 0.5,
    "bms": 5.5,
    "itti_koch": 6,
    "gbvs": 11,
    "mss": 4,
    "aim": 10,
    "gaffe": 10,
    "itti_koch_gbvs": 12,
    "vocus": 25,
    "aws": 50,
    "cas": 80,
    "road": 25,
    "motion": 25,
}
KITTI_SHAPES = {(370, 1224), (370, 1226), (374, 1238), (375, 1242), (376, 1241)}
YARDSTICK = "yardstick"
ROUNDS = 7


def parse_size(text: str) -> tuple[int, int]:
    width, _, height = text.partition("x")
    return parse_count(width), parse_count(height)


def parse_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def read_frames(folder: Path, count: int, size: tuple[int, int] | None) -> list[Rgb]:
    """Read up to `count` pictures, spread evenly over the folder."""
    paths = sorted(path for path in folder.glob("*") if path.suffix.lower() in {".png", ".jpg", ".jpeg"})
    if not paths:
        sys.exit(f"{folder} holds no PNG or JPEG pictures")
    frames: list[Rgb] = []
    for path in paths[:: max(1, len(paths) // count)][:count]:
        bgr = cv2.imread(str(path))
        if bgr is None:
            sys.exit(f"{path} cannot be read as a picture")
        frames.append(
            np.asarray(cv2.cvtColor(cv2.resize(bgr, size) if size else bgr, cv2.COLOR_BGR2RGB), np.uint8)
        )
    return frames


def time_ms(contenders: Mapping[str, Callable[[Rgb], object]], frames: Sequence[Rgb]) -> dict[str, float]:
    """Return each contender's median time, over all frames and rounds.

    They take turns, so that a busy spell on the machine hits all alike. Each turn goes through all
    the frames, so that no frame is still in the processor's nearest caches.
    """
    for contender in contenders.values():
        for rgb in frames:  # untimed, since kernels are loaded and tables built on first use
            contender(rgb)
    seconds = {name: np.empty((ROUNDS, len(frames))) for name in contenders}
    for turn in range(ROUNDS):
        for name, contender in contenders.items():
            for index, rgb in enumerate(frames):
                start = time.perf_counter()
                contender(rgb)
                seconds[name][turn, index] = time.perf_counter() - start
    return {name: 1e3 * float(np.median(times)) for name, times in seconds.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path, metavar="PICTURE_DIR")
    parser.add_argument("--models", default=",".join(DEFAULT_MODELS), metavar="a,b")
    parser.add_argument("--size", type=parse_size, metavar="WxH", help="resize the pictures first")
    parser.add_argument("--frames", type=parse_count, default=25, metavar="N", help="default: %(default)s")
    arguments = parser.parse_args()

    if not hasattr(cv2, "saliency"):
        sys.exit("the yardstick needs opencv-contrib-python-headless")
    cv2.setNumThreads(1)
    frames = read_frames(arguments.pictures, arguments.frames, arguments.size)
    yardstick = cv2.saliency.StaticSaliencySpectralResidual.create().computeSaliency
    try:
        models = {name: create_model(name) for name in arguments.models.split(",")}
        times = time_ms({YARDSTICK: yardstick, **models}, frames)
    except SaliencyError as error:
        sys.exit(str(error))

    judged = all(rgb.shape[:2] in KITTI_SHAPES for rgb in frames)
    missed = False
    print(f"{len(frames)} frames, the first {frames[0].shape[1]}x{frames[0].shape[0]}")
    print(f"{'model':<16}{'median ms':>10}{'Y':>8}{'target on KITTI':>17}")
    for name, ms in times.items():
        cost = ms / times[YARDSTICK]
        miss = judged and cost >= TARGETS_Y.get(name, np.inf)
        missed |= miss
        print(f"{name:<16}{ms:10.3f}{cost:8.2f}{TARGETS_Y.get(name, '-'):>17}{'  MISSED' if miss else ''}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
