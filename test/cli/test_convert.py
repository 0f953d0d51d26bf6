import struct
from collections import Counter

import pytest
import yaml
from support.commands import assert_same_rows, refusal, rows, saliency
from support.inputs import write_coco

from saliency_ros.sources.recognise import open_source

make_reader = pytest.importorskip("mcap.reader", reason="needs the test extra").make_reader


def test_the_bag_has_what_humble_needs(small_kitti, tmp_path):
    saliency("convert", small_kitti, tmp_path / "bag")
    metadata = yaml.safe_load((tmp_path / "bag" / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    assert (metadata["version"], metadata["storage_identifier"]) == (8, "sqlite3")
    topics = {
        topic["topic_metadata"]["name"]: topic["message_count"]
        for topic in metadata["topics_with_message_count"]
    }
    assert topics == {"/camera/image_raw": 6, "/camera/instances": 6, "/camera/frame_info": 6}


def test_the_demo_stays_synthetic_and_calibrated(tmp_path):
    saliency("convert", "demo", tmp_path / "bag")
    bag, demo = open_source(str(tmp_path / "bag")), open_source("demo")
    assert bag.info.synthetic
    copy, original = next(bag.entries()).load(), next(demo.entries()).load()
    assert (copy.camera, copy.stamp_ns) == (original.camera, original.stamp_ns)


def test_only_a_bag_is_replaced_and_only_when_asked(small_kitti, tmp_path):
    bag = tmp_path / "bag"
    saliency("convert", small_kitti, bag)
    before = (bag / "bag.db3").read_bytes()
    assert "--overwrite" in refusal("convert", small_kitti, bag)
    assert "holds the input" in refusal("convert", bag, bag, "--overwrite")
    assert "not just a bag" in refusal("convert", "demo", small_kitti, "--overwrite")
    assert "must not contain" in refusal("convert", small_kitti, tmp_path / "run#1")
    for picture in (small_kitti / "training" / "image_2").iterdir():
        picture.write_text("junk")
    assert "no readable frame" in refusal("convert", small_kitti, bag, "--overwrite")
    assert (bag / "bag.db3").read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bag", "kitti"]


def test_mcap_is_read_by_the_reference_reader_with_true_stamps_and_calibration(real_data, tmp_path):
    saliency("convert", real_data / "data" / "kitti_raw", tmp_path / "raw.mcap")
    with (tmp_path / "raw.mcap").open("rb") as file:
        logged = list(make_reader(file, validate_crcs=True).iter_messages())
    assert Counter(channel.topic for _, channel, _ in logged) == dict.fromkeys(
        ["/camera/frame_info", "/camera/camera_info", "/camera/image_raw"], 5
    )
    schema, _, image = next(message for message in logged if message[1].topic == "/camera/image_raw")
    assert (schema.name, schema.encoding) == ("sensor_msgs/msg/Image", "ros2msg")
    assert image.log_time == 1317042272345808896
    assert struct.unpack_from("<iI", image.data, 4) == (1317042272, 345808896)


@pytest.mark.parametrize("storage", ["sqlite3", "mcap"])
def test_boxes_masks_and_crowds_give_the_same_rows_from_a_bag(storage, tmp_path):
    coco = write_coco(tmp_path / "coco")
    saliency("convert", coco, tmp_path / "bag", "--storage", storage)
    for name in ("coco", "bag"):
        saliency("evaluate", tmp_path / name, "--out", tmp_path / f"{name}_out", "--models", "sr")
    assert_same_rows(tmp_path / "coco_out", tmp_path / "bag_out")
    assert "'=<b>person" in set(rows(tmp_path / "bag_out", "salient_objects")["class"])
    assert "<b>" not in (tmp_path / "bag_out" / "report.html").read_text()
    assert rows(tmp_path / "bag_out")[["mae", "cc", "auc"]].isna().sum().tolist() == [0, 1, 1]
