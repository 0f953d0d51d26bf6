import json
import os
import socket

import pytest
from support.commands import saliency

from saliency_ros.ros import transport

PEER_PROFILE = """<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles"><profiles>
<participant profile_name="{name}" is_default_profile="true"><rtps><builtin><initialPeersList>
<locator><udpv4><address>127.0.0.1</address><port>{port}</port></udpv4></locator>
</initialPeersList></builtin></rtps></participant></profiles></dds>"""


@pytest.mark.parametrize("transports", ["", "DEFAULT", "SHM"])
def test_our_profile_is_the_default(transports):
    chosen = transport.large_image_environment({"FASTDDS_BUILTIN_TRANSPORTS": transports})
    assert list(chosen.values()) == [str(transport.PROFILE)]


@pytest.mark.parametrize(
    "own",
    [
        {"FASTRTPS_DEFAULT_PROFILES_FILE": "mine.xml"},
        {"FASTDDS_DEFAULT_PROFILES_FILE": "mine.xml"},
        {"FASTDDS_BUILTIN_TRANSPORTS": "UDPv4"},
        {"FASTDDS_BUILTIN_TRANSPORTS": "UDPv6"},
        {"FASTDDS_BUILTIN_TRANSPORTS": "LARGE_DATA?max_msg_size=1MB"},
        {"FASTDDS_ENVIRONMENT_FILE": "mine.json"},
        {"ROS2_EASY_MODE": "127.0.0.1"},
    ],
)
def test_the_users_own_choice_of_transport_is_left_alone(own):
    assert transport.large_image_environment(own) == {}


def test_confining_removes_every_way_to_another_machine():
    ways = [
        "ROS_DISCOVERY_SERVER",
        "ROS2_EASY_MODE",
        "ROS_STATIC_PEERS",
        "ROS_SUPER_CLIENT",
        "CYCLONEDDS_URI",
    ]
    ways += ["FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_ENVIRONMENT_FILE"]
    environment = dict.fromkeys([*ways, "ROS_LOCALHOST_ONLY", "RMW_IMPLEMENTATION"], "elsewhere")
    transport.confine_to_this_machine(environment)
    assert "elsewhere" not in environment.values()
    assert str(transport.PROFILE) in environment.values()


def test_confining_keeps_cyclone_and_adds_no_segment_to_udp():
    own = {"RMW_IMPLEMENTATION": "rmw_cyclonedds_cpp", "FASTDDS_BUILTIN_TRANSPORTS": "UDPv4"}
    transport.confine_to_this_machine(environment := dict(own))
    assert own.items() <= environment.items()
    assert str(transport.PROFILE) not in environment.values()


def test_replay_sends_nothing_to_the_peers_that_the_user_has_set_up(small_kitti, tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as other:
        other.bind(("127.0.0.1", 0))
        port = other.getsockname()[1]
        for name in ("mine", "DEFAULT_FASTDDS_PROFILES", "DEFAULT_FASTRTPS_PROFILES"):
            (tmp_path / f"{name}.xml").write_text(PEER_PROFILE.format(name=name, port=port))
        server = {"ROS_DISCOVERY_SERVER": f"127.0.0.1:{port}"}
        (tmp_path / "variables.json").write_text(json.dumps(server))
        own = server | {
            "FASTRTPS_DEFAULT_PROFILES_FILE": "mine.xml",
            "FASTDDS_ENVIRONMENT_FILE": "variables.json",
            "RMW_IMPLEMENTATION": "rmw_zenoh_cpp",
        }
        saliency("replay", small_kitti, "--models", "sr", "--out", "out", cwd=tmp_path, env=os.environ | own)
        with pytest.raises(BlockingIOError):
            other.recv(1, socket.MSG_DONTWAIT)
