import numpy as np
import pytest
from support.bags import KIT, PERIOD_NS, stamp, write_ros2
from support.inputs import noise

from saliency_ros.camera import Camera
from saliency_ros.frame import Box, Detection
from saliency_ros.messages.calibration import encode_camera
from saliency_ros.messages.detections import encode_detections
from saliency_ros.messages.images import encode_image
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.recognise import open_source


def images(stamps, topic="/front/image_raw"):
    return [
        (topic, stamp(n), encode_image(KIT, KIT.header(stamp_ns), noise(8, 12, n), "rgb8"))
        for n, stamp_ns in enumerate(stamps)
    ]


def answer(frame, stamp_ns, delay_ns=PERIOD_NS * 7 // 10):
    boxes = encode_detections(KIT, KIT.header(stamp_ns), [Detection(str(frame), "car", Box(4, 4, 2, 2))])
    return "/boxes", stamp(frame) + delay_ns, boxes


def read(path, messages, **options):
    source = open_source(str(write_ros2(path, messages)), InputOptions(**options))
    return source, [entry.load() for entry in source.entries()]


def answered(frames):
    return {n: int(frame.labels[0].id) for n, frame in enumerate(frames) if frame.labels}


@pytest.mark.parametrize(
    ("of_image", "of_answer"),
    [
        (lambda _: 0, lambda _: 0),
        (lambda _: stamp(0), lambda _: stamp(0)),
        (lambda _: 0, lambda n: stamp(n) + 5),
        (lambda _: stamp(0), lambda n: stamp(n) + 5),
        (stamp, lambda _: 0),
        (stamp, lambda _: 7),
        (lambda n: stamp(n // 3 * 3), lambda n: stamp(n // 3 * 3)),
    ],
    ids=["zero", "frozen", "camera", "frozen camera", "detector", "frozen detector", "coarse clock"],
)
def test_stamps_that_stand_still_are_paired_in_the_order_of_the_log(tmp_path, of_image, of_answer):
    answers = [answer(n, of_answer(n)) for n in (0, 4, 5, 8)]
    source, frames = read(tmp_path / "b", [*images(map(of_image, range(9))), *answers])
    assert answered(frames) == {0: 0, 4: 4, 5: 5, 8: 8}
    assert [frame.stamp_ns for frame in frames] == list(map(stamp, range(9)))
    assert "stand still" in " ".join(source.info.notes)


def test_labels_that_are_sent_together_with_their_image_stay_with_it(tmp_path):
    messages = [*images([0] * 6), *(answer(n, 0, (-1) ** n * 2_000_000) for n in (0, 1, 3, 5))]
    assert answered(read(tmp_path / "b", messages)[1]) == {0: 0, 1: 1, 3: 3, 5: 5}


def test_late_answers_find_their_own_frame_in_looped_time(tmp_path):
    rng = np.random.default_rng(0)
    for trial in range(5):
        chosen = rng.choice(30, 12, replace=False).tolist()
        answers = [answer(n, stamp(n % 10), int(rng.uniform(-1, 4) * PERIOD_NS)) for n in chosen]
        source, frames = read(tmp_path / str(trial), [*images(stamp(n % 10) for n in range(30)), *answers])
        assert answered(frames) == {n: n for n in chosen}
        assert "stand still" not in " ".join(source.info.notes)


def test_a_wide_tolerance_gives_a_message_to_one_frame_only(tmp_path):
    messages = [*images(map(stamp, range(6))), answer(1, stamp(1) + 9), answer(4, stamp(4) - 9)]
    assert answered(read(tmp_path / "b", messages, stamp_tolerance_ms=250)[1]) == {1: 1, 4: 4}


@pytest.mark.parametrize(("topic", "cy"), [("/front/image_raw", 3), ("/front/image_rect", 5)])
def test_the_calibration_fits_the_size_and_the_topic_of_the_images(tmp_path, topic, cy):
    calibration = encode_camera(KIT, KIT.header(0), Camera(20, 20, 12, 6), (16, 24))
    calibration.d[0], calibration.p[6] = -0.2, 10
    messages = [*images([stamp(0)], topic), ("/front/camera_info", stamp(0), calibration)]
    assert read(tmp_path / "b", messages)[1][0].camera == Camera(10, 10, 6, cy)


def test_a_calibration_that_is_logged_after_its_image_still_serves_it(tmp_path):
    calibrations = [
        (
            "/front/camera_info",
            stamp(n) + 1000,
            encode_camera(KIT, KIT.header(stamp(n)), Camera(9, 9, 6, n), (8, 12)),
        )
        for n in range(3)
    ]
    frames = read(tmp_path / "b", [*images(map(stamp, range(3))), *calibrations])[1]
    assert [frame.camera.cy for frame in frames] == [0, 1, 2]


def test_a_second_message_for_a_frame_is_mentioned(tmp_path):
    answers = [answer(0, stamp(0)), answer(1, stamp(1)), answer(1, stamp(1), 9)]
    source, _ = read(tmp_path / "b", [*images(map(stamp, range(3))), *answers])
    assert "1 messages on /boxes repeat a stamp" in " ".join(source.info.notes)
