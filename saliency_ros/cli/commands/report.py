"""`saliency report`."""

from argparse import Namespace

from saliency_ros.api.results import load_results
from saliency_ros.cli.arguments import new_path
from saliency_ros.cli.progress import print_outcome
from saliency_ros.errors import OutputError, SettingError
from saliency_ros.evaluation.store import layout
from saliency_ros.outputs import protect_inputs
from saliency_ros.report.comparison import write_comparison


def run(arguments: Namespace) -> None:
    """Make the tables and the report again, or set two runs against each other."""
    if arguments.other is None:
        if arguments.out:
            raise SettingError(
                "--out is for the comparison of two runs; one run's report stays in its folder"
            )
        if (arguments.folder / layout.DETECT_RECORD).exists():
            from saliency_ros import DetectionResults

            DetectionResults(arguments.folder).write_report()
            print(f"Report: {(arguments.folder / layout.REPORT).resolve()}")
            return
        results = load_results(arguments.folder)
        results.write_report(arguments.pair)
        print_outcome(results)
        return
    first, second = (load_results(folder).run for folder in (arguments.folder, arguments.other))
    page = arguments.out or new_path("_comparison.html")
    read = (name for name in layout.OWN_FILES if name != layout.REPORT)
    runs = [first.folder, second.folder]
    protect_inputs(
        [path for name in read for run in runs for path in (run / name, *(run / name).glob("*"))], [page]
    )
    if page.exists() and not arguments.overwrite:
        raise OutputError(f"{page} exists; choose another --out, or pass --overwrite")
    write_comparison(first, second, page)
    print(f"Report: {page.resolve()}")
