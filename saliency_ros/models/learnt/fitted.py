"""What the fitted models share: their weights, and where they take the horizon from."""

from abc import abstractmethod
from dataclasses import dataclass, field

from saliency_ros.arrays import Map, Rgb
from saliency_ros.camera import known_horizon
from saliency_ros.models.base import CameraImage, Model, checked_rgb
from saliency_ros.models.learnt.fingerprints import is_among
from saliency_ros.models.learnt.weights import SHIPPED, Weights, read_weights
from saliency_ros.paths import user_path
from saliency_ros.settings import setting


@dataclass(frozen=True, kw_only=True)
class FittedModel(Model):
    """A model whose numbers come from `saliency fit`. The file is read once, when the model is made."""

    weights: str = setting("", "A file from `saliency fit`; if empty, the non-commercial KITTI weights.")
    horizon: float = setting(
        -1.0,
        "The horizon's row as a share of the height; if negative, the calibration's cy, or a guess.",
        limits=(-1, 1),
    )
    _fitted: Weights = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        path = user_path(self.weights) if self.weights else SHIPPED
        object.__setattr__(self, "_fitted", read_weights(path))

    def compute(self, image: CameraImage) -> Map:
        return self._predict(image.rgb, known_horizon(image.camera, len(image.rgb), self.horizon))

    def was_fitted_on(self, rgb: Rgb) -> bool:
        """Whether this picture, or a copy of it, helped to make the weights, so that it scores too well."""
        return is_among(checked_rgb(rgb), self._fitted.pictures)

    @abstractmethod
    def _predict(self, rgb: Rgb, horizon: float | None) -> Map: ...
