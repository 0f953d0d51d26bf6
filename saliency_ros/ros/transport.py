"""Environment variables that make DDS carry large images. Launch files import this."""

import os
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

PROFILE = Path(__file__).with_name("large_images.xml")

# Kilted reads the first; Humble and Jazzy read the second.
_PROFILE_VARIABLES = ("FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE")
_KILTED_RCLPY = 9
_PROFILES_IN_WORKING_FOLDER = ("DEFAULT_FASTDDS_PROFILES.xml", "DEFAULT_FASTRTPS_PROFILES.xml")

LARGE_FRAME_CURE = (
    "Fast DDS's default shared-memory segment drops large best-effort frames; start the camera with "
    f"{_PROFILE_VARIABLES[0]} (Jazzy, Humble: {_PROFILE_VARIABLES[1]}) set to {PROFILE}, or publish reliably"
)


def large_image_environment(environment: Mapping[str, str] = os.environ) -> dict[str, str]:
    """Return the variables that select our profile, or none if the user has a profile."""
    has_own = any(map(environment.get, _PROFILE_VARIABLES)) or any(
        map(os.path.exists, _PROFILES_IN_WORKING_FOLDER)
    )
    # Kilted warns if the older variable is set at all.
    variable = _PROFILE_VARIABLES[int(version("rclpy").split(".")[0]) < _KILTED_RCLPY]
    return {} if has_own else {variable: str(PROFILE)}


def local_environment(environment: Mapping[str, str] = os.environ) -> dict[str, str]:
    """Return the variables that keep DDS on this machine."""
    if environment.get("ROS_DISTRO") == "humble":
        return {"ROS_LOCALHOST_ONLY": "1"}
    return {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": ""}
