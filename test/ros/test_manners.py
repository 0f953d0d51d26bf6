import signal
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState
from rcl_interfaces.srv import DescribeParameters, GetParameters, ListParameters
from rclpy.parameter import parameter_value_to_python
from rclpy.utilities import get_rmw_implementation_identifier
from support.inputs import noise

from saliency_ros import create_model
from saliency_ros.frame import Box, Detection
from saliency_ros.live.settings import Configuration
from saliency_ros.messages.images import decode_samples

RGB = noise(90, 120)
CONFIG = Path(__file__).parents[2] / "config"


def test_models_and_settings_change_while_it_runs(peer):
    peer.start()
    peer.listen("sr/map", "sr/objects")
    boxes = [Detection("", "", Box(9, 9, 4, 4))]
    peer.connect(RGB, boxes)

    def newest(topic):
        return peer.received[topic][max(peer.received[topic])]

    assert peer.set("thresholds", [0.1]).successful
    peer.stream(
        RGB,
        lambda: newest("sr/objects").detections[0].results[-1].hypothesis.class_id == "saliency/ops_10",
        boxes,
    )
    assert peer.set("sr.size_px", 32).successful
    expected = np.rint(create_model("sr", size_px=32)(RGB) * 255)
    peer.stream(RGB, lambda: np.array_equal(decode_samples(newest("sr/map")), expected))
    assert peer.set("models", ["gaussian"]).successful
    peer.listen("gaussian/map")
    peer.connect(RGB)
    peer.until(lambda: not peer.count_publishers("saliency/sr/map"))
    assert peer.set("gaussian.sigma_x", 0.5).successful


def test_parameters_are_described_and_bad_values_refused_with_a_reason(peer):
    peer.start()
    for name, value, reason in (
        ("models", ["itti"], "valid models"),
        ("thresholds", [1.5], "from 0 to 1"),
        ("sr.size_px", 0, "range"),
        ("map_encoding", "rgb8", "mono8, 32FC1"),
        ("region_budget", 2.0, "range"),
        ("ignore_mask", "~nowhere/mask.png", "mask.png"),
        ("image_transport", "compressed", "read-only"),
    ):
        result = peer.set(name, value)
        assert not result.successful
        assert reason in result.reason
    (size,) = peer.call(DescribeParameters, "describe_parameters", names=["sr.size_px"]).descriptors
    assert size.description
    assert size.integer_range


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"models": ["itti"]}, "valid models"),
        ({"map_encodng": "32FC1"}, "valid settings: map_encoding"),
        ({"models": ["road"], "road.weights": "nope.json"}, "nope.json"),
        ({"sr.size_px": 0}, "sr.size_px must be"),
        ({"modles": ["sr"]}, "unknown setting 'modles'"),
    ],
)
def test_a_bad_parameter_ends_the_start_with_one_line(peer, parameters, cause):
    node = peer.start(**parameters)
    assert node.wait(120) == 2
    # Cyclone DDS remarks on the loopback interface.
    (line,) = (line for line in node.log.splitlines() if "multicast" not in line)
    assert cause in line


def test_the_declared_parameters_suffice_to_make_a_retuned_model_again(peer):
    peer.start(**{"models": ["fine"], "fine.base": "sr", "fine.size_px": 128})
    names = [name for name in peer.call(ListParameters, "list_parameters").result.names if "fine." in name]
    values = map(parameter_value_to_python, peer.call(GetParameters, "get_parameters", names=names).values)
    (again,) = Configuration.from_parameters(dict(zip(names, values, strict=True), models=["fine"])).models
    assert (again.base, again.settings["size_px"]) == ("sr", 128)


def test_lifecycle(peer):
    peer.start(autostart=False)
    peer.listen("sr/map")

    def change(transition):
        assert peer.call(ChangeState, "change_state", transition=Transition(id=transition)).success

    assert peer.call(GetState, "get_state").current_state.label == "unconfigured"
    assert not peer.call(
        ChangeState, "change_state", transition=Transition(id=Transition.TRANSITION_ACTIVATE)
    ).success
    for _ in range(2):
        change(Transition.TRANSITION_CONFIGURE)
        change(Transition.TRANSITION_ACTIVATE)
        peer.received["sr/map"].clear()
        peer.connect(RGB)
        change(Transition.TRANSITION_DEACTIVATE)
        peer.until(lambda: not peer.publisher().get_subscription_count())
        change(Transition.TRANSITION_CLEANUP)
        peer.until(lambda: not peer.count_publishers("saliency/sr/map"))
    change(Transition.TRANSITION_UNCONFIGURED_SHUTDOWN)


@pytest.mark.usefixtures("with_plugins")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_two_signals_in_mid_frame_end_it_quietly_and_free_its_shared_memory(peer, number):
    node = peer.start(models=["sr", "slow"])
    peer.listen("sr/map", "slow/map")
    peer.connect(RGB)
    mapped = {Path(line.split()[-1]) for line in Path(f"/proc/{node.pid}/maps").read_text().splitlines()}
    segments = {path for path in mapped if path.match("/dev/shm/fast*") and path.stat().st_size > 10**7}
    said = node.log
    node.send_signal(number)
    node.send_signal(number)
    assert node.wait(60) == 0
    assert all(
        line.startswith("[WARN]") for line in node.log.removeprefix(said).splitlines()
    )  # on the camera
    own_segments = 1 if "fastrtps" in get_rmw_implementation_identifier() else 0
    assert sum(not path.exists() for path in segments) == own_segments  # the other one is this process's


def test_without_vision_msgs_it_still_gives_maps(peer):
    program = (
        "import sys; sys.modules['vision_msgs'] = None;"
        "from saliency_ros.cli.saliency_node import main; main()"
    )
    node = peer.start(command=[sys.executable, "-c", program])
    peer.listen("sr/map", "sr/overlay")
    peer.connect(RGB)
    assert node.log.count("vision_msgs is missing") == 1


def test_the_shipped_configuration_holds_the_defaults():
    parameters = yaml.safe_load((CONFIG / "saliency.yaml").read_text())["/**"]["ros__parameters"]
    shipped, default = Configuration.from_parameters(parameters), Configuration.from_parameters({})
    assert (shipped.settings, shipped.models, shipped.thresholds) == (
        default.settings,
        default.models,
        default.thresholds,
    )
    assert (shipped.focus_shape, shipped.prior) == (default.focus_shape, default.prior)
    displays = yaml.safe_load((CONFIG / "saliency.rviz").read_text())["Visualization Manager"]["Displays"]
    assert [display["Topic"]["Value"] for display in displays] == [
        f"/saliency/{name}/overlay" for name in (*(m.name for m in default.models), "focus")
    ]
