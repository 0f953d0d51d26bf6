"""Latency of the live node, from publishing an image to receiving each output, and its memory over time.

This process is camera, detector and consumer; the node runs in another. With --focus it answers each picture
of focus at once, so that `focus/detections` is the whole loop without a detector's own time.
"""

import argparse
import gc
import itertools
import json
import os
import subprocess
import sys
import threading
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile, ReliabilityPolicy

from saliency_ros.frame import Box, Detection
from saliency_ros.live.health import Code
from saliency_ros.live.outputs import Output
from saliency_ros.messages.detections import encode_detections, encode_found
from saliency_ros.messages.images import encode_image
from saliency_ros.messages.kit import DETECTIONS, IMAGE
from saliency_ros.models.registry import DEFAULT_MODELS
from saliency_ros.ros.diagnostics import code_of
from saliency_ros.ros.kit import KIT
from saliency_ros.ros.outlet import TOPICS
from saliency_ros.ros.transport import confine_to_this_machine


class Rig:
    def __init__(self, arguments):
        self.arguments, self.rng = arguments, np.random.default_rng(0)
        self.node = rclpy.create_node("rig")
        paths = sorted(arguments.pictures.iterdir())[:30]
        pictures = [cv2.imread(str(path)) for path in paths]
        size = tuple(map(int, arguments.size.split("x"))) if arguments.size else pictures[0].shape[1::-1]
        self.images = [encode_image(KIT, KIT.header(0), cv2.resize(bgr, size), "bgr8") for bgr in pictures]
        self.answer = encode_found(KIT, KIT.header(0), [self.random_box(416, 416) for _ in range(30)])
        self.boxes = encode_detections(
            KIT, KIT.header(0), [self.random_box(*size) for _ in range(arguments.objects)]
        )
        self.detector = self.node.create_publisher(KIT.types[DETECTIONS], "detections", 10)
        self.camera = self.plug_in(reliable=not arguments.best_effort)
        self.latencies_ms, self.due_s = defaultdict(list), 0.0
        models = [model for model in arguments.models if model != "none"]
        self.topics = [f"{model}/{output}" for model in models for output in arguments.outputs]
        self.is_focus_warm = False
        if arguments.focus:
            self.node.create_subscription(DiagnosticArray, "/diagnostics", self.note_statuses, 10)
            self.topics += ["focus/image", "focus/detections"]
            self.answers = self.node.create_publisher(KIT.types[DETECTIONS], "focus_detections", 10)
        for topic in self.topics:
            kind = KIT.types[TOPICS[Output(topic.split("/")[1])][0]]
            # Raw, so that this process's own decoding does not count against the node.
            self.node.create_subscription(kind, f"saliency/{topic}", self.timer(topic), 10, raw=True)

    def note_statuses(self, message):
        for status in message.status:
            if status.name.endswith(": focus"):
                self.is_focus_warm = code_of(status) not in (Code.WARMING_UP, Code.IDLE)

    def random_box(self, width, height):
        x, y, wide, high = self.rng.uniform([0, 0.3, 0.02, 0.05], [1, 0.9, 0.15, 0.3]) * ([width, height] * 2)
        return Detection("", "car", Box(x, y, wide, high), score=0.5)

    def plug_in(self, reliable):
        policy = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        return self.node.create_publisher(KIT.types[IMAGE], "image", QoSProfile(depth=5, reliability=policy))

    def timer(self, topic):
        def note(raw):
            sec, nanosec = np.frombuffer(raw, "<u4", 2, offset=4).tolist()  # the stamp opens the message
            self.latencies_ms[topic].append((time.monotonic_ns() - sec * 10**9 - nanosec) / 1e6)
            if topic == "focus/image":
                self.answer.header = KIT.header(sec * 10**9 + nanosec)
                self.answers.publish(self.answer)

        return note

    def stream(self, count):
        for image in itertools.islice(itertools.cycle(self.images), count):
            self.due_s = max(self.due_s + 1 / self.arguments.rate, time.monotonic())
            time.sleep(max(self.due_s - time.monotonic(), 0))
            if self.arguments.faults:
                self.misbehave(image)
            image.header = self.boxes.header = KIT.header(time.monotonic_ns())
            self.camera.publish(image)
            if self.arguments.objects:
                self.detector.publish(self.boxes)

    def misbehave(self, image):
        draw, header = self.rng.random(), KIT.header(time.monotonic_ns())
        if draw < 0.001:
            self.node.destroy_publisher(self.camera)
            self.camera = self.plug_in(reliable=self.rng.random() < 0.5)
        elif draw < 0.01:
            broken = KIT.types[IMAGE](
                header=header, height=image.height + 1, width=9, encoding="bgr8", data=image.data
            )
            self.camera.publish(broken)
        elif draw < 0.015:
            odd_size = self.rng.integers(0, 256, (*self.rng.integers(1, 700, 2), 3), dtype=np.uint8)
            self.camera.publish(encode_image(KIT, header, odd_size, "rgb8"))
        elif draw < 0.03:
            self.detector.publish(
                encode_detections(KIT, header, [Detection("", "", Box(np.nan, 0, -1, np.inf))])
            )


