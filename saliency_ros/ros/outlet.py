"""The publishers of one model, or of focus."""

import threading

from rclpy.node import Node

from saliency_ros.live.outputs import FOCUS_OUTPUTS, MODEL_OUTPUTS, Output
from saliency_ros.live.settings import FOCUS
from saliency_ros.messages.kit import DETECTIONS, IMAGE, Message
from saliency_ros.ros import has_vision_msgs
from saliency_ros.ros.kit import KIT

# Type and queue depth. Scores come in bursts, when a detector catches up.
TOPICS = {
    Output.MAP: (IMAGE, 2),
    Output.OVERLAY: (IMAGE, 2),
    Output.OBJECTS: (DETECTIONS, 10),
    Output.REGIONS: (DETECTIONS, 2),
    Output.IMAGE: (IMAGE, 2),
    Output.DETECTIONS: (DETECTIONS, 10),
}


class ModelOutlet:
    """Reliable publishers that a worker uses while the node's thread may remove them."""

    kit = KIT

    def __init__(self, node: Node, model: str) -> None:
        self._node = node
        self._lock = threading.Lock()
        outputs = FOCUS_OUTPUTS if model == FOCUS else MODEL_OUTPUTS
        self._publishers = {
            output: node.create_publisher(KIT.types[kind], f"~/{model}/{output.value}", depth)
            for output, (kind, depth) in TOPICS.items()
            if output in outputs and (kind == IMAGE or has_vision_msgs())
        }

    def has_subscribers(self, output: Output) -> bool:
        # No lock: the node's thread must not wait for a large message to be sent.
        publisher = self._publishers.get(output)
        return publisher is not None and publisher.get_subscription_count() > 0

    def publish(self, output: Output, message: Message) -> None:
        with self._lock:
            if output in self._publishers:
                self._publishers[output].publish(message)

    def close(self) -> None:
        with self._lock:
            while self._publishers:
                self._node.destroy_publisher(self._publishers.popitem()[1])
