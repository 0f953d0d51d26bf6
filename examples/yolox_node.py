"""A plain YOLOX node: `image` in, `detections` out. It knows nothing of saliency_ros.

Two remappings put it behind `focus`:

    python3 yolox_node.py --ros-args -p model:=yolox_nano.onnx \
        -r image:=saliency/focus/image -r detections:=focus_detections

It needs onnxruntime, and a model from https://github.com/Megvii-BaseDetection/YOLOX.
Classes are COCO's numbers.
"""

from contextlib import suppress

import cv2
import numpy as np
import onnxruntime
import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image
from vision_msgs.msg import Detection2D, Detection2DArray, ObjectHypothesisWithPose

MIN_SCORE, MAX_OVERLAP = 0.3, 0.45


class Yolox:
    """Gives the centres and sizes, scores and classes of the objects in a BGR picture."""

    def __init__(self, path):
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # other nodes need the cores
        self.session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self.input = self.session.get_inputs()[0]
        self.height, self.width = self.input.shape[2:]
        cells = [
            (column, row, stride)
            for stride in (8, 16, 32)
            for row in range(self.height // stride)
            for column in range(self.width // stride)
        ]
        self.cells, self.strides = np.hsplit(np.array(cells), [2])

    def __call__(self, bgr):
        scale = min(self.height / bgr.shape[0], self.width / bgr.shape[1])
        small = cv2.resize(bgr, None, fx=scale, fy=scale)
        letterbox = np.full((1, 3, self.height, self.width), 114, np.float32)
        letterbox[0, :, : small.shape[0], : small.shape[1]] = small.transpose(2, 0, 1)
        rows = self.session.run(None, {self.input.name: letterbox})[0][0]
        centres = (rows[:, :2] + self.cells) * self.strides / scale
        sizes = np.exp(rows[:, 2:4]) * self.strides / scale
        scores, classes = rows[:, 4] * rows[:, 5:].max(axis=1), rows[:, 5:].argmax(axis=1)
        kept = cv2.dnn.NMSBoxes(np.hstack([centres - sizes / 2, sizes]), scores, MIN_SCORE, MAX_OVERLAP)
        kept = np.array(kept, int).reshape(-1)
        return np.hstack([centres, sizes])[kept], scores[kept], classes[kept]


class YoloxNode(Node):
    def __init__(self):
        super().__init__("yolox")
        self.detect = Yolox(self.declare_parameter("model", "yolox_nano.onnx").value)
        self.publisher = self.create_publisher(Detection2DArray, "detections", 10)
        newest = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
        self.create_subscription(Image, "image", self.on_image, newest)

    def on_image(self, image):
        if image.encoding not in ("rgb8", "bgr8"):
            self.get_logger().error(f"cannot read {image.encoding}; send rgb8 or bgr8", once=True)
            return
        pixels = np.ndarray((image.height, image.width, 3), np.uint8, image.data, strides=(image.step, 3, 1))
        boxes, scores, classes = self.detect(pixels[..., ::-1] if image.encoding == "rgb8" else pixels)
        answer = Detection2DArray(header=image.header)  # the stamp tells which picture this is about
        for box, score, number in zip(boxes.tolist(), scores.tolist(), classes.tolist(), strict=True):
            result = ObjectHypothesisWithPose()
            result.hypothesis.class_id, result.hypothesis.score = str(number), score
            detection = Detection2D(header=image.header, results=[result])
            centre = detection.bbox.center.position
            centre.x, centre.y, detection.bbox.size_x, detection.bbox.size_y = box
            answer.detections.append(detection)
        self.publisher.publish(answer)


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(YoloxNode())
