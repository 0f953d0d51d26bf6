"""`saliency download`."""

from argparse import Namespace
from contextlib import ExitStack
from typing import Any

from saliency_ros.cli.progress import progress_bar
from saliency_ros.sources.download import KITTI_TERMS, KITTI_URL, download_kitti, kitti_cache


def run(arguments: Namespace) -> None:
    """Fetch KITTI semantics."""
    folder = arguments.folder or kitti_cache()
    with ExitStack() as stack:
        bar: Any = None

        def show(received: int, expected: int | None) -> None:
            nonlocal bar
            if bar is None:
                bar = stack.enter_context(progress_bar("download", expected, unit="B"))
            bar.update(received - bar.n)

        fetched = download_kitti(folder, arguments.url or KITTI_URL, show)
    print(f"KITTI semantics is {'now' if fetched else 'already'} in {folder.resolve()}")
    print(f"Its makers license it for non-commercial use: {KITTI_TERMS}")
