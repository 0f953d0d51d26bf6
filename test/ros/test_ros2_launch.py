"""The launch files under the real `ros2 launch`. test_launching.py tests their logic without it."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python
from support.commands import wait_until

LIVE, STUDY = (
    Path(__file__).parents[2] / "launch" / f"{name}.launch.py" for name in ("saliency", "kitti_eval")
)
PYTHON_PARENT = """
from launch import LaunchDescription
from launch.actions import *
from launch_ros.actions import PushRosNamespace, SetParameter, SetParametersFromFile

def include(file, **arguments):
    return IncludeLaunchDescription(file, launch_arguments=arguments.items())

def generate_launch_description():
    return LaunchDescription([{entities}, ExecuteProcess(cmd=["sleep", "600"], name="other")])
"""
XML_PARENT = """<launch><arg name="params_file" default="theirs.yaml"/><group>
<push-ros-namespace namespace="{namespace}"/><include file="{file}"><arg name="models" value="sr"/></include>
</group></launch>"""
YAML_PARENT = """launch:
- arg: {{name: params_file, default: theirs.yaml}}
- include: {{file: "{file}", arg: [{{name: models, value: sr}}, {{name: namespace, value: "{namespace}"}}]}}
"""


class Launch(subprocess.Popen):
    def __init__(self, folder, *arguments):
        self._log = folder / "launch.log"
        with self._log.open("w") as log:
            super().__init__(
                ["ros2", "launch", "--noninteractive", *arguments],
                cwd=folder,
                stdout=log,
                stderr=log,
                env=os.environ | {"PYTHONUNBUFFERED": "1"},
            )

    @property
    def log(self):
        return self._log.read_text()

    def pids(self, name):
        return [
            int(pid) for pid in re.findall(rf"\[{name}-\d+\]: process started with pid \[(\d+)", self.log)
        ]

    def until(self, text, times=1):
        wait_until(lambda: self.poll() is not None or self.log.count(text) >= times)
        assert self.poll() is None, self.log


@pytest.fixture
def launch(tmp_path):
    started = []
    yield lambda *arguments: started.append(Launch(tmp_path, *arguments)) or started[-1]
    for each in started:
        each.send_signal(signal.SIGINT)
        each.wait(60)


def parent(folder, entities):
    (folder / "parent.launch.py").write_text(PYTHON_PARENT.format(entities=entities))
    return folder / "parent.launch.py"


def parameters(peer, node, *names):
    client = peer.create_client(GetParameters, f"{node}/get_parameters")
    peer.until(client.service_is_ready)
    future = client.call_async(GetParameters.Request(names=names))
    peer.until(future.done)
    return list(map(parameter_value_to_python, future.result().values))


def test_two_cameras_in_a_bring_up_file_and_one_is_killed(launch, peer, tmp_path):
    theirs = ["use_namespace", "model", "models", "camera_info_url", "params_file", "sr.size_px"]
    entities = f"""
        *(DeclareLaunchArgument(name, default_value="theirs") for name in {theirs}),
        SetParameter("model", "car"),
        GroupAction([
            PushRosNamespace("{peer.get_namespace()}"),
            SetEnvironmentVariable("OF_THE_GROUP", "1"),
            include("{LIVE}", namespace="left", models="sr", max_regions="3"),
            include("{LIVE}", namespace="right", models="gaussian"),
        ])"""
    run = launch(parent(tmp_path, entities), "use_sim_time:=true")
    run.until("ready:", 2)
    names = ("models", "max_regions", "use_sim_time")
    assert parameters(peer, "right/saliency", *names) == [["gaussian"], 16, True]
    os.kill(run.pids("saliency_node")[0], signal.SIGKILL)
    run.until(f"ready: sr on {peer.get_namespace()}/left/image", 2)
    assert b"OF_THE_GROUP=1" in Path(f"/proc/{run.pids('saliency_node')[2]}/environ").read_bytes()
    assert run.log.count("process has died") == 1
    run.send_signal(signal.SIGINT)
    assert run.wait(60) == 0
    assert len(run.pids("saliency_node")) == 3


@pytest.mark.parametrize(
    ("ending", "text"), [("xml", XML_PARENT), ("yaml", YAML_PARENT)], ids=["xml", "yaml"]
)
def test_included_from_other_formats(launch, tmp_path, ending, text):
    file = tmp_path / f"parent.launch.{ending}"
    file.write_text(text.format(file=LIVE, namespace=f"from_{ending}"))
    launch(file).until(f"ready: sr on /from_{ending}/image")


def test_bad_settings_neither_end_the_parent_nor_leave_anything_behind(launch, tmp_path, monkeypatch):
    for name in ("FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE"):
        monkeypatch.delenv(name, raising=False)
    entities = f"""
        include("{LIVE}", models="itti"),
        include("{STUDY}", input="nowhere"),
        OpaqueFunction(function=lambda context: print("left:", *sorted(context.launch_configurations), ".")),
        include("{LIVE}", namespace="1st"),
        include("{LIVE}", ignore_mask="nowhere.png"),
        include("{STUDY}", overwrite="maybe"),
        TimerAction(period=0.1, actions=[include("{LIVE}", params_file="nowhere.yaml")])"""
    run = launch(parent(tmp_path, entities))
    run.until("the rest of the launch goes on", 6)
    assert "left: input models ." in run.log
    assert "again in" not in run.log
    assert b"large_images" not in Path(f"/proc/{run.pids('other')[0]}/environ").read_bytes()


@pytest.mark.parametrize(
    ("file", "argument", "cause"),
    [
        (LIVE, "modles:=sr", "did you mean models"),
        (LIVE, "models:=itti", "valid models"),
        (LIVE, "raod.horizon:=0.4", "raod"),
        (STUDY, "inptu:=demo", "did you mean input"),
        (STUDY, "input:=nowhere", "nowhere"),
    ],
)
def test_run_directly_a_mistake_is_a_failure(launch, file, argument, cause):
    run = launch(file, argument)
    assert run.wait(180) != 0
    assert cause in run.log


def test_a_parents_parameters_rank_between_our_defaults_and_the_includes_arguments(launch, peer, tmp_path):
    for name, values in (("all", "history_frames: 5, focus: {size: [320, 256]}"), ("own", "max_regions: 4")):
        (tmp_path / f"{name}.yaml").write_text(f"/**: {{ros__parameters: {{{values}}}}}")
    entities = f"""
        PushRosNamespace("{peer.get_namespace()}"),
        SetParameter("max_regions", 3),
        SetParameter("models", ["gaussian"]),
        SetParametersFromFile("all.yaml"),
        include("{LIVE}", namespace="left", focus_image="in", focus_detections="out"),
        include("{LIVE}", namespace="right", params_file="own.yaml", models="none",
                **{{"focus.size": "640x384"}})"""
    launch(parent(tmp_path, entities)).until("ready:", 2)
    names = ("models", "max_regions", "history_frames", "focus.size")
    assert parameters(peer, "left/saliency", *names) == [["gaussian"], 3, 5, "320x256"]
    assert parameters(peer, "right/saliency", *names) == [["none"], 4, 5, "640x384"]
    peer.until(lambda: peer.count_publishers("left/in") and peer.count_subscribers("left/out"))
