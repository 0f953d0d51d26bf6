"""`saliency render`."""

import itertools
import logging
from argparse import Namespace

from saliency_ros.cli.arguments import input_flags, model_arguments
from saliency_ros.cli.progress import announce, progress_bar
from saliency_ros.errors import OutputError, SettingError
from saliency_ros.evaluation.render import CODECS, Renderer
from saliency_ros.evaluation.run.planning import plan_study
from saliency_ros.outputs import protect_inputs
from saliency_ros.sources.formats.video import SUFFIXES


def run(arguments: Namespace) -> None:
    """Write a video, or a folder of pictures for each model."""
    study, source = plan_study(
        "render", arguments.input, options=input_flags(arguments), **model_arguments(arguments)
    )
    out, is_video = arguments.out.resolve(), arguments.out.suffix.lower() in CODECS
    if not is_video and out.suffix.lower() in (*SUFFIXES, ".gif"):
        raise SettingError(f"a video must end in one of {', '.join(CODECS)}")
    targets = [out] if is_video else [out / name for name in study.names]
    protect_inputs(study.inputs(source), targets)
    for target in targets:
        if target.exists() and not arguments.overwrite:
            raise OutputError(f"{target} exists; choose another --out, or pass --overwrite")
    announce(source)
    scorer = study.local_scorer()
    for frame, name in itertools.product(source.first_frames(1), study.names):
        if scorer.was_fitted_on(name, frame.rgb):
            logging.getLogger(__name__).warning("%s was fitted on this input, so its maps flatter it", name)
    with progress_bar("render", source.info.frame_count) as bar:
        renderer = Renderer(
            source, scorer, overlays=arguments.overlay, jobs=arguments.jobs, on_frame=bar.update
        )
        written = renderer.to_video(out) if is_video else renderer.to_folder(out)
    print(f"{'Video' if is_video else 'Pictures'}: {out} ({written} of {source.info.frame_count} frames)")
