"""Times the commands as users run them, each against a yardstick from the same run."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

SALIENCY = Path(sys.executable).with_name("saliency")


def run(*arguments):
    """Return the seconds and the peak megabytes of a command."""
    started_s = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([SALIENCY, *map(str, arguments)], stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: saliency {' '.join(map(str, arguments))}")
    return time.perf_counter() - started_s, usage.ru_maxrss / 1024


def evaluate(source, scratch, *options, command="evaluate"):
    return run(command, source, "--out", scratch / "out", "--overwrite", *options)


def study(kitti, scratch):
    """The whole study, against one thread that only decodes its PNG files."""
    started_s = time.perf_counter()
    for path in kitti.glob("training/i*/*.png"):
        cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    decode_s = time.perf_counter() - started_s
    print(f"decoding on one thread: {decode_s:.2f} s")
    run("convert", kitti, scratch / "bag", "--overwrite")
    for name, command in {
        "--help": lambda: run("--help"),
        "evaluate": lambda: evaluate(kitti, scratch),
        "evaluate, from a bag": lambda: evaluate(scratch / "bag", scratch),
        "report": lambda: run("report", scratch / "out"),
        "convert": lambda: run("convert", kitti, scratch / "bag", "--overwrite"),
        "render, video": lambda: run("render", kitti, "--out", scratch / "all.mp4", "--overwrite"),
        "replay": lambda: evaluate(kitti, scratch, command="replay"),
    }.items():
        seconds, megabytes = min(command() for _ in range(3))
        print(f"{name:24}{seconds:7.2f} s {seconds / decode_s:6.2f} x decoding {megabytes:6.0f} MB")


def write_yolo(kitti, folder, frames, size, objects):
    """Resized KITTI pictures with random boxes."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    rng, pictures = np.random.default_rng(0), sorted(kitti.glob("training/image_2/*.png"))[: min(frames, 50)]
    for index in range(frames):
        picture = folder / f"{index}.jpg"
        if index < len(pictures):
            cv2.imwrite(str(picture), cv2.resize(cv2.imread(str(pictures[index])), size))
        else:
            picture.hardlink_to(folder / f"{index % len(pictures)}.jpg")
        boxes = rng.uniform([0, 0.4, 0.01, 0.03], [1, 0.8, 0.08, 0.2], (objects, 4))
        np.savetxt(picture.with_suffix(".txt"), np.column_stack([np.zeros(objects), boxes]), "%g")
    return folder


def growth(kitti, scratch, cases):
    """Each case is frames, size and objects a frame; the first is the yardstick."""
    first = None
    for frames, size, objects in cases:
        seconds, megabytes = evaluate(write_yolo(kitti, scratch / "in", frames, size, objects), scratch)
        first = first or (seconds, megabytes)
        print(
            f"{frames:6} frames {size[0]:5}x{size[1]:<5}{objects:4} objects: {seconds:7.1f} s "
            f"({seconds / first[0]:5.2f} x) {megabytes:6.0f} MB ({megabytes / first[1]:.2f} x)",
            flush=True,
        )


KITTI_SIZE = (1242, 375)
SUITES = {
    "study": study,
    "length": lambda *paths: growth(*paths, [(frames, KITTI_SIZE, 10) for frames in (1000, 10_000, 10)]),
    "pixels": lambda *paths: growth(
        *paths, [(100, size, 10) for size in ((640, 480), (1920, 1080), (3840, 2160))]
    ),
    "objects": lambda *paths: growth(*paths, [(100, KITTI_SIZE, objects) for objects in (1, 50, 500)]),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kitti", type=Path, help="the folder of KITTI semantics")
    parser.add_argument("suite", choices=SUITES)
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as temporary:
        evaluate("demo", Path(temporary))  # compiles the kernels
        SUITES[arguments.suite](arguments.kitti, Path(temporary))
