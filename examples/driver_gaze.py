"""Scores saliency models against drivers' fixations (Deng, Yang, Li and Yan 2016), with pysaliency."""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.io import loadmat

from saliency_ros import SaliencyError, model_names
from saliency_ros.pysaliency_bridge import import_pysaliency, to_pysaliency


def read_gaze(folder):
    """Return pysaliency's stimuli and fixations. `fixationPts` is an image with 1 at each fixated pixel."""
    pictures, points = [], []
    for index, path in enumerate(sorted(folder.glob("images/*.jpg"))):
        picture = np.asarray(Image.open(path))
        with (folder / "fixations" / f"{path.stem}.mat").open("rb") as file:
            fixated = loadmat(file)["fixationPts"]
        if fixated.shape != picture.shape[:2]:
            raise SaliencyError(f"{path} and its fixations differ in size")
        pictures.append(picture)
        points += [(x, y, index) for y, x in np.argwhere(fixated)]
    if len(pictures) < 2:  # the shuffled AUC takes its negatives from the other pictures
        raise SaliencyError(f"{folder} needs at least two images/NAME.jpg, each with fixations/NAME.mat")
    pysaliency = import_pysaliency()
    return pysaliency.Stimuli(pictures), pysaliency.Fixations.create_without_history(*np.transpose(points))


def print_scores(folder, names, sigma_px):
    stimuli, fixations = read_gaze(folder)
    density = import_pysaliency().FixationMap(stimuli, fixations, kernel_size=sigma_px)
    print(f"{len(stimuli)} pictures, {len(fixations.x)} fixations\n")
    print(f"{'model':<16}{'AUC':>8}{'sAUC':>8}{'NSS':>8}{'CC':>8}")
    for name in names:
        model = to_pysaliency(name)
        scores = [
            model.AUC(stimuli, fixations, nonfixations="uniform", average="image"),
            model.AUC(stimuli, fixations, nonfixations="shuffled", average="image"),
            model.NSS(stimuli, fixations, average="image"),
            model.CC(stimuli, density),
        ]
        print(f"{name:<16}" + "".join(f"{score:8.3f}" for score in scores), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds images/NAME.jpg and fixations/NAME.mat")
    parser.add_argument("--models", default=",".join(model_names()), help="a,b (default: all)")
    parser.add_argument(
        "--sigma-px", type=float, default=30, help="blur of the fixations for CC (default: 30)"
    )
    arguments = parser.parse_args()
    try:
        print_scores(arguments.folder, arguments.models.split(","), arguments.sigma_px)
    except (SaliencyError, OSError) as error:
        parser.exit(1, f"{parser.prog}: error: {error}\n")


if __name__ == "__main__":
    main()
