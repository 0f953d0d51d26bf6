import array
import io
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image
from support.images import camera_samples, image_message
from support.inputs import noise

from saliency_ros.bit_depth import BitDepth, RecentDepth
from saliency_ros.errors import FrameError
from saliency_ros.messages.images import CAMERA_ENCODINGS, decode_labels, decode_rgb, decode_samples

COLOUR = (200, 100, 20)
PLANAR = ["nv12", "nv21", "nv24"]
PACKED = [encoding for encoding in CAMERA_ENCODINGS if encoding not in PLANAR]


def compressed(samples, description, suffix=".png"):
    return SimpleNamespace(format=description, data=cv2.imencode(suffix, samples)[1].tobytes())


@pytest.mark.parametrize("encoding", PACKED)
def test_every_encoding_keeps_its_colour(encoding):
    decoded = decode_rgb(
        image_message(camera_samples(np.full((8, 8, 3), COLOUR, np.uint8), encoding), encoding)
    )
    expected = (COLOUR[1],) * 3 if encoding.startswith(("mono", "8UC1")) else COLOUR
    assert (decoded.shape, decoded.dtype) == ((8, 8, 3), np.uint8)
    np.testing.assert_allclose(decoded[4, 4], expected, atol=2 if "y" in encoding[:2] else 0)


@pytest.mark.parametrize("encoding", PACKED)
def test_padding_and_byte_order_change_nothing(encoding):
    samples = camera_samples(noise(6, 10), encoding)
    samples ^= samples.dtype.type(1)  # so that the two bytes of a sample differ
    expected = decode_rgb(image_message(samples, encoding))
    for padding, big_endian in [(1, False), (0, True), (7, True)]:
        assert np.array_equal(decode_rgb(image_message(samples, encoding, padding, big_endian)), expected)


@pytest.mark.parametrize("encoding", PLANAR)
@pytest.mark.parametrize("step", [8, 10, None])
def test_planar_yuv(encoding, step):
    y, u, v = 120, 78, 178  # COLOUR in BT.601
    stride, pair = step or 8, [v, u] if encoding == "nv21" else [u, v]
    data = bytes([y] * stride * 4 + pair * (stride * 4 if encoding == "nv24" else stride))
    message = SimpleNamespace(height=4, width=8, encoding=encoding, step=step or len(data) // 4, data=data)
    np.testing.assert_allclose(decode_rgb(message), np.full((4, 8, 3), COLOUR), atol=3)


def test_big_endian_value():
    message = SimpleNamespace(height=1, width=1, encoding="mono16", is_bigendian=1, step=2, data=b"\x01\x02")
    assert decode_samples(message).tolist() == decode_labels(message).tolist() == [[258]]


@pytest.mark.parametrize("bits", [10, 12, 14, 16])
def test_sensors_that_fill_fewer_bits_use_the_whole_range(bits):
    grey = np.arange(256).reshape(16, 16)
    message = image_message(np.rint(grey * (2**bits - 1) / 255).astype(np.uint16), "mono16")
    assert np.array_equal(decode_rgb(message)[..., 0], grey)
    assert np.array_equal(decode_rgb(message, BitDepth(bits))[..., 0], grey)
    assert decode_rgb(message, BitDepth(16)).max() == round(255 * (2**bits - 1) / 65535)


@pytest.mark.parametrize(
    ("description", "stored"),
    [
        *(
            (text, COLOUR[::-1])
            for text in ("", "png", "jpeg", "rgb8; jpeg compressed bgr8", "bgr8; png compressed bgr8")
        ),
        *((text, COLOUR[::-1]) for text in ("bgr8; jpeg", "rgb8; jpeg", "bgr8; png compressed ")),
        ("bgr8; png compressed rgb8", COLOUR),
        ("yuv422; jpeg compressed bgr8", COLOUR[::-1]),
        ("bayer_rggb8; jpeg compressed bgr8", COLOUR[::-1]),
        ("rgb8; jpeg compressed ", COLOUR),
        ("rgb8; png compressed rgb8", COLOUR),
    ],
)
def test_compressed_colour_order(description, stored):
    assert decode_rgb(compressed(np.full((4, 4, 3), stored, np.uint8), description))[1, 1].tolist() == list(
        COLOUR
    )


@pytest.mark.parametrize("encoding", ["rgb8", "bgr8", "rgba8", "bgra8", "rgb16", "bgr16"])
def test_a_tiff_holds_the_samples_of_its_source(encoding):
    samples = camera_samples(np.full((4, 4, 3), COLOUR, np.uint8), encoding)
    if samples.shape[2] == 4:
        samples[..., 3] = 255
    message = compressed(samples, f"{encoding}; tiff compressed ", ".tiff")
    assert decode_rgb(message)[1, 1].tolist() == list(COLOUR)


def test_a_compressed_8uc3_needs_its_colour_order():
    message = compressed(np.full((4, 4, 3), COLOUR, np.uint8), "8UC3; png compressed ")
    assert decode_rgb(message, colour_order="rgb")[1, 1].tolist() == list(COLOUR)
    assert decode_rgb(message, colour_order="bgr")[1, 1].tolist() == list(COLOUR[::-1])
    with pytest.raises(FrameError, match="colour_order"):
        decode_rgb(message)


def test_compressed_mosaic_and_grey():
    mosaic = camera_samples(np.full((8, 8, 3), COLOUR, np.uint8), "bayer_rggb8")
    assert decode_rgb(compressed(mosaic, "bayer_rggb8; png compressed "))[4, 4].tolist() == list(COLOUR)
    grey = compressed(np.full((8, 8), 77, np.uint8), "yuv422_yuy2; jpeg compressed mono8", ".jpg")
    assert (decode_rgb(grey) == 77).all()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"data": bytes(19)}, "needs 20 bytes, but has 19"),
        ({"step": 8}, "step of at least 9"),
        ({"width": 0}, "empty"),
        ({"width": 10**6, "height": 10**6}, "limit"),
        ({"encoding": "rgb9"}, "valid encodings: rgb8"),
        ({"encoding": "8UC3"}, "colour order"),
        ({"encoding": "32FC1"}, "depth"),
        ({"encoding": "yuyv"}, "even width"),
        ({"encoding": "nv12"}, "even sides"),
        ({"encoding": "bayer_rggb8"}, "at least 3x3"),
    ],
)
def test_malformed_images_name_their_cause(change, cause):
    message = image_message(noise(2, 3), "bgr8", padding=1)
    with pytest.raises(FrameError, match=cause):
        decode_rgb(SimpleNamespace(**vars(message) | change))


