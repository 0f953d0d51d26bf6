import cv2
import numpy as np

from support.inputs import read_rgb


def reference_correlations(model, name, real_data, kitti):
    """The maps were made by the authors' programs, and stored with 8 bits."""
    paths = sorted((real_data / "reference" / "maps" / name).glob("*.png"))
    assert len(paths) == 10
    maps = ((model(read_rgb(kitti / "training" / "image_2" / path.name)), path) for path in paths)
    return np.array(
        [np.corrcoef(ours.ravel(), cv2.imread(str(path), 0).ravel())[0, 1] for ours, path in maps]
    )


def peak_of(saliency):
    return np.unravel_index(saliency.argmax(), saliency.shape)
