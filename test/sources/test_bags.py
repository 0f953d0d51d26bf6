import shutil
import sqlite3
from collections import Counter
from contextlib import closing, suppress

import numpy as np
import pytest
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from support.bags import (
    KIT,
    assert_holds_pictures,
    camera,
    ros1_header,
    stamp,
    write_mcap,
    write_ros1,
    write_ros2,
)
from support.inputs import noise

from saliency_ros.attention.objects import locate_objects
from saliency_ros.camera import Camera
from saliency_ros.errors import FrameError, InputError
from saliency_ros.frame import Box, Detection
from saliency_ros.messages.calibration import encode_camera
from saliency_ros.messages.detections import encode_detections
from saliency_ros.messages.images import encode_image
from saliency_ros.messages.kit import STRING
from saliency_ros.sources.bags.layout import FRAME_INFO_TOPIC, IMAGE_TOPIC, TRAITS, FrameInfo
from saliency_ros.sources.bags.writer import write_bag
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.recognise import open_source

FRAMES = 24
FILES = {
    "sqlite": lambda to: write_ros2(to / "b", camera(FRAMES)) / "b.db3",
    "sqlite, compressed by message": lambda to: (
        write_ros2(to / "b", camera(FRAMES), compression="MESSAGE") / "b.db3"
    ),
    "mcap of rosbags": lambda to: write_ros2(to / "b", camera(FRAMES, compressed=True), "MCAP") / "b.mcap",
    "mcap, zstd": lambda to: write_mcap(to / "b.mcap", camera(FRAMES), chunk_size=200_000),
    "mcap, one chunk of zstd": lambda to: write_mcap(to / "b.mcap", camera(FRAMES), chunk_size=10**8),
    "mcap, lz4": lambda to: write_mcap(to / "b.mcap", camera(FRAMES), "LZ4"),
    "mcap, plain": lambda to: write_mcap(to / "b.mcap", camera(FRAMES), "NONE"),
    "mcap without chunks": lambda to: write_mcap(to / "b.mcap", camera(FRAMES), use_chunking=False),
    "ros1": lambda to: write_ros1(to / "b.bag", camera(FRAMES, ros1=True)),
    "ros1, bz2": lambda to: write_ros1(to / "b.bag", camera(FRAMES, ros1=True), "BZ2"),
    "ros1, lz4": lambda to: write_ros1(to / "b.bag", camera(FRAMES, ros1=True, compressed=True), "LZ4"),
}


def read(path, **options):
    return open_source(str(path), InputOptions(**options))


def boxes(index, delay_ns=0, skew_ns=0, topic="/detections"):
    detections = [Detection(str(index), "car", Box(20, 20, 8, 8))]
    return (
        topic,
        stamp(index) + delay_ns,
        encode_detections(KIT, KIT.header(stamp(index) + skew_ns), detections),
    )


@pytest.mark.parametrize("kind", FILES)
def test_every_container_is_read_whole(kind, tmp_path):
    file = FILES[kind](tmp_path)
    for path in (file, file.parent):
        source = read(path)
        assert (source.info.frame_count, source.info.partial, source.info.consecutive) == (
            FRAMES,
            False,
            True,
        )
        assert_holds_pictures(source, FRAMES)


