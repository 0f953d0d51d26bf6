"""Replaying an input through a node that no other machine hears."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from saliency_ros.models.selection import ModelChoice
from saliency_ros.ros.transport import confine_to_this_machine

if TYPE_CHECKING:
    from saliency_ros.ros.node_scorer import NodeScorer


def node_scorer(models: Sequence[ModelChoice]) -> AbstractContextManager["NodeScorer"]:
    """Start a node on this machine only, and stop it afterwards."""
    confine_to_this_machine()
    from saliency_ros.ros.node_scorer import start_scorer  # importing rclpy settles the middleware

    return start_scorer(models)
