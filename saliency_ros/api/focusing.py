"""`focus` for a detector in Python."""

from collections.abc import Callable, Sequence
from typing import Any

from saliency_ros.focus.settings import DEFAULT_PRIOR, SHRINK_OVERVIEW, parse_size
from saliency_ros.focus.view import Focus
from saliency_ros.models.registry import build_model, create_model


def create_focus(
    size: Sequence[int] | int,
    *,
    model: str | Callable[..., Any] = DEFAULT_PRIOR,
    shrink_overview: bool = True,
    **settings: object,
) -> Focus:
    """Return a function that packs an overview of a frame, and magnified tiles, into a detector's input.

    Args:
        size: The width and height of the detector's input.
        model: The prior that says where to look: a model's name, a model, or a plain function.
        shrink_overview: Let the overview shrink for more tiles. False finds fewer small objects, and more of
            [the nearest](focus.md#where-it-does-not-pay).
        **settings: That model's settings, such as `weights` or `horizon`.

    Returns:
        A callable: `view = focus(rgb, stamp_ns=None, camera=None)`. `camera` is a frame's, or
        `saliency_ros.camera.Camera(fx, fy, cx, cy)`. `view.image` is RGB uint8 of that size.
        `view.restore(boxes, scores, classes)` takes what the detector found there, after its own suppression,
        and returns the same three arrays for the frame, merged. `view.tiles.windows` are the parts of the
        frame that are shown, and `view.tiles.places` their places in the image; the first is the overview.

    Example:
        >>> frame = saliency_ros.open_source("demo")[0]
        >>> view = saliency_ros.create_focus(size=(416, 416))(frame.rgb)
        >>> view.image.shape
        (416, 416, 3)
        >>> boxes, scores, classes = view.restore([[104, 0, 208, 63]], [0.9], ["car"])
        >>> boxes.round().tolist(), classes.tolist()
        ([[310.0, 0.0, 621.0, 188.0]], ['car'])
    """
    shape, shrinks = parse_size("size", size), bool(SHRINK_OVERVIEW.parse("shrink_overview", shrink_overview))
    prior = (
        create_model(model, **settings)
        if isinstance(model, str)
        else build_model("the prior", settings, create_model, model)
    )
    return Focus(shape, prior, shrink_overview=shrinks)
