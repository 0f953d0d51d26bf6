"""Adaptive whitening saliency."""

from saliency_ros.models.aws.model import Aws

__all__ = ["Aws"]
