"""`saliency convert`."""

from argparse import Namespace

from saliency_ros.cli.arguments import input_options
from saliency_ros.cli.progress import announce, progress_bar
from saliency_ros.sources.bags.writer import check_bag_target, write_bag
from saliency_ros.sources.recognise import open_source


def run(arguments: Namespace) -> None:
    """Write the input as a bag."""
    source = open_source(arguments.input, input_options(arguments))
    check_bag_target(arguments.bag, source, overwrite=arguments.overwrite)
    announce(source)
    with progress_bar("convert", source.info.frame_count) as bar:
        written = write_bag(
            source, arguments.bag, storage=arguments.storage, jobs=arguments.jobs, on_frame=bar.update
        )
    print(f"Bag: {arguments.bag.resolve()} ({written} of {source.info.frame_count} frames)")
