import numpy as np
from support.inputs import noise

from saliency_ros import create_model
from saliency_ros.camera import Camera
from saliency_ros.live import calibration
from saliency_ros.messages.calibration import decode_camera, encode_camera


def test_it_is_decoded_once_for_each_size_and_each_change(bench, monkeypatch):
    shapes = []

    def counting(message, shape, **options):
        shapes.append(shape)
        return decode_camera(message, shape, **options)

    monkeypatch.setattr(calibration, "decode_camera", counting)
    live, model = bench("position"), create_model("position")
    for stamp_ns, (cy, scale) in enumerate([(20, 1), (20, 1), (20, 2), (20, 1), (20, 2), (40, 2)]):
        info = encode_camera(live.kit, live.kit.header(stamp_ns), Camera(70, 70, 48, cy), (64, 96))
        live.pipeline.on_camera_info(info, image_topic="/image")
        rgb = noise(64 * scale, 96 * scale)
        expected = model(rgb, camera=decode_camera(info, rgb.shape[:2]))
        assert np.array_equal(live.show(rgb, stamp_ns), expected)
        assert not np.array_equal(expected, model(rgb))
    assert shapes == [(64, 96), (128, 192), (128, 192)]
