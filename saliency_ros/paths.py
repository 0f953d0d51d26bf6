"""Paths as users type them."""

import os
from pathlib import Path

RESULTS_FOLDER = "saliency_results"  # where commands write by default; never part of an input


def user_path(text: str | os.PathLike[str]) -> Path:
    """Expand `~`. Unlike Path.expanduser, this leaves a typing error such as `~data/kitti` as it is."""
    return Path(os.path.expanduser(text))  # noqa: PTH111
