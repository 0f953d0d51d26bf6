"""The `saliency_node` executable."""

import argparse
import os
import signal
import sys
import threading
from typing import NoReturn

from saliency_ros.cli.process import prepare_process, report_failure
from saliency_ros.errors import SaliencyError
from saliency_ros.ros import require_ros
from saliency_ros.ros.transport import large_image_environment


def main() -> NoReturn:
    """Serve until a signal asks to stop."""
    reasons: list[object] = []  # not an Event, whose lock a second signal could find taken
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _frame: reasons.append(received))

    parser = argparse.ArgumentParser(
        prog="saliency_node", description="Saliency maps and object scores, live."
    )
    parser.add_argument("--tethered", action="store_true", help="also stop when standard input closes")
    parser.add_argument(
        "--ros-args", nargs=argparse.REMAINDER, help="parameters and remappings, as for any node"
    )
    own_arguments = sys.argv[1 : sys.argv.index("--ros-args") if "--ros-args" in sys.argv else None]
    if parser.parse_args(own_arguments).tethered:
        threading.Thread(target=lambda: reasons.append(sys.stdin.read()), daemon=True).start()

    prepare_process()
    status = 0
    try:
        require_ros("saliency_node")
        os.environ.update(large_image_environment())
        from saliency_ros.ros.serve import serve

        serve(sys.argv, should_stop=lambda: bool(reasons))
    except SaliencyError as error:
        status = report_failure("saliency_node", error)
    # ROS is shut down. A model may still be inside a kernel or the compiler, and nothing needs its result.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    main()
