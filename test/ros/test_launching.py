import logging
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python

from saliency_ros.errors import NodeError, SettingError
from saliency_ros.live.settings import FOCUS_SETTINGS, LISTS, NodeSettings
from saliency_ros.ros import launching
from saliency_ros.ros.invocation import Invocation
from saliency_ros.ros.respawning import Respawning
from saliency_ros.settings import settings_of

DEFAULTS = Path(__file__).parents[2] / "config" / "saliency.yaml"
NAMES = launching.parameter_names(DEFAULTS)
DECLARED = {"models": ("", ""), "namespace": ("", ""), "params_file": ("ours.yaml", "")}


def invocation(given, inherited=(), *, included):
    return Invocation(given, dict(inherited), included, logging.getLogger("launch_test"))


def node_parameters(arguments, namespace="/"):
    return launching.node_parameters(arguments, DEFAULTS, namespace)


def test_of_a_parents_configurations_only_the_simulated_time_counts(caplog):
    caplog.set_level(logging.INFO)
    parents = dict.fromkeys(["params_file", "namespace", "use_namespace", "model", "sr.size_px"], "theirs")
    started = invocation({"models": "sr", "bms.x": "1"}, parents | {"use_sim_time": "true"}, included=True)
    assert started.arguments(DECLARED) == {
        "models": "sr",
        "bms.x": "1",
        "namespace": "",
        "params_file": "ours.yaml",
        "use_sim_time": "true",
    }
    assert "namespace, params_file" in caplog.text


@pytest.mark.parametrize(("name", "advice"), [("modles", "did you mean models"), ("zzz", "--show-args")])
def test_an_unknown_argument_ends_only_a_direct_run(name, advice, caplog):
    given = {name: "sr", "launch-prefix": "nice"}
    with pytest.raises(SettingError, match=advice):
        invocation(given, included=False).arguments(DECLARED)
    assert name not in invocation(given, included=True).arguments(DECLARED)
    assert advice in caplog.text


def test_a_failure_ends_only_a_direct_run(caplog):
    with pytest.raises(OSError, match="cause"), invocation({}, included=False).containing_failure():
        raise OSError("cause")
    with invocation({}, included=True).containing_failure():
        raise OSError("cause")
    assert "cause" in caplog.text


@pytest.mark.parametrize("included", [False, True])
def test_a_crashed_node_comes_back_ever_more_slowly(included):
    now_s = 0.0
    respawning = Respawning(is_included=included, clock=lambda: now_s)
    assert [respawning.delay_s(-9) for _ in range(3)] == [1, 2, 4]
    now_s += 100
    assert [respawning.delay_s(-11) for _ in range(10)] == [1, 2, 4, 8, 16, 30, 30, 30, 30, 30]
    with pytest.raises(NodeError, match="11 times in a row"):
        respawning.delay_s(-11)


def test_a_stop_or_a_bad_setting_is_not_repeated():
    assert Respawning(is_included=True).delay_s(0) is None
    assert Respawning(is_included=True).delay_s(1) == 1
    for included, status in ((True, 2), (False, 2), (False, 1)):
        with pytest.raises(NodeError, match=f"status {status}"):
            Respawning(is_included=included).delay_s(status)


def test_namespaces():
    cases = {("", ""): "/", ("/car", ""): "/car", ("/car", "front/"): "/car/front", ("/car", "/own"): "/own"}
    assert {parts: launching.node_namespace(*parts) for parts in cases} == cases
    for bad in ("1st", "front-left", "a b"):
        with pytest.raises(SettingError, match=bad):
            launching.node_namespace("/car", bad)


def test_parameters_for_all_nodes_are_no_typing_errors():
    kept = [("use_sim_time", True), ("rate", 5), "shared.yaml"]
    assert launching.shared_parameters([("model", "car"), *kept], NAMES) == kept


def test_the_replay_command():
    assert launching.replay_command({"input": "", "out": ""})[-1] == "replay"
    command = launching.replay_command({"input": "-a b", "overwrite": "True"})
    assert command[-3:] == ["--overwrite", "--", "-a b"]
    assert "--label-topic=none" in launching.replay_command({"label_topic": "none", "use_sim_time": "true"})


def test_the_parameter_file_must_hold_something_for_the_node(tmp_path):
    file = tmp_path / "p.yaml"
    given = {"params_file": str(file), "models": ""}
    with pytest.raises(SettingError, match="does not exist"):
        node_parameters(given)
    file.write_text("a: [")
    with pytest.raises(SettingError, match=r"p\.yaml cannot be read: [^\n]*$"):
        node_parameters(given)
    file.write_text("saliency: {ros__parameters: {}}")
    assert node_parameters(given) == [str(file)]
    with pytest.raises(SettingError, match="no ros__parameters for /front/saliency"):
        node_parameters(given, "/front")
    file.write_text("/**/saliency: {ros__parameters: {}}")
    assert node_parameters(given, "/a/b") == [str(file)]


def test_only_given_topics_are_remapped():
    assert launching.node_remappings({"image": "/cam", "detections": ""}) == [("image", "/cam")]
    assert launching.node_remappings({"focus_image": "/in"}) == [("~/focus/image", "/in")]


def test_every_parameter_of_the_node_is_a_launch_argument():
    assert set(NAMES) == {*LISTS, *settings_of(NodeSettings), *FOCUS_SETTINGS, "use_sim_time"}
    with pytest.raises(SettingError, match="use_sim_time must be true or false"):
        node_parameters({"params_file": str(DEFAULTS), "use_sim_time": "maybe"})


def test_launch_arguments_win_over_the_parameter_file(peer):
    given = {"models": "[sr]", "thresholds": "0.2,0.6", "autostart": "False", "region_budget": "0.2"}
    file, overrides = node_parameters({**given, "params_file": str(DEFAULTS), "use_sim_time": "True"})
    peer.start(**yaml.safe_load(Path(file).read_text())["/**"]["ros__parameters"] | overrides)
    values = peer.call(GetParameters, "get_parameters", names=[*given, "use_sim_time"]).values
    assert list(map(parameter_value_to_python, values)) == [["sr"], [0.2, 0.6], False, 0.2, True]


def test_launch_files_need_none_of_the_libraries_that_only_the_environment_has():
    code = "import sys, saliency_ros.ros.launching, saliency_ros.ros.respawning; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"cv2", "numba", "PIL", "pandas", "scipy", "rosbags"} & set(loaded)


def test_launch_files_pass_on_the_settings_of_models(peer):
    given = {"road.weights": "/mine.json", "near.base": "sr", "near.size_px": "16"}
    assert [word for word in launching.replay_command(given) if word.startswith("--set")] == [
        f"--set={name}={value}" for name, value in given.items()
    ]
    _, overrides = node_parameters({"raod.horizon": "0.4", "params_file": str(DEFAULTS)})
    node = peer.start(**overrides)
    assert node.wait(120) == 2
    assert "raod" in node.log


def test_the_shipped_defaults_yield_to_a_parents_parameters(peer):
    (ours,) = node_parameters({"focus.size": "[640, 384]", "models": "none"})
    peer.start(
        **{"max_regions": 3, "map_encoding": "32FC1", "thresholds": "(0.2,)", "focus.size": 320, **ours}
    )
    names = ["max_regions", "map_encoding", "focus.size", "models", "thresholds", "history_frames"]
    values = peer.call(GetParameters, "get_parameters", names=names).values
    assert list(map(parameter_value_to_python, values)) == [3, "32FC1", "640x384", ["none"], [0.2], 60]
