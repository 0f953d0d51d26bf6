"""Subscriptions whose QoS follows that of the publishers."""

from collections.abc import Callable
from typing import Any

# rclpy.node is the one module that has SubscriptionEventCallbacks from Humble on.
from rclpy.node import Node, SubscriptionEventCallbacks
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription

from saliency_ros.live.losses import LossCounter
from saliency_ros.messages.kit import Message, stamp_of
from saliency_ros.ros.kit import KIT
from saliency_ros.ros.transport import LARGE_FRAME_ADVICE

_HAS_MESSAGE_INFO = hasattr(Subscription, "CallbackType")  # Humble gives a callback only the message


class Input:
    """A subscription that is reliable unless a publisher is not.

    A reliable one hears nothing from a best-effort publisher, and a best-effort one loses large frames that a
    reliable publisher would have sent again.

    With `latched` it is for the transient-local publishers alone, and also gets what they sent before.
    `periodic` says that a gap in the stamps is a loss, which counts where messages come without numbers.
    """

    def __init__(
        self,
        node: Node,
        topic: str,
        kind: str,
        callback: Callable[[Message], None],
        *,
        depth: int,
        reliability: str = "auto",
        on_lost: Callable[[int], None] | None = None,
        latched: bool = False,
        periodic: bool = False,
    ) -> None:
        self._node, self._given_topic, self._kind, self._callback = node, topic, kind, callback
        self._depth, self._reliability = depth, reliability
        self._is_latched, self._is_periodic = latched, periodic
        self._losses = LossCounter(on_lost) if on_lost else None
        self.topic: str = node.resolve_topic_name(topic)
        self._publishers: list[Any] = []
        self._subscription: Any = None
        self._is_reliable = reliability != "best_effort"
        self.follow_publishers()

    def follow_publishers(self) -> None:
        """Look at who publishes, and subscribe anew if that calls for another reliability."""
        self._publishers = [
            info
            for info in self._node.get_publishers_info_by_topic(self.topic)
            if not self._is_latched or info.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL
        ]
        if self._is_latched and not self._publishers:
            self.close()  # a volatile publisher would warn of a subscription that it cannot serve
            return
        if self._reliability == "auto" and self._publishers and self._is_reliable == self._has_best_effort():
            self._is_reliable = not self._is_reliable
            self.close()
        if self._subscription is None:
            self._subscribe()

    def close(self) -> None:
        """Stop listening."""
        if self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
            self._subscription = None

    def mismatch(self) -> str | None:
        """Say why a publisher that is there cannot be heard, if so."""
        for publisher in self._publishers:
            if publisher.topic_type != self._kind:
                return f"{self.topic} carries {publisher.topic_type}, not {self._kind}"
        if self._is_reliable and self._has_best_effort():
            return f"{self.topic} is published best-effort, but reliability is reliable; set it to auto"
        return None

    def explain_silence(self, advice: str = "") -> str:
        """Give the likeliest reason why nothing arrives. `advice` is for a publisher that could be heard."""
        if not self._publishers:
            return f"nothing publishes {self.topic}"
        quiet = f"{self.topic} has a publisher, but nothing arrives"
        advice = advice or ("" if self._is_reliable else LARGE_FRAME_ADVICE)
        return self.mismatch() or (f"{quiet}. {advice}" if advice else quiet)

    def explain_loss(self) -> str:
        """Give the likeliest reason why some messages do not arrive."""
        overload = "they come faster than the transport or a busy processor passes them on"
        return overload if self._is_reliable else LARGE_FRAME_ADVICE

    def _has_best_effort(self) -> bool:
        return any(info.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT for info in self._publishers)

    def _subscribe(self) -> None:
        policy = ReliabilityPolicy.RELIABLE if self._is_reliable else ReliabilityPolicy.BEST_EFFORT
        durability = DurabilityPolicy.TRANSIENT_LOCAL if self._is_latched else DurabilityPolicy.VOLATILE
        losses = self._losses
        # The default callback would warn of a mismatch that `follow_publishers` is about to mend.
        events = SubscriptionEventCallbacks(
            message_lost=(lambda event: losses.note_report(event.total_count_change)) if losses else None,
            use_default_callbacks=False,
        )
        self._subscription = self._node.create_subscription(
            KIT.types[self._kind],
            self._given_topic,
            self._receive if _HAS_MESSAGE_INFO else lambda message: self._receive(message, {}),
            QoSProfile(depth=self._depth, reliability=policy, durability=durability),
            event_callbacks=events,
        )

    def _receive(self, message: Message, info: dict[str, Any]) -> None:
        if self._losses:
            number, publisher = info.get("publication_sequence_number"), info.get("publisher_gid")
            if number and publisher:
                self._losses.note_number(bytes(publisher["data"]), number)
            elif number and self._subscription and self._subscription.get_publisher_count() == 1:
                self._losses.note_number(None, number)  # Jazzy does not say whose number it is
            else:
                self._losses.forget_numbers()
                if self._is_periodic:
                    self._losses.note_stamp(stamp_of(message))
        self._callback(message)
