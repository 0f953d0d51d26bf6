"""AIM, attention based on information maximisation."""

from saliency_ros.models.aim.model import Aim

__all__ = ["Aim"]
