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
    # The node would warn of a silent camera whenever replay waits. Failures still come as diagnostics.
    command += ["--log-level", f"{namespace[1:]}.{NODE_NAME}:=error"]
    for name, value in parameters.items():
        command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
    # With --tethered, the node ends when this process closes the pipe or dies. A new session hides Ctrl-C.
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as process:
        try:
            yield process
        finally:
            try:
                process.communicate(timeout=_STOP_TIMEOUT_S)
            except subprocess.TimeoutExpired:
                process.kill()
