"""The command line. It imports nothing heavy, so that help and typing errors come at once."""

import argparse
from pathlib import Path
from typing import NoReturn

from saliency_ros import __version__
from saliency_ros.errors import SettingError
from saliency_ros.evaluation.protocols import PROTOCOLS, TEXT
from saliency_ros.models.registry import DEFAULT_MODELS
from saliency_ros.parallel import core_count
from saliency_ros.settings import Setting

_JOBS = Setting(core_count(), "threads to work on (default: all cores)", limits=(1, 1024))
_INPUT = "a KITTI semantics folder, a bag from `convert`, or `demo`"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SettingError(f"{message}; see `{self.prog} --help`")


def build_parser() -> argparse.ArgumentParser:
    """Return the parser. `command` names the module of `cli.commands` that does the work."""
    parser = _Parser(prog="saliency", description="Saliency maps and object scores for a vehicle's camera.")
    parser.add_argument("--version", action="version", version=f"saliency_ros {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, title="commands")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary.capitalize() + ".")

    evaluate = command("evaluate", "compute metrics, statistics and a report")
    _add_study(evaluate)
    _add_jobs(evaluate)

    _add_study(command("replay", "do the same in lock step through the live node"))

    convert = command("convert", "write an input as a bag, with images, labels and calibration")
    convert.add_argument("input", metavar="INPUT", help=_INPUT)
    convert.add_argument("bag", metavar="BAG", type=_path, help="the folder to create")
    convert.add_argument("--overwrite", action="store_true", help="replace an earlier bag")
    _add_jobs(convert)

    report = command("report", "make the statistics and the report again, from saved rows")
    report.add_argument("folder", metavar="DIR", type=_path, help="a folder of results")

    download = command("download", "fetch the study's data set from its makers")
    download.add_argument("data_set", choices=["kitti"])
    download.add_argument("folder", metavar="DIR", nargs="?", type=_path, help="default: the user's cache")
    download.add_argument("--url", help="a mirror of data_semantics.zip")

    command("models", "list the models and their settings")
    return parser


def _add_study(parser: argparse.ArgumentParser) -> None:
    default_input = "default: the downloaded KITTI, else the demo drive"
    parser.add_argument("input", metavar="INPUT", nargs="?", help=f"{_INPUT} ({default_input})")
    parser.add_argument(
        "--out", metavar="DIR", type=_path, help="the same settings resume here (default: a new folder)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace earlier results in DIR")
    parser.add_argument(
        "--models", metavar="A,B", default=",".join(DEFAULT_MODELS), help="default: %(default)s"
    )
    parser.add_argument(
        "--set",
        metavar="MODEL.SETTING=VALUE",
        action="append",
        default=[],
        type=_assignment,
        help="change a setting that `saliency models` lists; NAME.base=MODEL names a re-tuned model",
    )
    parser.add_argument(
        "--protocol",
        choices=list(PROTOCOLS),
        default=TEXT.name,
        help="follow the paper's text (default), or the rules behind its printed numbers",
    )


def _add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", metavar="N", type=_jobs, default=_JOBS.default, help=_JOBS.meaning)


def _jobs(text: str) -> int:
    try:
        return int(_JOBS.parse("N", text))
    except SettingError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _path(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text).expanduser()


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    return name.strip(), value.strip()
