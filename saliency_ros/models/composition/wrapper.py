"""A model made of other models."""

from saliency_ros.arrays import Rgb
from saliency_ros.models.base import Model


class Wrapper(Model):
    """Passes on to `parts` all but `compute`, which subclasses define."""

    zeros_if_uniform = False  # each part decides for itself
    parts: tuple[Model, ...]

    @property
    def history_frames(self) -> int:
        return max(part.history_frames for part in self.parts)

    def reset(self) -> None:
        for part in self.parts:
            part.reset()

    def was_fitted_on(self, rgb: Rgb) -> bool:
        return any(part.was_fitted_on(rgb) for part in self.parts)
