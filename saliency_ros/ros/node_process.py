"""The node as a child process."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from saliency_ros.labels import PLAIN
from saliency_ros.models.selection import ModelChoice
from saliency_ros.ros import diagnostics
from saliency_ros.ros.node import NODE_NAME

_STOP_TIMEOUT_S = 5.0


@contextmanager
def node_process(models: Sequence[ModelChoice], namespace: str) -> Iterator["subprocess.Popen[bytes]"]:
    """Run the node with the settings that give the evaluator's numbers."""
    parameters: dict[str, object] = {
        "models": [choice.name for choice in models],
        "map_encoding": "32FC1",
        "label_encoding": PLAIN.name,
        "history_frames": 2,
    }
    for choice in models:
        parameters |= choice.assignments()
    command = [sys.executable, "-m", "saliency_ros.cli.saliency_node", "--tethered", "--ros-args"]
    command += ["-r", f"__ns:={namespace}", "-r", f"{diagnostics.TOPIC}:=diagnostics"]
    # Its warnings would be about a camera that pauses, which is the lock step. Failures come as diagnostics.
    command += ["--log-level", f"{namespace[1:]}.{NODE_NAME}:=error"]
    for name, value in parameters.items():
        command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
    # Tethered, it ends with this process, however that ends. Its own session keeps Ctrl-C from it.
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as process:
        try:
            yield process
        finally:
            try:
                process.communicate(timeout=_STOP_TIMEOUT_S)
            except subprocess.TimeoutExpired:
                process.kill()
