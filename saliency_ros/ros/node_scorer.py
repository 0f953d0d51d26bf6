"""Sends frames through a node of its own in lock step: the next goes out only when all answers are in."""

import dataclasses
import logging
import subprocess
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

import numpy as np
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from saliency_ros.arrays import Rgb
from saliency_ros.attention.layers import paint_layers
from saliency_ros.attention.objects import Objects
from saliency_ros.attention.scores import score_names
from saliency_ros.camera import Camera
from saliency_ros.errors import NodeError
from saliency_ros.evaluation.run.scorer import Scored
from saliency_ros.frame import Frame, LabelImage
from saliency_ros.live.health import Code
from saliency_ros.live.outputs import Output
from saliency_ros.messages.calibration import encode_camera
from saliency_ros.messages.detections import decode_scores, encode_detections
from saliency_ros.messages.images import decode_samples, encode_image
from saliency_ros.messages.kit import CAMERA_INFO, DETECTIONS, IMAGE, Message, stamp_of
from saliency_ros.models.selection import ModelChoice
from saliency_ros.parallel import interrupted
from saliency_ros.ros.diagnostics import code_of
from saliency_ros.ros.kit import KIT
from saliency_ros.ros.node import NODE_NAME
from saliency_ros.ros.node_process import node_process
from saliency_ros.ros.outlet import TOPICS
from saliency_ros.sources.base import SEQUENCE_GAP_NS, Entry

_INPUTS = {"image": IMAGE, "instances": IMAGE, "detections": DETECTIONS, "camera_info": CAMERA_INFO}
_START_TIMEOUT_S = 600.0  # a first start compiles
_FRAME_TIMEOUT_S = 120.0
_SILENCE_TIMEOUT_S = 30.0  # a living node reports every second


@contextmanager
def start_scorer(models: Sequence[ModelChoice]) -> Iterator["NodeScorer"]:
    """Start a node in a namespace of its own, and stop it afterwards."""
    namespace = f"/replay_{uuid.uuid4().hex[:12]}"
    with ExitStack() as stack:
        process = stack.enter_context(node_process(models, namespace))
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        stack.callback(rclpy.shutdown)
        node = Node("replay", namespace=namespace, start_parameter_services=False, enable_rosout=False)
        stack.callback(node.destroy_node)
        executor = SingleThreadedExecutor()
        stack.callback(executor.shutdown)
        executor.add_node(node)
        yield NodeScorer(node, executor, process, models)


