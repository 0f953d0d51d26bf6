import cv2
import numpy as np

from support.inputs import read_rgb


def read_frame(kitti, frame):
    return read_rgb(kitti / "training" / "image_2" / f"{frame}.png")


def correlation(first, second):
    return np.corrcoef(first.ravel(), second.ravel())[0, 1]


def reference_correlations(model, name, real_data, kitti):
    """The maps were stored with 8 bits. All but the reconstructions were made by the authors' programs."""
    paths = sorted((real_data / "reference" / "maps" / name).glob("*.png"))
    assert len(paths) == 10
    return np.array(
        [correlation(model(read_frame(kitti, path.stem)), cv2.imread(str(path), 0)) for path in paths]
    )


def peak_of(saliency):
    return np.unravel_index(saliency.argmax(), saliency.shape)
