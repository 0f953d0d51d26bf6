"""The settings that every model has."""

from dataclasses import dataclass

from saliency_ros.settings import setting

PRIORS = ("none", "gaussian", "position", "horizon", "vanishing_point")


@dataclass(frozen=True, kw_only=True)
class CommonSettings:
    """In the order in which they act. The defaults leave a model as it is."""

    white_balance: bool = setting(False, "First scale the colours so that their means are equal.")
    exposure: bool = setting(False, "First stretch the levels and bring their mean to mid-grey.")
    prior: str = setting("none", "What to multiply the map by.", choices=PRIORS)
    prior_strength: float = setting(1.0, "Power to which the prior is raised.", limits=(0, 8))
    prior_horizon: float = setting(
        -1.0,
        "The horizon's row as a share of the height; if negative, from the calibration or the picture.",
        limits=(-1, 1),
    )
    prior_weights: str = setting(
        "", "File from `saliency fit` for the position prior, if not the shipped one."
    )
    smooth_frames: int = setting(1, "Number of frames whose maps are averaged.", limits=(1, 16))
