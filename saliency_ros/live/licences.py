"""What the log says about a model's weights."""

from collections.abc import Iterator

from saliency_ros.models.learnt.fitted import FittedModel
from saliency_ros.models.registry import model_class
from saliency_ros.models.selection import ModelChoice


def weights_notes(choice: ModelChoice) -> Iterator[str]:
    """Yield a line for the model, and for each part of a mix, if it has weights."""
    for model in choice.with_parts():
        if "weights" in model.settings:
            terms = ", which is non-commercial" if issubclass(model_class(model.base), FittedModel) else ""
            weights = model.settings["weights"] or f"its shipped weights; mind their licence{terms}"
            yield f"{model.name} uses {weights}"
