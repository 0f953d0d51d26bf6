import os
import uuid
from importlib.util import find_spec

import pytest

rclpy = pytest.importorskip("rclpy", reason="needs ROS 2: source it, or use `make test`")

# No wheel carries `ros2 launch`.
collect_ignore = [] if find_spec("ros2launch") else ["test_ros2_launch.py"]


@pytest.fixture(scope="session")
def _ros():
    from rclpy.signals import SignalHandlerOptions

    from saliency_ros.ros.transport import large_image_environment

    with pytest.MonkeyPatch.context() as patch:
        for name, value in large_image_environment().items():
            patch.setitem(os.environ, name, value)
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        first = rclpy.create_node("reads_the_profile")
    yield
    first.destroy_node()
    rclpy.shutdown()


@pytest.fixture
def peer(_ros):
    from support.ros import Peer

    peer = Peer(f"/test_{uuid.uuid4().hex[:8]}")
    yield peer
    peer.close()
    for node in peer.nodes:
        assert "Traceback" not in node.log
