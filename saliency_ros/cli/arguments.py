"""The command line. It imports nothing heavy, so that help and typing errors come at once."""

import argparse
import os
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn

from saliency_ros import __version__
from saliency_ros.detector_settings import SCORE_FLOOR, SUPPRESSION, THREADS
from saliency_ros.errors import SettingError
from saliency_ros.evaluation.metrics.protocols import PROTOCOLS, TEXT
from saliency_ros.focus.settings import DEFAULT_PRIOR, SHRINK_OVERVIEW
from saliency_ros.models.registry import DEFAULT_MODELS, split_names
from saliency_ros.parallel import JOBS
from saliency_ros.paths import RESULTS_FOLDER, user_path
from saliency_ros.settings import Setting, settings_of
from saliency_ros.sources.options import InputOptions

_STEPS = Setting(2700, "Training steps of each network; the time grows with them.", limits=(1, 1_000_000))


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
    _add_maps(evaluate)
    _add_jobs(evaluate)
    evaluate.add_argument("--scheduler", metavar="ADDRESS", help="work on this Dask scheduler's workers")

    _add_study(command("replay", "do the same in lock step through the live node"))

    _add_detect(command("detect", "run your detector with and without focus, to see whether it pays"))

    convert = command("convert", "write an input as a bag, with images, labels and calibration")
    _add_input(convert)
    convert.add_argument("bag", metavar="BAG", type=path, help="the folder, or .db3 or .mcap file, to create")
    convert.add_argument("--storage", choices=["sqlite3", "mcap"], help="default: sqlite3")
    convert.add_argument("--overwrite", action="store_true", help="replace an earlier bag")
    _add_jobs(convert)

    report = command(
        "report", "make the statistics and the report again from saved rows, or compare two runs"
    )
    report.add_argument("folder", metavar="DIR", type=path, help="a folder of results")
    report.add_argument("other", metavar="DIR", nargs="?", type=path, help="another, to set against it")
    report.add_argument("--out", metavar="FILE", type=path, help="the comparison's page (default: a new one)")
    report.add_argument("--overwrite", action="store_true", help="replace an earlier FILE")
    _add_pair(report)

    render = command("render", "write maps, overlays or a side-by-side video")
    _add_input(render)
    render.add_argument(
        "--out", metavar="PATH", type=path, required=True, help="a folder, or an .mp4, .mkv or .avi"
    )
    render.add_argument("--overlay", action="store_true", help="blend each map into its picture")
    render.add_argument("--overwrite", action="store_true", help="replace earlier files")
    _add_models(render)
    _add_maps(render)
    _add_jobs(render)

    fit = command("fit", "fit the models `road` and `position` to labelled frames")
    _add_input(fit)
    fit.add_argument(
        "--out",
        metavar="FILE",
        type=path,
        required=True,
        help="the weights; the figures go beside it as .csv",
    )
    fit.add_argument("--overwrite", action="store_true", help="replace earlier files")
    _add_setting(fit, "steps", _STEPS)
    _add_jobs(fit)

    download = command("download", "fetch the study's data set from its makers")
    download.add_argument("data_set", choices=["kitti"])
    download.add_argument("folder", metavar="DIR", nargs="?", type=path, help="default: the user's cache")
    download.add_argument("--url", help="a mirror of data_semantics.zip")

    command("models", "list the models and their settings")
    return parser


