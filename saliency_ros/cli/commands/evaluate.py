"""`saliency evaluate`."""

from argparse import Namespace

from saliency_ros.cli.study import measure, plan_study, results_for
from saliency_ros.evaluation.scorer import LocalScorer


def run(arguments: Namespace) -> None:
    """Evaluate in this process."""
    study = plan_study(arguments)
    scorer = LocalScorer({choice.name: choice.create() for choice in study.models})
    with results_for(study, arguments) as writer:
        if not writer.record.complete:
            measure(study, scorer, writer, arguments.jobs)
