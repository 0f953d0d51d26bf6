import os
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from rclpy.serialization import deserialize_message, serialize_message
from support.commands import assert_same_rows, refusal, rows, saliency, start_saliency, wait_until
from support.drives import COMPOSED, write_drive
from support.inputs import read_rgb, write_coco, write_video

from saliency_ros.messages.images import decode_rgb
from saliency_ros.messages.kit import STRING
from saliency_ros.ros import launching
from saliency_ros.ros.kit import KIT


def test_the_whole_study_through_the_node_gives_the_rows_of_evaluate(kitti, printed_study, tmp_path):
    command = launching.replay_command({"input": str(kitti), "out": str(tmp_path), "protocol": "printed"})
    saliency(*command[command.index("replay") :])
    assert_same_rows(tmp_path, printed_study)


def test_a_bag_with_a_lost_frame_and_a_retuned_model(small_kitti, tmp_path):
    (small_kitti / "training" / "image_2" / "000001_10.png").write_text("junk")
    saliency("convert", small_kitti, tmp_path / "bag")
    options = ["--models", "bms,coarse", "--set", "coarse.base=sr", "--set", "coarse.size_px=16"]
    saliency("replay", tmp_path / "bag", "--out", tmp_path / "live", *options)
    saliency("evaluate", small_kitti, "--out", tmp_path / "offline", *options)
    assert_same_rows(tmp_path / "live", tmp_path / "offline")
    assert "000001_10" in (tmp_path / "live" / "run.json").read_text()


def test_temporal_and_composed_models_give_the_rows_of_evaluate(tmp_path):
    write_drive(tmp_path / "drive", 8)
    (tmp_path / "drive" / "image_02" / "0000" / "000004.png").write_text("junk")
    saliency("replay", tmp_path / "drive", "--out", tmp_path / "live", *COMPOSED)
    saliency("evaluate", tmp_path / "drive", "--out", tmp_path / "offline", *COMPOSED)
    assert_same_rows(tmp_path / "live", tmp_path / "offline")


def test_a_bag_whose_stamps_stand_still_gives_the_rows_of_evaluate(tmp_path):
    write_drive(tmp_path / "drive", 6)
    saliency("convert", tmp_path / "drive", tmp_path / "bag")
    with closing(sqlite3.connect(tmp_path / "bag" / "bag.db3")) as bag, bag:
        # Without its index of frames, it is read as any recording.
        bag.execute(
            "DELETE FROM messages WHERE topic_id IN (SELECT id FROM topics WHERE type = ?)", (STRING,)
        )
        bag.execute("DELETE FROM topics WHERE type = ?", (STRING,))
        query = "SELECT messages.id, type, data FROM messages JOIN topics ON topic_id = topics.id"
        for number, kind, data in bag.execute(query).fetchall():
            message = deserialize_message(data, KIT.types[kind])
            message.header = KIT.header(0)
            bag.execute("UPDATE messages SET data = ? WHERE id = ?", (serialize_message(message), number))
    (tmp_path / "bag" / "metadata.yaml").unlink()
    for command in ("replay", "evaluate"):
        saliency(command, tmp_path / "bag", "--out", tmp_path / command, "--models", "motion,position")
    assert_same_rows(tmp_path / "replay", tmp_path / "evaluate")
    assert rows(tmp_path / "replay", "objects").query("model == 'motion'")["peak"].any()


def test_rclpy_reads_every_message_of_a_bag(real_data, tmp_path):
    saliency("convert", real_data / "data" / "kitti_object", tmp_path / "bag")
    query = "SELECT name, type, data FROM messages JOIN topics ON topic_id = topics.id ORDER BY 0 - timestamp"
    stored = sqlite3.connect(tmp_path / "bag" / "bag.db3").execute(query)
    first = {topic: deserialize_message(data, KIT.types[kind]) for topic, kind, data in stored}
    picture = read_rgb(real_data / "data" / "kitti_object" / "training" / "image_2" / "000000.png")
    assert np.array_equal(decode_rgb(first["/camera/image_raw"]), picture)
    assert first["/camera/camera_info"].k[0] == 707.0493
    assert first["/camera/detections"].detections[0].results[0].hypothesis.class_id == "Pedestrian"


@pytest.mark.usefixtures("with_plugins")
@pytest.mark.parametrize("victim", ["node", "replay"])
def test_when_one_process_is_killed_the_other_ends(victim, tmp_path):
    with start_saliency("replay", "demo", "--out", tmp_path / "out", "--models", "slow") as replay:
        wait_until((tmp_path / "out" / "progress.jsonl").exists)
        children = Path(f"/proc/{replay.pid}/task/{replay.pid}/children").read_text().split()
        (node,) = (pid for pid in children if "saliency_node" in Path(f"/proc/{pid}/cmdline").read_text())
        os.kill(int(node) if victim == "node" else replay.pid, signal.SIGKILL)
        said = replay.communicate(timeout=120)[1]  # returns once both have closed the pipe
    if victim == "node":
        assert replay.returncode == 1
        assert "the node died with signal 9" in said
    assert not (tmp_path / "out" / "report.html").exists()


@pytest.mark.usefixtures("with_plugins")
def test_a_failing_model_fails_the_replay(small_kitti, tmp_path):
    assert "out of luck" in refusal("replay", small_kitti, "--out", tmp_path / "out", "--models", "failing")


def test_boxes_overlapping_masks_and_unlabelled_video_give_the_rows_of_evaluate(tmp_path):
    for source in (write_coco(tmp_path / "coco"), write_video(tmp_path / "drive.avi", 5)):
        for command in ("replay", "evaluate"):
            saliency(command, source, "--out", tmp_path / command, "--models", "sr", "--overwrite")
        assert_same_rows(tmp_path / "replay", tmp_path / "evaluate")