def input_flags(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return the flags for reading an input, by their settings' names."""
    return {name: getattr(arguments, name) for name in settings_of(InputOptions)}


def input_options(arguments: argparse.Namespace) -> InputOptions:
    """Return what those flags say."""
    return InputOptions(**input_flags(arguments))


def model_arguments(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return --models, --set and --maps as the API takes them."""
    folders = getattr(arguments, "maps", [])
    if len(dict(folders)) < len(folders):
        raise SettingError("two --maps have the same name")
    models = [] if arguments.models == ["none"] else arguments.models
    return {"models": models, "settings": dict(arguments.set), "maps": dict(folders)}


def new_path(ending: str = "") -> Path:
    """Return a time-stamped path. The process's id keeps apart runs that start in the same second."""
    return Path(RESULTS_FOLDER, f"{datetime.now().astimezone():%Y-%m-%d_%H-%M-%S}_{os.getpid()}{ending}")


def _add_input(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    """Add INPUT, optional if there is a `default` to describe, and a flag for each of its settings."""
    meaning = "a data set, a bag, a folder of bags or pictures, a video, or `demo`"
    if default:
        parser.add_argument("input", metavar="INPUT", nargs="?", help=f"{meaning} (default: {default})")
    else:
        parser.add_argument("input", metavar="INPUT", help=meaning)
    group = parser.add_argument_group("reading the input")
    for name, definition in settings_of(InputOptions).items():
        _add_setting(group, name, definition)


def _add_jobs(parser: argparse.ArgumentParser) -> None:
    """Add --jobs."""
    _add_setting(parser, "jobs", JOBS)


def _add_setting(parser: "argparse._ActionsContainer", name: str, definition: Setting) -> None:
    def parse(text: str) -> object:
        try:
            return definition.parse("it", text)
        except SettingError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    choices = f" One of {', '.join(definition.choices)}." if definition.choices else ""
    metavar = {str: "NAME", bool: "true|false"}.get(type(definition.default), "N")
    flag = "--" + name.replace("_", "-")
    parser.add_argument(
        flag, metavar=metavar, type=parse, default=definition.default, help=definition.meaning + choices
    )


def _add_study(parser: argparse.ArgumentParser) -> None:
    _add_input(parser, "the downloaded KITTI, else the demo drive")
    parser.add_argument(
        "--out", metavar="DIR", type=path, help="the same settings resume here (default: a new folder)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace earlier results in DIR")
    _add_models(parser)
    parser.add_argument(
        "--protocol",
        choices=list(PROTOCOLS),
        default=TEXT.name,
        help="follow the paper's text (default), or the rules behind its printed numbers",
    )
    _add_pair(parser)


def _add_detect(parser: argparse.ArgumentParser) -> None:
    _add_input(parser)
    parser.add_argument("--out", metavar="DIR", type=path, help="default: a new folder")
    parser.add_argument("--overwrite", action="store_true", help="replace earlier results in DIR")
    parser.add_argument(
        "--model", metavar="NAME", default=DEFAULT_PRIOR, help="the prior of focus (default: %(default)s)"
    )
    _add_assignments(parser)
    group = parser.add_argument_group("the detector")
    group.add_argument(
        "--detector",
        metavar="D",
        required=True,
        help="an ONNX file in YOLOX's or Ultralytics' layout, module:function or file.py:function; "
        "the function takes an RGB picture and returns boxes, scores and classes",
    )
    group.add_argument("--size", metavar="WxH", help="its input, where it does not say")
    group.add_argument(
        "--class-names",
        metavar="NAMES",
        help="its classes, where it does not say: coco, names with commas between them, or a file of them",
    )
    for name, definition in {
        "score_floor": SCORE_FLOOR,
        "suppression": SUPPRESSION,
        "shrink_overview": SHRINK_OVERVIEW,
        "threads": THREADS,
    }.items():
        _add_setting(group, name, definition)


def _add_models(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--models",
        metavar="A,B",
        type=split_names,
        default=",".join(DEFAULT_MODELS),
        help="or none; default: %(default)s",
    )
    _add_assignments(parser)


def _add_assignments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        metavar="MODEL.SETTING=VALUE",
        action="append",
        default=[],
        type=_assignment,
        help="change a setting that `saliency models` lists; NAME.base=MODEL names a re-tuned model",
    )


def _add_maps(parser: argparse.ArgumentParser) -> None:
    meaning = "add the maps in DIR, named after their frames, as a model"
    parser.add_argument(
        "--maps", metavar="NAME=DIR", action="append", default=[], type=_assignment, help=meaning
    )


def _add_pair(parser: argparse.ArgumentParser) -> None:
    meaning = "the two models to compare frame by frame (default: the best two by CC)"
    parser.add_argument("--pair", metavar="A,B", type=split_names, default=[], help=meaning)


def path(text: str) -> Path:
    """Return an argument as a path."""
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return user_path(text)


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    return name.strip(), value.strip()
