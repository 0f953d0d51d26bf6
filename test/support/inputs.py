import cv2
import numpy as np

from saliency_ros.sources.street import draw_frame


def small_frame(index):
    rgb, labels = draw_frame(index)
    return np.ascontiguousarray(rgb[::3, ::3]), np.ascontiguousarray(labels[::3, ::3])


def write_picture(path, image):
    path.parent.mkdir(parents=True, exist_ok=True)
    assert cv2.imwrite(str(path), image[..., ::-1] if image.ndim == 3 and image.shape[2] == 3 else image)


def write_kitti(root, count):
    for index in range(count):
        rgb, labels = small_frame(3 * index)
        write_picture(root / "training" / "image_2" / f"{index:06d}_10.png", rgb)
        write_picture(root / "training" / "instance" / f"{index:06d}_10.png", labels)
    return root


def read_rgb(path):
    return cv2.cvtColor(cv2.imread(str(path)), cv2.COLOR_BGR2RGB)


def noise(height, width, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), dtype=np.uint8)


def smooth_map(rng, height, width):
    coarse = rng.random((4, 6), dtype=np.float32)
    return np.clip(cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC), 0, 1) + np.float32(0)
