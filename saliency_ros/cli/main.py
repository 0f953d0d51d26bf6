"""Runs a command, and turns expected failures into one line and an exit status."""

import atexit
import gc
import importlib
import logging
import signal
import sys
from collections.abc import Sequence
from types import FrameType

from saliency_ros.cli.arguments import build_parser
from saliency_ros.cli.process import prepare_process, report_failure
from saliency_ros.errors import SaliencyError
from saliency_ros.parallel import interrupted


def main(argv: Sequence[str] | None = None) -> int:
    """Return 0 on success, 1 on failure, 2 for a bad setting, and 130 when interrupted."""
    prepare_process()
    # Most objects are the libraries', and stay. Looking for garbage among them takes a tenth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    logging.basicConfig(format="warning: %(message)s")
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    return run_command(argv)


def run_command(argv: Sequence[str] | None) -> int:
    """Do as `main` does, in a process that someone else owns."""
    try:
        arguments = build_parser().parse_args(argv)
        importlib.import_module(f"saliency_ros.cli.commands.{arguments.command}").run(arguments)
    except (SaliencyError, OSError) as error:
        return report_failure("saliency", error)
    except KeyboardInterrupt as interrupt:
        print("saliency: interrupted", *interrupt.args, sep="; ", file=sys.stderr)
        return 130
    return 0


def _interrupt(_number: int, _frame: FrameType | None) -> None:
    # `ros2 launch` sends a second signal, which must not cut the clean-up short.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    interrupted.set()
    raise KeyboardInterrupt
