"""`saliency evaluate`."""

from argparse import Namespace

from saliency_ros.api.evaluating import evaluate
from saliency_ros.cli.arguments import input_flags, model_arguments, new_path
from saliency_ros.cli.progress import TERMINAL, print_outcome


def run(arguments: Namespace) -> None:
    """Evaluate in this process, or on a cluster."""
    results = evaluate(
        arguments.input,
        out=arguments.out or new_path(),
        protocol=arguments.protocol,
        pair=arguments.pair,
        overwrite=arguments.overwrite,
        jobs=arguments.jobs,
        scheduler=arguments.scheduler,
        progress=TERMINAL,
        **model_arguments(arguments),
        **input_flags(arguments),
    )
    print_outcome(results)
