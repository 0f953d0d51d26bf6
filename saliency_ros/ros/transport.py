"""Environment variables that make DDS carry large images, or keep it on this machine."""

import os
from collections.abc import Mapping, MutableMapping
from importlib.metadata import version
from pathlib import Path

PROFILE = Path(__file__).with_name("large_images.xml")

# Kilted reads the first; Humble and Jazzy read the second.
_PROFILE_VARIABLES = ("FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE")
_HUMBLE_RCLPY, _KILTED_RCLPY = 3, 9
_PROFILES_IN_WORKING_FOLDER = ("DEFAULT_FASTDDS_PROFILES.xml", "DEFAULT_FASTRTPS_PROFILES.xml")
_TRANSPORTS = "FASTDDS_BUILTIN_TRANSPORTS"
_WITH_PLAIN_SHARED_MEMORY = ("", "DEFAULT", "DEFAULTv6", "SHM")
# Each of these can choose transports, and name other machines.
_USER_SETUP_VARIABLES = (*_PROFILE_VARIABLES, "FASTDDS_ENVIRONMENT_FILE", "ROS2_EASY_MODE")
_REMOTE_PEER_VARIABLES = (
    *_USER_SETUP_VARIABLES,
    "CYCLONEDDS_URI",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",  # it overrules the discovery range
    "ROS_STATIC_PEERS",
    "ROS_SUPER_CLIENT",
)
# Zenoh talks through a router, which may lead anywhere.
_CONFINABLE_MIDDLEWARE = ("rmw_fastrtps_cpp", "rmw_fastrtps_dynamic_cpp", "rmw_cyclonedds_cpp")

LARGE_FRAME_ADVICE = (
    "Fast DDS's default shared-memory segment drops large best-effort frames; start the camera with "
    f"{_PROFILE_VARIABLES[0]} (Jazzy, Humble: {_PROFILE_VARIABLES[1]}) set to {PROFILE}, or publish reliably"
)


def large_image_environment(environment: Mapping[str, str] = os.environ) -> dict[str, str]:
    """Return the variables that select our profile, or none if the user has chosen how Fast DDS sends."""
    has_own = any(map(environment.get, _USER_SETUP_VARIABLES)) or any(
        map(os.path.exists, _PROFILES_IN_WORKING_FOLDER)
    )
    return {} if has_own else _profile_for(environment)


def confine_to_this_machine(environment: MutableMapping[str, str] = os.environ) -> None:
    """Set this process and its children up to find only local peers. Call it before importing rclpy."""
    for name in _REMOTE_PEER_VARIABLES:
        environment.pop(name, None)
    if environment.get("RMW_IMPLEMENTATION") not in _CONFINABLE_MIDDLEWARE:
        environment.pop("RMW_IMPLEMENTATION", None)  # the default is Fast DDS
    environment["SKIP_DEFAULT_XML_FILE"] = "1"  # a profile in the working folder
    environment.update(_profile_for(environment))
    if _rclpy_version() <= _HUMBLE_RCLPY:
        environment["ROS_LOCALHOST_ONLY"] = "1"
    else:
        environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"


def _profile_for(environment: Mapping[str, str]) -> dict[str, str]:
    if environment.get(_TRANSPORTS, "") not in _WITH_PLAIN_SHARED_MEMORY:
        return {}
    # Kilted warns if the older variable is set at all.
    return {_PROFILE_VARIABLES[_rclpy_version() < _KILTED_RCLPY]: str(PROFILE)}


def _rclpy_version() -> int:
    return int(version("rclpy").split(".")[0])
