"""`saliency convert`."""

from argparse import Namespace

from saliency_ros.cli.progress import progress_bar
from saliency_ros.sources.bag_writer import check_bag_target, write_bag
from saliency_ros.sources.recognise import open_source


def run(arguments: Namespace) -> None:
    """Write the input as a bag."""
    source = open_source(arguments.input)
    check_bag_target(arguments.bag, source, overwrite=arguments.overwrite)
    print(f"Input: {source.info}", flush=True)
    with progress_bar("convert", source.info.frame_count) as bar:
        written = write_bag(source, arguments.bag, jobs=arguments.jobs, on_frame=bar.update)
    print(f"Bag: {arguments.bag.resolve()} ({written} of {source.info.frame_count} frames)")