class NodeScorer:
    """A scorer whose maps and scores come from the node's topics."""

    def __init__(
        self,
        node: Node,
        executor: SingleThreadedExecutor,
        process: "subprocess.Popen[bytes]",
        models: Sequence[ModelChoice],
    ) -> None:
        self._executor, self._process, self._models = executor, process, [choice.name for choice in models]
        # The node publishes neither `history_frames` nor `was_fitted_on`.
        self._local_models = {choice.name: choice.create() for choice in models}
        # At least 1, which keeps the frames in order and one at a time.
        self.history_frames: Mapping[str, int] = {
            name: max(model.history_frames, 1) for name, model in self._local_models.items()
        }
        self._publishers = {
            topic: node.create_publisher(KIT.types[kind], topic, 2) for topic, kind in _INPUTS.items()
        }
        for model in self._models:
            for output in (Output.MAP, Output.OBJECTS):
                topic, keep = f"{NODE_NAME}/{model}/{output.value}", partial(self._keep, model, output)
                node.create_subscription(KIT.types[TOPICS[output][0]], topic, keep, 2)
        node.create_subscription(DiagnosticArray, "diagnostics", self._check_health, 2)
        self._answers: dict[tuple[str, Output], Message] = {}
        self._last_report_s: float | None = None
        self._stamp_ns = self._stamp_offset_ns = 0
        self._is_new_sequence = True
        self._calibrated: tuple[Camera, tuple[int, ...]] | None = None
        self._expected_ids: list[str] = []
        self._image: dict[str, Message] = {}  # the last one sent

    def score(
        self, _entry: Entry, frame: Frame, objects: Objects | None, names: Sequence[str]
    ) -> dict[str, Scored]:
        if not names:
            return {}
        if not self._stamp_ns:
            self._connect()
        # The node scales a calibration to each frame's size, so a new size needs it anew.
        if self._calibrated != _calibration_of(frame):
            self._calibrate(frame)
        header = self._next_header(frame.stamp_ns)
        self._image = image = {"image": encode_image(KIT, header, frame.rgb, "rgb8")}
        if objects is None:
            answers = self._exchange(image, maps=True)
            return {name: Scored(decode_samples(answers[name, Output.MAP]), None) for name in names}

        maps = {}
        scores = {name: np.zeros((len(objects.detections), len(score_names()))) for name in names}
        for part, (topic, message, numbers) in enumerate(_label_messages(header, frame, objects)):
            answers = self._exchange(
                (image if part == 0 else {}) | {topic: message}, maps=part == 0, numbers=numbers
            )
            for name in names:
                scores[name][np.array(numbers, int) - 1] = decode_scores(
                    answers[name, Output.OBJECTS], score_names()
                )
                if part == 0:
                    maps[name] = decode_samples(answers[name, Output.MAP])
        return {name: Scored(maps[name], scores[name]) for name in names}

    def was_fitted_on(self, name: str, rgb: Rgb) -> bool:
        return self._local_models[name].was_fitted_on(rgb)

    def reset(self) -> None:
        self._is_new_sequence = True

    def _connect(self) -> None:
        """The node computes only for listeners that it has discovered, so try until every topic answers."""
        for topic in ("instances", "detections"):
            header = self._next_header(0)
            self._image = {"image": encode_image(KIT, header, np.zeros((8, 8), np.uint16), "mono16")}
            labels = self._image["image"] if topic == "instances" else encode_detections(KIT, header, [])
            self._exchange(
                self._image | {topic: labels}, maps=True, numbers=[], resend_s=0.1, timeout_s=_START_TIMEOUT_S
            )
        self.reset()

    def _calibrate(self, frame: Frame) -> None:
        """Topics keep no order between them, so see that the node has the calibration before the frame."""
        self._calibrated, publisher = _calibration_of(frame), self._publishers["camera_info"]
        deadline_s = time.monotonic() + _SILENCE_TIMEOUT_S
        while not publisher.get_subscription_count() and time.monotonic() < deadline_s:
            self._executor.spin_once(timeout_sec=0.05)
        publisher.publish(encode_camera(KIT, KIT.header(self._stamp_ns), frame.camera, frame.rgb.shape[:2]))
        publisher.wait_for_all_acked(Duration(seconds=_SILENCE_TIMEOUT_S))
        # Once it answers, it has read what came before. A repeated frame leaves temporal models as they are.
        self._exchange(self._image, maps=True)

    def _next_header(self, stamp_ns: int) -> Message:
        """Answers are told apart by stamp, so time must advance. A gap in it resets the temporal models."""
        if self._is_new_sequence or stamp_ns + self._stamp_offset_ns <= self._stamp_ns:
            self._is_new_sequence = False
            self._stamp_offset_ns = self._stamp_ns + SEQUENCE_GAP_NS - stamp_ns
        self._stamp_ns = stamp_ns + self._stamp_offset_ns
        return KIT.header(self._stamp_ns)

    def _exchange(
        self,
        messages: dict[str, Message],
        *,
        maps: bool,
        numbers: Sequence[int] | None = None,  # of the objects whose scores are expected
        resend_s: float = 10,
        timeout_s: float = _FRAME_TIMEOUT_S,
    ) -> dict[tuple[str, Output], Message]:
        outputs = [Output.MAP] * maps + [Output.OBJECTS] * (numbers is not None)
        self._answers, self._expected_ids = {}, list(map(str, numbers or []))
        started_s = send_s = time.monotonic()
        while missing := [
            model for model in self._models for out in outputs if (model, out) not in self._answers
        ]:
            now_s = time.monotonic()
            if interrupted.is_set():
                raise NodeError("interrupted")
            if (status := self._process.poll()) is not None:
                raise NodeError(f"the node died with {'signal' if status < 0 else 'status'} {abs(status)}")
            if (
                now_s > started_s + timeout_s
                or now_s > max(self._last_report_s or now_s, started_s) + _SILENCE_TIMEOUT_S
            ):
                raise NodeError(f"the node gave no answer for {missing[0]} in {now_s - started_s:.0f} s")
            if now_s >= send_s:
                send_s = now_s + resend_s
                for topic, message in messages.items():
                    self._publishers[topic].publish(message)
            self._executor.spin_once(timeout_sec=0.05)
        return self._answers

    def _keep(self, model: str, output: Output, message: Message) -> None:
        # A resent message is answered twice. Its ids tell a late answer from that to the frame's next labels.
        is_due = (
            output is Output.MAP or [detection.id for detection in message.detections] == self._expected_ids
        )
        if stamp_of(message) == self._stamp_ns and is_due:
            self._answers[model, output] = message

    def _check_health(self, message: Message) -> None:
        if self._last_report_s is None and Code.STARTING in map(code_of, message.status):
            logging.getLogger(__name__).warning("the node is compiling its kernels, once")
        self._last_report_s = time.monotonic()
        for status in message.status:
            if code_of(status) is Code.FAILED:
                raise NodeError(f"the node's model {status.name.partition(': ')[2]} failed: {status.message}")


def _calibration_of(frame: Frame) -> tuple[Camera, tuple[int, ...]] | None:
    return (frame.camera, frame.rgb.shape) if frame.camera else None


def _label_messages(
    header: Message, frame: Frame, objects: Objects
) -> Iterator[tuple[str, Message, Sequence[int]]]:
    """Number the objects afresh from 1, so that the node scores just those that the evaluator counts."""
    if isinstance(frame.labels, LabelImage):
        painted = np.maximum(objects.paint(), 1) - 1
        yield "instances", encode_image(KIT, header, painted, "mono16"), range(1, len(objects.detections) + 1)
        return
    numbered = dict(enumerate(objects.detections, start=1))
    boxes = {number: dataclasses.replace(d, id=str(number)) for number, d in numbered.items() if not d.mask}
    yield "detections", encode_detections(KIT, header, list(boxes.values())), list(boxes)
    if len(boxes) < len(numbered):
        for layer in paint_layers(objects.detections, objects.shape):
            yield (
                "instances",
                encode_image(KIT, header, layer, "mono16"),
                np.unique(layer[layer > 0]).tolist(),
            )
