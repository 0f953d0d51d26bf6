import io
import struct

import numpy as np
import pytest
from PIL import Image
from support.inputs import noise, read_input, write_video

from saliency_ros.pictures import decode_picture, picture_shape

# What is stored for an upright picture, by EXIF orientation.
STORED = {
    1: np.copy, 2: np.fliplr, 3: lambda rgb: np.rot90(rgb, 2), 4: np.flipud,
    5: lambda rgb: rgb.swapaxes(0, 1), 6: np.rot90, 7: lambda rgb: np.rot90(rgb, 2).swapaxes(0, 1),
    8: lambda rgb: np.rot90(rgb, -1),
}  # fmt: skip
UPRIGHT = np.kron(noise(2, 3), np.ones((16, 16, 1), np.uint8))


def save(path, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    stored = Image.fromarray(np.ascontiguousarray(STORED[orientation](UPRIGHT)))
    stored.save(
        path,
        exif=exif,
        lossless=True,
        **({"quality": 100, "subsampling": 0} if path.suffix == ".jpg" else {}),
    )
    return path


def assert_is_upright(path):
    (entry,) = read_input(path).entries()
    assert entry.load_labels()[1] == UPRIGHT.shape[:2]
    assert np.abs(entry.load().rgb.astype(int) - UPRIGHT).max() < 4


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("suffix", [".png", ".webp", ".tif", ".jpg"])
def test_a_picture_and_its_labels_are_upright(suffix, orientation, tmp_path):
    path = save(tmp_path / f"a{suffix}", orientation)
    assert_is_upright(path)
    encoded = path.read_bytes()  # as the payload of a message, which is not turned
    assert picture_shape(io.BytesIO(encoded)) == decode_picture(encoded).shape[:2]


def test_a_pngs_tags_may_follow_its_pixels(tmp_path):
    path = save(tmp_path / "a.png", 6)
    png = path.read_bytes()
    start, stop = png.index(b"eXIf") - 4, png.index(b"IDAT") - 4
    path.write_bytes(png[:start] + png[stop:-12] + png[start:stop] + png[-12:])
    assert_is_upright(path)


@pytest.mark.parametrize(("clockwise", "cos", "sin"), [(1, 0, 1), (2, -1, 0), (3, 0, -1)])
def test_a_video_is_turned_as_its_matrix_says(clockwise, cos, sin, tmp_path):
    path = write_video(tmp_path / "a.mp4", 2)
    stored, mp4 = next(read_input(path).entries()).load().rgb, path.read_bytes()
    at = mp4.rindex(b"tkhd") + 44
    matrix = struct.pack(">5i", *(value << 16 for value in (cos, sin, 0, -sin, cos)))
    path.write_bytes(mp4[:at] + matrix + mp4[at + len(matrix) :])
    assert np.array_equal(next(read_input(path).entries()).load().rgb, np.rot90(stored, -clockwise))
