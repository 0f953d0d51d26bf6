import json

import cv2
import numpy as np
from pycocotools import mask as coco_mask

from saliency_ros.attention.objects import locate_objects
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.recognise import open_source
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


def write_video(path, count):
    codec = cv2.VideoWriter.fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v"))
    video = cv2.VideoWriter(str(path), codec, 20, (414, 124))
    for index in range(count):
        video.write(small_frame(index)[0][:124, :, ::-1].copy())
    video.release()
    return path


def write_coco(root):
    """Two frames. The first has a box, three masks of which two overlap, and a crowd."""
    square = np.zeros((125, 414), np.uint8, order="F")
    square[40:80, 120:160] = 1
    packed = coco_mask.encode(square)
    shapes = [
        {"bbox": [10, 10, 20, 10]},
        {"segmentation": [[100, 50, 140, 50, 140, 90, 100, 90]]},
        {"segmentation": packed | {"counts": packed["counts"].decode()}},
        {"segmentation": {"size": [125, 414], "counts": [125 * 300, 250, 125 * 112]}},
        {"bbox": [350, 10, 30, 30], "iscrowd": 1},
    ]
    content = {
        "images": [
            {"id": index, "file_name": f"{index}.png", "width": 414, "height": 125} for index in (0, 1)
        ],
        "categories": [{"id": 3, "name": "car"}, {"id": 1, "name": "=<b>person"}],
        "annotations": [
            {"id": number, "image_id": 0, "category_id": 3 if number % 2 else 1, **shape}
            for number, shape in enumerate(shapes, start=1)
        ],
    }
    for index in (0, 1):
        write_picture(root / "val" / f"{index}.png", small_frame(index)[0])
    (root / "annotations").mkdir()
    (root / "annotations" / "instances_val.json").write_text(json.dumps(content))
    return root


def write_files(root, files):
    """Write text, bytes or pictures by their relative names."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, np.ndarray):
            write_picture(path, content)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def read_input(path, **options):
    return open_source(str(path), InputOptions(**options))


def objects_in(source):
    """Return each frame's objects as (class, pixels)."""
    located = [locate_objects(*entry.load_labels()) for entry in source.entries()]
    return [
        [
            (d.class_name, pixels)
            for d, pixels in zip(own.detections, own.pixel_counts().tolist(), strict=True)
        ]
        for own in located
    ]
