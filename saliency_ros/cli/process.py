"""What both executables do alike."""

import ctypes
import os
import sys

from saliency_ros.errors import SettingError

_GIL_TURN_S = 0.0001  # Python's 5 ms would let one busy thread add that to every step of the others
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3  # glibc's mallopt


def prepare_process() -> None:
    """Set what only the owner of a process may. Call it before importing OpenCV."""
    # Work is spread over frames or models; the libraries' threads would only compete.
    # OpenCV's log repeats our errors.
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    sys.setswitchinterval(_GIL_TURN_S)
    # Each frame needs the buffers that the last one freed; handed back, they would be faulted in again.
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 64 << 20)
        mallopt(_M_TOP_PAD, 64 << 20)  # a thread's heaps heed only this


def report_failure(program: str, error: Exception) -> int:
    """Print an expected failure as one line, and return the exit status for it."""
    print(f"{program}: error:", *str(error).splitlines(), file=sys.stderr)
    return 2 if isinstance(error, SettingError) else 1
