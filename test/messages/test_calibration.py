from dataclasses import astuple

import numpy as np
import pytest

from saliency_ros.camera import Camera
from saliency_ros.messages.calibration import decode_camera, encode_camera
from saliency_ros.messages.typestore import bag_kit

KIT = bag_kit()
SHAPE = (375, 1242)
RECTIFIED = Camera(721.5, 721.5, 609.6, 172.9)
RAW = Camera(750, 750, 615, 180)
KITTI_SENSOR = Camera(959.8, 956.9, 696.0, 224.2)  # for 1392x512, before the crop


def calibration(k=None, distortion=-0.3):
    message = encode_camera(KIT, KIT.header(0), RECTIFIED, SHAPE)
    if k:
        message.k, message.d[0] = encode_camera(KIT, KIT.header(0), k, SHAPE).k, distortion
    return message


def numbers(camera):
    return pytest.approx(astuple(camera)[:4])


@pytest.mark.parametrize(
    ("k", "distortion", "topic", "expected"),
    [
        (RAW, -0.3, "/front/image_raw", RAW),
        (RAW, -0.3, "/direct/image_color", RAW),
        (RAW, -0.3, "/front/image_rect_color/compressed", RECTIFIED),
        (RAW, -0.3, "/zed/rgb/color/rect/image", RECTIFIED),
        (RAW, -0.3, "/infra1/image_rect_raw", RECTIFIED),
        (RAW, -0.3, "/rect_cam/image_raw", RAW),
        (RAW, -0.3, "/front/non_rectified", RAW),
        (RAW, 0, "/front/image_raw", RECTIFIED),
        (KITTI_SENSOR, -0.37, "/kitti/camera_color_left/image_raw", RECTIFIED),
    ],
)
def test_raw_frames_have_k_and_rectified_ones_p(k, distortion, topic, expected):
    camera = decode_camera(calibration(k, distortion), SHAPE, image_topic=topic)
    assert camera == expected
    assert decode_camera(encode_camera(KIT, KIT.header(0), camera, SHAPE), SHAPE) == expected


def test_the_calibration_is_scaled_to_the_picture():
    for height, width in np.random.default_rng(0).integers(16, 4000, (20, 2)).tolist():
        camera = decode_camera(calibration(), (height, width))
        assert (camera.cy / height, camera.fx / width) == pytest.approx((172.9 / 375, 721.5 / 1242))
        again = decode_camera(encode_camera(KIT, KIT.header(0), camera, (height, width)), (height, width))
        assert again == camera


def test_binning_and_a_region_of_interest():
    message = calibration()
    message.binning_x = message.binning_y = 2
    message.roi.x_offset, message.roi.y_offset, message.roi.width, message.roi.height = 42, 100, 1200, 200
    binned = Camera(360.75, 360.75, 283.8, 36.45)
    assert astuple(decode_camera(message, (100, 600)))[:4] == numbers(binned)
    message.height = message.width = message.roi.width = message.roi.height = 0
    assert astuple(decode_camera(message, (100, 600)))[:4] == numbers(binned)


def test_an_unset_p_leaves_k_and_an_unset_k_no_calibration():
    message = calibration(RAW)
    message.p = np.zeros(12)
    assert decode_camera(message, SHAPE, image_topic="image_rect") == RAW
    message.k = np.zeros(9)
    assert decode_camera(message, SHAPE) is None
