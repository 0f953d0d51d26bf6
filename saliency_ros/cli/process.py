"""What both executables do alike."""

import os
import sys

from saliency_ros.errors import SettingError


def quieten_opencv() -> None:
    """Call before importing OpenCV. Its threads would compete with ours, and its log repeats our errors."""
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


def report_failure(program: str, error: Exception) -> int:
    """Print an expected failure as one line, and return the exit status for it."""
    print(f"{program}: error:", *str(error).splitlines(), file=sys.stderr)
    return 2 if isinstance(error, SettingError) else 1