@pytest.mark.parametrize("suffix", [".png", ".jpg"])
def test_damaged_compressed_images_are_refused(suffix):
    whole = compressed(noise(64, 64), "", suffix).data
    for data in (b"", b"junk" * 9, whole[:20], whole[: len(whole) // 2]):
        with pytest.raises(FrameError):
            decode_rgb(SimpleNamespace(format="jpeg", data=data))
    with pytest.raises(FrameError, match="depth"):
        decode_rgb(SimpleNamespace(format="16UC1; compressedDepth png", data=whole))


def test_arbitrary_fields_give_a_picture_or_a_frame_error():
    rng, decoded = np.random.default_rng(0), 0
    for _ in range(4000):
        height, width, step = rng.integers(0, 7), rng.integers(0, 7), rng.integers(0, 20)
        size = int(step * height * rng.choice([1, 1, 1.5, 3]))
        fields = {"height": height, "width": width, "step": step, "is_bigendian": rng.integers(2)}
        try:
            rgb = decode_rgb(
                SimpleNamespace(**fields, encoding=str(rng.choice(CAMERA_ENCODINGS)), data=rng.bytes(size))
            )
        except FrameError:
            continue
        assert (rgb.shape, rgb.dtype) == ((height, width, 3), np.uint8)
        decoded += 1
    assert decoded > 300


def test_an_8_bit_label_image_is_refused():
    with pytest.raises(FrameError, match="mono16 or 16UC1"):
        decode_labels(image_message(np.zeros((2, 2), np.uint8), "mono8"))


def test_a_dark_frame_of_a_live_camera_keeps_the_depth_of_the_bright_ones():
    depth = RecentDepth()
    frames = [image_message(np.array([[800, top]], np.uint16), "mono16") for top in (4095, 1000)]
    assert [decode_rgb(frame, depth)[0, 0, 0] for frame in frames] == [50, 50]


def test_padding_after_a_jpeg_does_no_harm():
    whole = bytes(compressed(noise(64, 64), "", ".jpg").data)
    padded, plain = (
        decode_rgb(SimpleNamespace(format="jpeg", data=data)) for data in (whole + bytes(999), whole)
    )
    assert np.array_equal(padded, plain)


@pytest.mark.parametrize(
    "buffer",
    [lambda data: array.array("B", data), lambda data: np.frombuffer(data, np.uint8)],
    ids=["rclpy", "rosbags"],
)
def test_a_cut_off_jpeg_is_told_from_a_whole_one_in_any_buffer(buffer):
    whole = compressed(noise(64, 64), "", ".jpg").data
    for data in (whole, whole + bytes(999)):
        assert decode_rgb(SimpleNamespace(format="jpeg", data=buffer(data))).shape == (64, 64, 3)
    with pytest.raises(FrameError, match="cut off"):
        decode_rgb(SimpleNamespace(format="jpeg", data=buffer(whole[: len(whole) // 2])))


def test_damaged_exif_tags_do_no_harm():
    jpeg = io.BytesIO()
    Image.fromarray(noise(8, 8)).save(jpeg, "jpeg", dpi=(72, 72), exif=b"Exif\0\0" + bytes(20))
    assert decode_rgb(SimpleNamespace(format="jpeg", data=jpeg.getvalue())).shape == (8, 8, 3)


def test_a_generic_encoding_takes_the_colour_order_that_is_set():
    rgb = noise(3, 4)
    assert np.array_equal(decode_rgb(image_message(rgb[..., ::-1], "8UC3"), colour_order="bgr"), rgb)
    assert np.array_equal(
        decode_rgb(image_message(camera_samples(rgb, "rgba16"), "16UC4"), colour_order="rgb"), rgb
    )
