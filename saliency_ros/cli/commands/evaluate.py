"""`saliency evaluate`."""

from argparse import Namespace
from contextlib import ExitStack

from saliency_ros.cli.study import complete, plan_study, results_for
from saliency_ros.evaluation.run import cluster
from saliency_ros.evaluation.run.study import LocalWorkers, Workers


def run(arguments: Namespace) -> None:
    """Evaluate in this process, or on a cluster."""
    study, source = plan_study(arguments)
    here = LocalWorkers(study, source, study.local_scorer(), arguments.jobs)
    with results_for(study, source, arguments) as writer, ExitStack() as stack:
        if not writer.record.complete:
            workers: Workers = here
            if arguments.scheduler:
                workers = stack.enter_context(cluster.connect(arguments.scheduler, study, source))
            complete(writer, here, arguments, labels=workers, pictures=workers)