def resident_mb(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("RssAnon:")[1].split()[0]) // 1024


def measure(rig, process, started_s, arguments):
    for quorum, name in ((any, "first answer"), (all, "every topic answers")):
        while not quorum(rig.latencies_ms[topic] for topic in rig.topics):
            if process.poll() is not None:
                sys.exit("the node ended")
            rig.stream(1)
        print(f"{name}: {time.monotonic() - started_s:.2f} s after the node's start")
    while arguments.focus and not rig.is_focus_warm:
        rig.stream(1)
    rig.stream(120)  # fills the history
    time.sleep(1)
    rig.latencies_ms.clear()
    gc.freeze()  # or this process's own pauses would count against the node
    batch = round(arguments.rate * arguments.seconds / 10)
    memory_mb = [rig.stream(batch) or resident_mb(process) for _ in range(10)]
    time.sleep(1)
    print(f"{'topic':24}{'arrived':>9}{'p50 ms':>9}{'p99 ms':>9}{'p99 / frame period':>20}")
    for topic in rig.topics:
        p50, p99 = np.percentile(rig.latencies_ms[topic] or [np.nan], [50, 99])
        arrived = len(rig.latencies_ms[topic]) / (10 * batch)
        print(f"{topic:24}{arrived:9.1%}{p50:9.1f}{p99:9.1f}{p99 * arguments.rate / 1000:20.2f}")
    print(
        f"node's memory after each tenth, MB: {memory_mb}; last / second: {memory_mb[-1] / memory_mb[1]:.2f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path)
    parser.add_argument("--models", type=lambda text: text.split(","), default=list(DEFAULT_MODELS))
    parser.add_argument("--outputs", type=lambda text: text.split(","), default=["map"])
    parser.add_argument("--focus", action="store_true", help="also run focus; alone with --models none")
    parser.add_argument("--set", action="append", default=[], metavar="PARAMETER:=VALUE")
    parser.add_argument("--size", metavar="WxH")
    parser.add_argument("--objects", type=int, default=0)
    parser.add_argument("--rate", type=float, default=30)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--best-effort", action="store_true")
    parser.add_argument("--faults", action="store_true", help="mix in malformed messages and camera restarts")
    arguments = parser.parse_args()

    confine_to_this_machine()
    os.environ["RMW_IMPLEMENTATION"] = rclpy.get_rmw_implementation_identifier()  # loaded here already
    parameters = [f"models:={json.dumps(arguments.models)}", *arguments.set]
    command = [sys.executable, "-m", "saliency_ros.cli.saliency_node", "--tethered", "--ros-args"]
    command += [word for parameter in parameters for word in ("-p", parameter)]
    rclpy.init()
    rig, executor = Rig(arguments), SingleThreadedExecutor()
    executor.add_node(rig.node)
    spinner = threading.Thread(target=executor.spin)
    spinner.start()
    try:
        started_s = time.monotonic()
        with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
            measure(rig, process, started_s, arguments)
    finally:
        executor.shutdown()
        spinner.join()
        rig.node.destroy_node()
        rclpy.try_shutdown()


if __name__ == "__main__":
    main()
