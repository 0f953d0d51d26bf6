"""The saliency node: wiring and lifecycle. What it computes is in `live`."""

import gc
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from lifecycle_msgs.srv import ChangeState
from rclpy.clock import Clock, ClockType
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn

from saliency_ros.live.health import Code, Level, Status
from saliency_ros.live.licences import weights_notes
from saliency_ros.live.pipeline import Pipeline
from saliency_ros.live.settings import FOCUS
from saliency_ros.messages.kit import CAMERA_INFO, COMPRESSED_IMAGE, DETECTIONS, IMAGE
from saliency_ros.ros import has_vision_msgs
from saliency_ros.ros.diagnostics import Diagnostics
from saliency_ros.ros.inputs import Input
from saliency_ros.ros.outlet import ModelOutlet
from saliency_ros.ros.parameters import Parameters

NODE_NAME = "saliency"
_DISCOVERY_PERIOD_S = 0.1
_WARNING_PERIOD_S = 5.0
_SLOW_START_S = 2.0
_QUIET_DETECTOR = (
    "The detector is slow, reads another topic, refuses rgb8, or is silent when it finds nothing."
)


class SaliencyNode(LifecycleNode):  # type: ignore[misc]
    """Configured, it has warm models and their topics. Active, it also listens.

    Spin it with a single-threaded executor; the models have threads of their own.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(NODE_NAME, **options)
        self._pipeline: Pipeline | None = None
        self._inputs: list[Input] = []
        self._answers: Input | None = None
        self._is_active = False
        self._configured_s = 0.0
        self._logged: dict[str, str] = {}
        self._warned_s: dict[str, float] = {}
        try:
            self._node_parameters = Parameters(self, self._reconfigure)
        except BaseException:
            self.destroy_node()
            raise
        self._diagnostics = Diagnostics(self)
        change_state = next(service for service in self.services if service.srv_type is ChangeState)
        change_state.callback = partial(_refusing_invalid, change_state.callback)
        steady = Clock(clock_type=ClockType.STEADY_TIME)  # simulated time may stand still
        self.create_timer(_DISCOVERY_PERIOD_S, self._update_subscriptions, clock=steady)
        self.create_timer(1.0, self._publish_diagnostics, clock=steady)
        if not has_vision_msgs():
            self.get_logger().warning(
                "vision_msgs is missing: detections, instances, objects, regions and focus/detections are off"
            )
        if self._node_parameters.configuration.settings.autostart:
            self.trigger_configure()
            self.trigger_activate()

    def on_configure(self, _state: Any) -> Any:
        self._pipeline = Pipeline(
            self._node_parameters.configuration, partial(ModelOutlet, self), self._warn, self._inform
        )
        self._configured_s = time.monotonic()
        return TransitionCallbackReturn.SUCCESS

    def on_activate(self, _state: Any) -> Any:
        self._is_active = True
        self._update_subscriptions()
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, _state: Any) -> Any:
        self._is_active = False
        while self._inputs:
            self._inputs.pop().close()
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, state: Any) -> Any:
        if self._pipeline:
            self._pipeline.close()
            self._pipeline = None
        return self.on_deactivate(state)

    on_shutdown = on_error = on_cleanup

    def destroy_node(self) -> None:
        self.on_cleanup(None)
        super().destroy_node()
        # rclpy keeps the state machine, and with it the DDS participant and its shared memory, past the exit.
        self._state_machine = None

    def _reconfigure(self) -> None:
        if self._pipeline:
            self._pipeline.configure(self._node_parameters.configuration)

    def _update_subscriptions(self) -> None:
        if self._pipeline is None or not self._is_active:
            return
        if not self._inputs and self._pipeline.is_ready:
            self._subscribe(self._pipeline)
        elif not self._inputs and time.monotonic() - self._configured_s > _SLOW_START_S:
            self._configured_s = float("inf")  # so that this is logged only once
            self.get_logger().info("compiling kernels; later starts use the cache, if it can be written")
        for subscription in self._inputs:
            subscription.follow_publishers()
            if mismatch := subscription.mismatch():
                self._warn(subscription.topic, mismatch)

    def _subscribe(self, pipeline: Pipeline) -> None:
        configuration = self._node_parameters.configuration
        topic, kind = "image", IMAGE
        base = self.resolve_topic_name("image").removesuffix("/compressed")
        if configuration.settings.image_transport == "compressed":
            topic, kind = f"{base}/compressed", COMPRESSED_IMAGE
        # The calibration is a sibling of the image, unless it is remapped itself.
        is_remapped = self.resolve_topic_name("camera_info") != self.resolve_topic_name(
            "camera_info", only_expand=True
        )
        info_topic = "camera_info" if is_remapped else base.rpartition("/")[0] + "/camera_info"
        on_info = partial(pipeline.on_camera_info, image_topic=base)
        others = [
            Input(self, info_topic, CAMERA_INFO, on_info, depth=1, latched=latched)
            for latched in (True, False)
        ]
        if has_vision_msgs():
            objects = partial(Input, self, on_lost=pipeline.on_objects_lost)
            others.append(objects("detections", DETECTIONS, pipeline.on_detections, depth=32))
            others.append(objects("instances", IMAGE, pipeline.on_instances, depth=5))
            self._answers = Input(
                self,
                "focus_detections",
                DETECTIONS,
                pipeline.on_focus_detections,
                depth=32,
                on_lost=pipeline.on_answers_lost,
            )
            others.append(self._answers)
        # The callback only stores a frame, so this queue drains at once unless the whole process is held up.
        reliability = configuration.settings.reliability
        image = Input(
            self,
            topic,
            kind,
            pipeline.on_image,
            depth=5,
            reliability=reliability,
            on_lost=pipeline.on_images_lost,
            periodic=True,
        )
        self._inputs = [image, *others]
        # A full collection would walk all that Numba has loaded, and stall every thread for frames.
        gc.freeze()
        for choice in configuration.models:
            for note in weights_notes(choice):
                self._inform(note)
        names = ", ".join(choice.name for choice in configuration.models) or FOCUS
        self.get_logger().info(f"ready: {names} on {image.topic}")

    def _publish_diagnostics(self) -> None:
        if self._pipeline and self._inputs:
            image = self._inputs[0]
            why_unanswered = (
                self._answers.explain_silence(_QUIET_DETECTOR) if self._answers else "vision_msgs is missing"
            )
            statuses = self._pipeline.statuses(image.explain_silence(), image.explain_loss(), why_unanswered)
            self._log_faults(statuses)
        elif self._is_active:
            statuses = [Status("camera", Code.STARTING, "not subscribed yet: the models are warming up")]
        else:
            statuses = [Status("camera", Code.INACTIVE, "not subscribed: the node is not active")]
        self._diagnostics.publish(statuses)

    def _log_faults(self, statuses: list[Status]) -> None:
        """Log each new fault once. Failures and malformed messages were logged when they happened."""
        for status in statuses:
            is_fault = status.level in (Level.WARN, Level.STALE) and status.code is not Code.MALFORMED
            if is_fault and self._logged.get(status.part) != status.message:
                self._logged[status.part] = status.message
                self.get_logger().warning(f"{status.part}: {status.message}")
            elif status.part == "camera" and status.level is Level.OK:
                self._logged.pop(status.part, None)  # so that the next outage is logged too

    def _inform(self, text: str) -> None:
        self.get_logger().info(text)

    def _warn(self, kind: str, text: str) -> None:
        # rclpy throttles by line of code, so one noisy cause would hide all others.
        now_s = time.monotonic()
        if now_s - self._warned_s.get(kind, -_WARNING_PERIOD_S) >= _WARNING_PERIOD_S:
            self._warned_s[kind] = now_s
            self.get_logger().warning(text)


def _refusing_invalid(change_state: Callable[[Any, Any], Any], request: Any, response: Any) -> Any:
    """Before Kilted, rclpy lets a transition that the state does not have end the process."""
    try:
        return change_state(request, response)
    except RuntimeError:
        response.success = False
        return response
