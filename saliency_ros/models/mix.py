"""A weighted mix of models."""

from collections.abc import Callable
from dataclasses import InitVar, dataclass

import numpy as np

from saliency_ros.arrays import Map
from saliency_ros.errors import SettingError
from saliency_ros.models.base import CameraImage, Model
from saliency_ros.models.composition.wrapper import Wrapper
from saliency_ros.models.registry import split_names
from saliency_ros.settings import Setting, setting

_WEIGHT = Setting(1.0, "", limits=(0.001, 1000))


@dataclass(kw_only=True)
class Mix(Wrapper):
    """The weighted mean of the maps of other models, which `create_part` makes from their names."""

    of: str = setting("gbvs:1,sr:1", "The models to average, as model:weight,model:weight.")
    create_part: InitVar[Callable[[str], Model]]

    def __post_init__(self, create_part: Callable[[str], Model]) -> None:
        weights = parse_weights(self.of, "mix.of")
        self.parts = tuple(map(create_part, weights))
        self._shares = [np.float32(weight / sum(weights.values())) for weight in weights.values()]

    def compute(self, image: CameraImage) -> Map:
        total = np.zeros(image.rgb.shape[:2], np.float32)
        for part, share in zip(self.parts, self._shares, strict=True):
            saliency = part(image.rgb, stamp_ns=image.stamp_ns, camera=image.camera)
            saliency *= share
            total += saliency
        np.minimum(total, 1, out=total)  # the rounded shares may add up to a little more
        return total


def parse_weights(text: str, setting_name: str) -> dict[str, float]:
    """Return the weight of each model in `gbvs:2,sr`. One that is left out is 1."""
    weights = {}
    for term in split_names(text):
        name, colon, weight = term.partition(":")
        if name in weights:
            raise SettingError(f"{setting_name} names {name!r} twice")
        weights[name] = float(
            _WEIGHT.parse(f"the weight of {name} in {setting_name}", weight if colon else 1)
        )
    if not weights:
        raise SettingError(f"{setting_name} must name models, such as gbvs:2,sr:1")
    return weights