@pytest.mark.parametrize("kind", FILES)
def test_a_recording_cut_in_half_gives_what_is_there_and_is_partial(kind, tmp_path):
    file = FILES[kind](tmp_path)
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    source = read(file)
    assert source.info.partial
    assert_holds_pictures(source, FRAMES // 2 - 8)  # SQLite lists up to eight messages in one page


@pytest.mark.parametrize("kind", FILES)
def test_damage_anywhere_gives_frames_or_clear_errors(kind, tmp_path):
    file, rng, frames = FILES[kind](tmp_path), np.random.default_rng(0), 0
    whole = file.read_bytes()
    for trial in range(24):
        at = int(
            rng.choice([rng.integers(9000), rng.integers(len(whole)), len(whole) - rng.integers(1, 900)])
        )
        damaged = tmp_path / f"damaged{trial}{file.suffix}"
        damaged.write_bytes(whole[:at] + (rng.bytes(24) + whole[at + 24 :] if trial % 2 else b""))
        with suppress(InputError):
            for entry in read(damaged).entries():
                with suppress(FrameError):
                    frames += entry.load().rgb.size > 0
    assert frames > 5 * FRAMES


def test_a_long_sqlite_bag_that_lost_the_top_of_its_table_gives_its_first_half(tmp_path):
    small = [
        ("/image", stamp(i), encode_image(KIT, KIT.header(stamp(i)), noise(30, 30, i), "rgb8"))
        for i in range(700)
    ]
    file = write_ros2(tmp_path / "b", small) / "b.db3"
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    pictures = [entry.load().rgb for entry in read(file).entries()]
    assert len(pictures) > 330
    assert all(np.array_equal(rgb, noise(30, 30, index)) for index, rgb in enumerate(pictures))


def test_split_and_file_compressed_bags_with_and_without_metadata(tmp_path):
    bag = write_ros2(tmp_path / "drive", camera(2), compression="FILE")
    (bag / "drive.db3.zstd").rename(bag / "drive_0.db3.zstd")
    for part in range(1, 11):
        (write_ros2(tmp_path / f"p{part}", camera(1, first=part + 1)) / f"p{part}.db3").rename(
            bag / f"drive_{part}.db3"
        )
    assert "drive.db3.zstd is missing." in read(bag).info.notes
    (bag / "metadata.yaml").unlink()
    bag = bag.rename(tmp_path / "bare")
    assert not read(bag).info.partial
    assert_holds_pictures(read(bag), 12)


def test_a_bag_without_definitions_or_with_its_last_messages_in_the_log(tmp_path):
    file = write_ros2(tmp_path / "b", [*camera(2), boxes(0)]) / "b.db3"
    with closing(sqlite3.connect(file)) as database:
        database.executescript(
            "DROP TABLE message_definitions; CREATE TABLE late AS SELECT * FROM messages WHERE id > 1;"
            "DELETE FROM messages WHERE id > 1; PRAGMA journal_mode = WAL;"
            "INSERT INTO messages SELECT * FROM late;"
        )
        shutil.copytree(file.parent, tmp_path / "killed #1")
    assert_holds_pictures(read(tmp_path / "killed #1"), 2)
    assert next(read(tmp_path / "killed #1").entries()).load().labels[0].class_name == "car"


def test_late_boxes_and_the_calibration_meet_their_frames(tmp_path):
    lens = Camera(100, 100, 90, 70)
    calibration = ("/front/camera_info", stamp(2), encode_camera(KIT, KIT.header(0), lens, (150, 200)))
    late = [boxes(0, delay_ns=3 * 10**9), boxes(1, delay_ns=-(10**8)), boxes(3, skew_ns=2_000_000)]
    bag = write_ros2(tmp_path / "b", [*camera(4), *late, calibration])
    for tolerance_ms, ids in ((0, ["0", "1", None, None]), (5, ["0", "1", None, "3"])):
        frames = [entry.load() for entry in read(bag, stamp_tolerance_ms=tolerance_ms).entries()]
        assert [frame.labels and frame.labels[0].id for frame in frames] == ids
        assert {frame.camera for frame in frames} == {lens}


def test_the_coding_of_label_images_is_never_guessed(tmp_path):
    labels = encode_image(KIT, KIT.header(stamp(0)), np.full((150, 200), 26001, np.uint16), "16UC1")
    bag = write_ros2(
        tmp_path / "b", [*camera(1), ("/instances", stamp(0), labels), ("/depth", stamp(0), labels)]
    )
    with pytest.raises(InputError, match="`--label-encoding cityscapes`"):
        read(bag)
    objects = locate_objects(*next(read(bag, label_encoding="cityscapes").entries()).load_labels())
    assert [detection.class_name for detection in objects.detections] == ["car"]
    assert not read(bag, label_topic="none").info.labelled


def test_old_style_boxes_of_ros_1_are_read(tmp_path):
    store = get_typestore(Stores.ROS1_NOETIC)
    for name, fields in {
        "BoundingBox2D": "geometry_msgs/Pose2D center\nfloat64 size_x\nfloat64 size_y",
        "ObjectHypothesisWithPose": "int64 id\nfloat64 score",
        "Detection2D": "ObjectHypothesisWithPose[] results\nBoundingBox2D bbox",
        "Detection2DArray": "Header header\nDetection2D[] detections",
    }.items():
        store.register(get_types_from_msg(fields, f"vision_msgs/msg/{name}"))

    def make(name, *fields):
        return store.types[name if "/" in name else f"vision_msgs/msg/{name}"](*fields)

    box = make("BoundingBox2D", make("geometry_msgs/msg/Pose2D", 5.0, 6.0, 0.0), 2.0, 4.0)
    array = make(
        "Detection2DArray",
        ros1_header(stamp(0)),
        [make("Detection2D", [make("ObjectHypothesisWithPose", 3, 0.9)], box)],
    )
    bag = write_ros1(tmp_path / "b.bag", [*camera(1, ros1=True), ("/boxes", stamp(0), array)], store=store)
    assert next(read(bag).entries()).load().labels == (Detection("", "3", Box(5, 6, 2, 4)),)


def test_with_two_cameras_the_choices_are_listed_and_labels_are_not_mixed_up(tmp_path):
    bag = write_ros2(
        tmp_path / "b", [*camera(1), *camera(1, "/rear/image_raw"), boxes(0, topic="/front/detections")]
    )
    with pytest.raises(InputError, match="`--topic /front/image_raw` or `--topic /rear/image_raw`"):
        read(bag)
    with pytest.raises(InputError, match="no fitting topic /frnt; valid choices: `--topic /front"):
        read(bag, topic="/frnt")
    with pytest.raises(InputError, match="`--label-topic /front/detections` or `--label-topic none`"):
        read(bag, topic="/rear/image_raw")
    assert read(bag, topic="front/image_raw").info.labelled


def test_a_folder_of_bags_has_a_sequence_for_each(tmp_path):
    write_ros2(tmp_path / "monday", camera(2))
    write_ros1(tmp_path / "tuesday.bag", camera(1, ros1=True))
    names = [(entry.sequence, entry.name) for entry in read(tmp_path).entries()]
    assert sorted(names) == [("monday", "000000"), ("monday", "000001"), ("tuesday", "000000")]


@pytest.mark.parametrize(
    ("name", "topic", "outcome"),
    [
        ("aruco_images.bag", "", 1),
        ("compressed.bag", "/spot/camera/hand_color/image/compressed", 1),
        ("compressed.bag", "/spot/depth/frontleft/image/compressed", "holds depth"),
        ("compressedDepth.bag", "", "no camera image.*holds depth"),
        ("raw.bag", "/spot/camera/frontleft/image", 1),
        ("raw.bag", "", "several cameras"),
        ("soccer_goal_12.mcap", "", 2),
        ("tiny.db3", "", "no camera image; its topics: /rosout"),
        ("tiny.mcap", "/dvs/image_raw", None),
    ],
)
def test_other_projects_bags(name, topic, outcome, real_data):
    path = real_data / "data" / "bags" / name
    if isinstance(outcome, str):
        with pytest.raises(InputError, match=outcome):
            read(path, topic=topic)
    else:
        frames = [entry.load() for entry in read(path, topic=topic).entries()]
        assert len(frames) == (outcome or len(frames)) > 0
        assert all(frame.rgb.std() > 5 for frame in frames)


def test_numbered_bags_that_are_no_splits_stay_apart_and_none_is_lost_silently(tmp_path):
    for number in (1, 2):
        write_ros1(tmp_path / f"car_{number}.bag", camera(2, ros1=True))
    (write_ros2(tmp_path / "killed", camera(1)) / "metadata.yaml").unlink()
    (tmp_path / "empty.mcap").touch()
    source = read(tmp_path)
    assert Counter(entry.sequence for entry in source.entries()) == {"car_1": 2, "car_2": 2, "killed": 1}
    assert source.info.partial
    assert "empty.mcap" in source.info.notes[-1]


def test_damaged_records_of_a_converted_bag_cost_their_frames_and_no_other_bag(small_kitti, tmp_path):
    file = tmp_path / "bags" / "converted.db3"
    write_bag(read(small_kitti), file, storage=None, jobs=1, on_frame=int)

    def damage(rows):
        with closing(sqlite3.connect(file)) as database, database:
            database.execute(f"UPDATE messages SET data = x'00010000' WHERE {rows}")

    damage("id = 1")
    first, *others = read(file).entries()
    with pytest.raises(FrameError, match="frame_info is damaged"):
        first.load()
    assert [entry.load().labels is not None for entry in others] == [True] * 5

    damage("id > 1")
    write_ros2(file.parent / "whole", camera(2))
    source = read(file.parent)
    assert source.info.partial
    assert "Left out: converted" in source.info.notes[-1]
    assert_holds_pictures(source, 2)


@pytest.mark.parametrize("files", [1, 2])
def test_a_recording_of_a_converted_bags_playback_is_read_like_any_other(tmp_path, files):
    record = KIT.types[STRING](data=FrameInfo("drive", "frame", dict.fromkeys(TRAITS, False)).to_json())
    (tmp_path / "again").mkdir()
    for part in range(files):
        images = camera(6 // files, IMAGE_TOPIC, first=3 * part)
        records = [(FRAME_INFO_TOPIC, logged_ns - 700, record) for _, logged_ns, _ in images]
        written = write_ros2(tmp_path / f"part_{part}", images + records) / f"part_{part}.db3"
        written.rename(tmp_path / "again" / written.name)
    source = open_source(str(tmp_path / "again"), InputOptions())
    assert_holds_pictures(source, 6)
    assert len({entry.sequence for entry in source.entries()}) == 1


def test_dark_frames_of_a_12_bit_recording_keep_its_depth(tmp_path):
    samples = [np.array([[800, top]], np.uint16) for top in (1000, 4095, 900)]
    frames = [
        ("/i", stamp(i), encode_image(KIT, KIT.header(stamp(i)), s, "mono16")) for i, s in enumerate(samples)
    ]
    assert [entry.load().rgb[0, 0, 0] for entry in read(write_ros2(tmp_path / "b", frames)).entries()] == [
        50
    ] * 3
