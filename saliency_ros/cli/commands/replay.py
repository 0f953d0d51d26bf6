"""`saliency replay`."""

from argparse import Namespace

from saliency_ros.api.replaying import replay
from saliency_ros.cli.arguments import input_flags, model_arguments, new_path
from saliency_ros.cli.progress import TERMINAL, print_outcome
from saliency_ros.evaluation.run.planning import plan_study


def run(arguments: Namespace) -> None:
    """Evaluate through a node in a process of its own."""
    study, source = plan_study(
        "replay",
        arguments.input,
        options=input_flags(arguments),
        protocol=arguments.protocol,
        pair=arguments.pair,
        **model_arguments(arguments),
    )
    folder = arguments.out or new_path()
    print_outcome(replay(study, source, folder, overwrite=arguments.overwrite, progress=TERMINAL))
