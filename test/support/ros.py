"""The node in a process of its own, and a real rclpy peer that plays camera, detector and consumer."""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict

from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile, ReliabilityPolicy

from saliency_ros.live.outputs import Output
from saliency_ros.messages.detections import encode_detections
from saliency_ros.messages.images import encode_image
from saliency_ros.messages.kit import DETECTIONS, IMAGE, stamp_of
from saliency_ros.ros.kit import KIT
from saliency_ros.ros.outlet import TOPICS
from support.commands import wait_until

NODE = [sys.executable, "-m", "saliency_ros.cli.saliency_node"]


class NodeProcess(subprocess.Popen):
    def __init__(self, namespace, remappings, parameters, command=NODE):
        arguments = ["--ros-args", "-r", f"__ns:={namespace}"]
        for name, target in remappings.items():
            arguments += ["-r", f"{name}:={target}"]
        for name, value in parameters.items():
            arguments += ["-p", f"{name}:={json.dumps(value)}"]
        self._log = tempfile.NamedTemporaryFile("r")  # noqa: SIM115 (lives as long as the process)
        super().__init__([*command, *arguments], stdout=self._log, stderr=subprocess.STDOUT)

    @property
    def log(self):
        with open(self._log.name) as file:  # noqa: PTH123
            return file.read()


class Peer(Node):
    def __init__(self, namespace):
        super().__init__("peer", namespace=namespace)
        self.nodes, self.received, self.statuses = [], defaultdict(dict), {}
        self._spinner = SingleThreadedExecutor()
        self._spinner.add_node(self)
        self._made = {}
        self._last_stamp_ns = 10**9
        self.create_subscription(DiagnosticArray, "/diagnostics", self._keep_statuses, 20)

    def start(self, remappings=None, sub_namespace="", command=NODE, **parameters):
        parameters = {"models": ["sr"], **parameters}
        self.nodes.append(
            NodeProcess(self.get_namespace() + sub_namespace, remappings or {}, parameters, command)
        )
        return self.nodes[-1]

    def close(self):
        for node in self.nodes:
            node.terminate()
            node.wait(60)
        self._spinner.shutdown()
        self.destroy_node()

    def until(self, condition, each=lambda: None):
        def step():
            each()
            self._spinner.spin_once(timeout_sec=0.03)
            for _ in range(10):
                self._spinner.spin_once(timeout_sec=0)

        return wait_until(condition, step=step)

    def listen(self, *topics, node="saliency"):
        """Keep what arrives on topics such as `sr/map`, by stamp, in `received[topic]`."""
        for topic in topics:
            kind, kept = TOPICS[Output(topic.split("/")[-1])][0], self.received[topic]
            keep = lambda message, kept=kept: kept.update({stamp_of(message): message})  # noqa: E731
            self.create_subscription(KIT.types[kind], f"{node}/{topic}" if node else topic, keep, 20)

    def publisher(self, topic="image", kind=IMAGE, reliable=True):
        if topic not in self._made:
            policy = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
            self._made[topic] = self.create_publisher(
                KIT.types[kind], topic, QoSProfile(depth=20, reliability=policy)
            )
        return self._made[topic]

    def unplug(self, topic="image"):
        self.destroy_publisher(self._made.pop(topic))

    def next_stamp(self):
        self._last_stamp_ns += 100_000_000
        return self._last_stamp_ns

    def send_image(self, samples, stamp_ns=None, encoding="rgb8", topic="image"):
        stamp_ns = self.next_stamp() if stamp_ns is None else stamp_ns
        self.publisher(topic).publish(encode_image(KIT, KIT.header(stamp_ns, "front"), samples, encoding))
        return stamp_ns

    def send_boxes(self, detections, stamp_ns):
        self.publisher("detections", DETECTIONS).publish(
            encode_detections(KIT, KIT.header(stamp_ns), detections)
        )

    def stream(self, rgb, condition, boxes=None, topic="image"):
        """Publish frames until the condition holds."""

        def send():
            stamp_ns = self.send_image(rgb() if callable(rgb) else rgb, topic=topic)
            if boxes is not None:
                self.send_boxes(boxes, stamp_ns)

        return self.until(condition, send)

    def connect(self, rgb, boxes=None):
        """Stream until every topic listened to has answered, which proves that discovery is done."""
        self.stream(rgb, lambda: all(self.received.values()), boxes)

    def answer(self, topic, stamp_ns):
        return self.until(lambda: self.received[topic].get(stamp_ns))

    def status(self, part, node="saliency"):
        """Return the last level, message and values of a part."""
        return self.statuses.get(
            f"{self.get_namespace()[1:]}/{node}: {part}", (None, "", defaultdict(lambda: "0"))
        )

    def call(self, kind, service, **fields):
        client = self.create_client(kind, f"saliency/{service}")
        self.until(client.service_is_ready)
        future = client.call_async(kind.Request(**fields))
        self.until(future.done)
        return future.result()

    def set(self, name, value):
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        return self.call(SetParameters, "set_parameters", parameters=parameters).results[0]

    def _keep_statuses(self, message):
        for status in message.status:
            self.statuses[status.name] = (
                status.level[0],
                status.message,
                {v.key: v.value for v in status.values},
            )
