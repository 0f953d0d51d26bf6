"""`saliency fit`."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from saliency_ros.cli.arguments import input_options
from saliency_ros.cli.progress import announce, progress_bar
from saliency_ros.errors import OutputError, SettingError
from saliency_ros.evaluation.statistics.object_tables import MAIN_BUDGETS
from saliency_ros.evaluation.store.csv_text import encode_rows
from saliency_ros.fitting.examples import read_examples
from saliency_ros.fitting.folds import Fold
from saliency_ros.fitting.validation import MODELS, Figure, check_enough, fit_and_validate, split_examples
from saliency_ros.outputs import check_writable, protect_inputs, write_whole
from saliency_ros.sources.recognise import open_source
from saliency_ros.sources.targets import target_filter, with_targets


def run(arguments: Namespace) -> None:
    """Fit both models, and save their weights and cross-validated figures."""
    out: Path = arguments.out
    if not out.name or out.suffix.lower() == ".csv":
        raise SettingError(f"--out must name the weights, such as road.json, not {str(out)!r}")
    table = out.with_suffix(".csv")
    _check_targets([out, table], overwrite=arguments.overwrite)
    source = open_source(arguments.input, input_options(arguments))
    protect_inputs(source.files, [out, table])
    announce(source)
    if not arguments.classes and any(map(target_filter("road_users"), source.classes or ())):
        print("Fitting to its road users; --classes names other targets.", flush=True)
        source = with_targets(source, "road_users")
    with progress_bar("read", None) as bar:
        examples = read_examples(source, jobs=arguments.jobs, on_frame=bar.update)
    check_enough(examples)
    out.parent.mkdir(parents=True, exist_ok=True)
    print("Looking for frames that show the same place.", flush=True)
    folds = split_examples(examples, jobs=arguments.jobs)
    with progress_bar("fit", arguments.steps * (len(folds) + 1), unit="step") as bar:
        weights, figures = fit_and_validate(
            examples, folds, steps=arguments.steps, jobs=arguments.jobs, on_step=bar.update
        )
    write_whole(out, weights)
    write_whole(table, encode_rows([Figure._fields, *figures]))
    print(f"Fitted to {len(examples)} frames.")
    _print_folds(folds)
    print("Objects found within a share of the pixels:")
    _print_figures(figures)
    print(f"Weights: {out.resolve()}", f"Figures: {table.resolve()}", sep="\n")
    print("Use them with the settings", " and ".join(f"{model}.weights" for model in MODELS))


def _check_targets(paths: Sequence[Path], *, overwrite: bool) -> None:
    check_writable(paths[0].parent)
    for path in paths:
        if path.exists() and not path.is_file():
            raise OutputError(f"{path} is not a file; choose another --out")
        if path.exists() and not overwrite:
            raise OutputError(f"{path} exists; add --overwrite to replace it")


def _print_folds(folds: Sequence[Fold]) -> None:
    sizes = ", ".join(f"{len(fold.test)} ({len(fold.training)})" for fold in folds)
    print(f"Cross-validated in {len(folds)} folds, with this many frames measured (and fitted on): {sizes}.")
    if any(fold.in_sample for fold in folds):
        logging.getLogger(__name__).warning(
            "the figures are in sample, and too good for other places: nearly all frames show one place "
            "or moment, so near-copies could not be kept apart; add frames from elsewhere"
        )


def _print_figures(figures: Sequence[Figure]) -> None:
    print(f"{'model':<10}{'group':<12}{'objects':>8}", *(f"{budget:7.0%}" for budget in MAIN_BUDGETS))
    for (model, group, count), row in groupby(figures, lambda one: (one.model, one.group, one.objects)):
        print(f"{model:<10}{group:<12}{count:>8}", *(f"{figure.found:7.1%}" for figure in row))
