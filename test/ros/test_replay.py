import os
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python
from rclpy.serialization import deserialize_message
from support.commands import assert_same_rows, refusal, saliency, start_saliency, wait_until
from support.drives import COMPOSED, write_drive
from support.inputs import read_rgb, write_coco, write_video

from saliency_ros.errors import NodeError, SettingError
from saliency_ros.live.settings import LISTS, NodeSettings
from saliency_ros.messages.images import decode_rgb
from saliency_ros.ros import launching, transport
from saliency_ros.ros.kit import KIT
from saliency_ros.settings import settings_of

DEFAULTS = Path(__file__).parents[2] / "config" / "saliency.yaml"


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
        (node,) = Path(f"/proc/{replay.pid}/task/{replay.pid}/children").read_text().split()
        os.kill(int(node) if victim == "node" else replay.pid, signal.SIGKILL)
        said = replay.communicate(timeout=120)[1]  # returns once both have closed the pipe
    if victim == "node":
        assert replay.returncode == 1
        assert "the node died with signal 9" in said
    assert not (tmp_path / "out" / "report.html").exists()


@pytest.mark.usefixtures("with_plugins")
def test_a_failing_model_fails_the_replay(small_kitti, tmp_path):
    assert "out of luck" in refusal("replay", small_kitti, "--out", tmp_path / "out", "--models", "failing")


def test_launch_arguments(tmp_path):
    assert launching.replay_command({"input": "", "out": ""})[-1] == "replay"
    assert launching.replay_command({"input": "-a b", "overwrite": "True"})[-3:] == [
        "--overwrite",
        "--",
        "-a b",
    ]
    file = tmp_path / "p.yaml"
    with pytest.raises(SettingError, match="does not exist"):
        node_parameters({"params_file": str(file)})
    file.write_text("saliency: {ros__parameters: {}}")
    with pytest.raises(SettingError, match="no ros__parameters for /front/saliency"):
        node_parameters({"params_file": str(file), "namespace": "front"})
    file.write_text("/**/saliency: {ros__parameters: {}}")
    assert node_parameters({"params_file": str(file), "namespace": "/a/b"}) == [str(file)]
    assert "--label-topic=none" in launching.replay_command({"label_topic": "none", "use_sim_time": "true"})
    with pytest.raises(SettingError, match="did you mean input"):
        launching.replay_command({"inptu": "kitti"})
    assert node_parameters({"params_file": str(file), "models": ""}) == [str(file)]
    assert launching.node_remappings({"image": "/cam", "detections": ""}) == [("image", "/cam")]
    launching.pass_on_failure("node", -2, is_shutting_down=True)
    with pytest.raises(NodeError, match="status 1"):
        launching.pass_on_failure("node", 1, is_shutting_down=False)


def node_parameters(arguments):
    return launching.node_parameters(arguments, launching.parameter_names(DEFAULTS))


def test_every_parameter_of_the_node_is_a_launch_argument():
    assert set(launching.parameter_names(DEFAULTS)) == {*LISTS, *settings_of(NodeSettings), "use_sim_time"}
    with pytest.raises(SettingError, match="use_sim_time must be true or false"):
        node_parameters({"params_file": str(DEFAULTS), "use_sim_time": "maybe"})


def test_launch_arguments_win_over_the_parameter_file(peer):
    given = {"models": "[sr]", "thresholds": "0.2,0.6", "autostart": "False", "region_budget": "0.2"}
    file, overrides = node_parameters({**given, "params_file": str(DEFAULTS), "use_sim_time": "True"})
    peer.start(**yaml.safe_load(Path(file).read_text())["/**"]["ros__parameters"] | overrides)
    values = peer.call(GetParameters, "get_parameters", names=[*given, "use_sim_time"]).values
    assert list(map(parameter_value_to_python, values)) == [["sr"], [0.2, 0.6], False, 0.2, True]


def test_launch_files_need_none_of_the_libraries_that_only_the_environment_has():
    code = "import sys, saliency_ros.ros.launching, saliency_ros.ros.transport; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"cv2", "numba", "PIL", "pandas", "scipy", "rosbags"} & set(loaded)


def test_launch_files_pass_on_the_settings_of_models(tmp_path):
    own = {"road.weights": "/mine.json", "near.base": "sr", "near.size_px": "16", "raod.horizon": "0.4"}
    given = {**own, "lidar.rate": "10"}  # the last is for a file that includes ours
    assert [word for word in launching.replay_command(given) if word.startswith("--set")] == [
        f"--set={name}={value}" for name, value in own.items()
    ]
    (tmp_path / "p.yaml").write_text("/**: {ros__parameters: {}}")
    assert node_parameters({**given, "params_file": str(tmp_path / "p.yaml")})[1] == {
        launching.FROM_LAUNCH + name: value for name, value in own.items()
    }


def test_the_users_own_dds_profile_is_left_alone():
    assert list(transport.large_image_environment({}).values()) == [str(transport.PROFILE)]
    assert transport.large_image_environment({"FASTRTPS_DEFAULT_PROFILES_FILE": "mine.xml"}) == {}


def test_boxes_overlapping_masks_and_unlabelled_video_give_the_rows_of_evaluate(tmp_path):
    for source in (write_coco(tmp_path / "coco"), write_video(tmp_path / "drive.avi", 5)):
        for command in ("replay", "evaluate"):
            saliency(command, source, "--out", tmp_path / command, "--models", "sr", "--overwrite")
        assert_same_rows(tmp_path / "replay", tmp_path / "evaluate")
