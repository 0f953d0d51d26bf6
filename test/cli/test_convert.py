import yaml
from support.commands import refusal, saliency

from saliency_ros.sources.recognise import open_source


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
