"""`saliency detect`."""

from argparse import Namespace

from saliency_ros.api.detecting import detect
from saliency_ros.cli.arguments import input_flags, new_path
from saliency_ros.cli.progress import TERMINAL
from saliency_ros.evaluation.store import layout


def run(arguments: Namespace) -> None:
    """Say whether `focus` pays for a detector on an input."""
    out = arguments.out or new_path()
    results = detect(
        arguments.input,
        arguments.detector,
        out,
        size=arguments.size,
        class_names=arguments.class_names,
        model=arguments.model,
        settings=dict(arguments.set),
        shrink_overview=arguments.shrink_overview,
        score_floor=arguments.score_floor,
        suppression=arguments.suppression,
        threads=arguments.threads,
        overwrite=arguments.overwrite,
        progress=TERMINAL,
        **input_flags(arguments),
    )
    print(results.verdict, *results.details, f"Report: {(out / layout.REPORT).resolve()}", sep="\n")
