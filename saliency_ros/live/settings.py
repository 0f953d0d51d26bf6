"""The node's parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from saliency_ros.arrays import Shape
from saliency_ros.attention.ignore import IgnoreMask
from saliency_ros.attention.scores import THRESHOLDS, score_names
from saliency_ros.errors import SettingError
from saliency_ros.focus.settings import DEFAULT_PRIOR, SHRINK_OVERVIEW, parse_size
from saliency_ros.labels import LABEL_CODINGS
from saliency_ros.messages.images import MAP_ENCODINGS
from saliency_ros.models.registry import DEFAULT_MODELS, split_names
from saliency_ros.models.selection import BASE, ModelChoice, choose_models
from saliency_ros.settings import (
    BIT_DEPTH,
    COLOUR_ORDER,
    MAX_REGIONS,
    REGION_BUDGET,
    STAMP_TOLERANCE,
    Setting,
    declared,
    parse_values,
    setting,
    settings_of,
)

_MARGIN = (0, 0.99)
_MAX_THRESHOLDS = 16
_THRESHOLD = Setting(0.5, "", limits=(0, 1))

# Parameters that are lists: default and meaning.
LISTS = {
    "models": (list(DEFAULT_MODELS), "The models to run, or `none`. Each has its own topics and thread."),
    "thresholds": (list(THRESHOLDS), "Levels from 0 to 1, each of which gives an ops score."),
}
READ_ONLY = ("autostart", "image_transport", "reliability")
NO_MODELS = "none"  # `[]` serves too at the start, but ROS cannot store it, since it has no type

FOCUS = "focus"
FOCUS_SIZE, FOCUS_MODEL = "focus.size", "focus.model"
FOCUS_SHRINK = f"{FOCUS}.shrink_overview"
FOCUS_SETTINGS = {
    FOCUS_SIZE: Setting("416x416", "The detector's input: `640x384`, `[640, 384]` or one side, width first."),
    FOCUS_MODEL: Setting(DEFAULT_PRIOR, "The model that says where to magnify; it need not be in `models`."),
    FOCUS_SHRINK: SHRINK_OVERVIEW,
}
_RESERVED = (
    "focus cannot be a model's name: it runs whenever someone listens to ~/focus/image, "
    f"and `models: {NO_MODELS}` runs it alone"
)


@dataclass(frozen=True, kw_only=True)
class NodeSettings:
    """The parameters that are single values."""

    map_encoding: str = setting("mono8", "Encoding of the maps.", choices=MAP_ENCODINGS)
    label_encoding: str = setting("kitti", "How `instances` codes its objects.", choices=LABEL_CODINGS)
    image_transport: str = setting(
        "raw", "Whether to read `image` or `image/compressed`.", choices=["raw", "compressed"]
    )
    reliability: str = setting(
        "auto",
        "QoS of the image input; auto follows the camera.",
        choices=["auto", "reliable", "best_effort"],
    )
    bit_depth: int = declared(BIT_DEPTH)
    colour_order: str = declared(COLOUR_ORDER)
    stamp_tolerance_ms: float = declared(STAMP_TOLERANCE)
    history_frames: int = setting(60, "Frames kept for objects that come late.", limits=(1, 1000))
    history_mb: int = setting(400, "Memory for those frames and their maps.", limits=(1, 100_000))
    region_budget: float = declared(REGION_BUDGET)
    max_regions: int = declared(MAX_REGIONS)
    ignore_mask: str = setting("", "Path of a picture that is white where nothing is salient.")
    ignore_top: float = setting(0.0, "Share of the height to ignore at the top.", limits=_MARGIN)
    ignore_bottom: float = setting(0.0, "Share of the height to ignore at the bottom.", limits=_MARGIN)
    ignore_left: float = setting(0.0, "Share of the width to ignore on the left.", limits=_MARGIN)
    ignore_right: float = setting(0.0, "Share of the width to ignore on the right.", limits=_MARGIN)
    camera_timeout_s: float = setting(2.0, "Silence after which the camera is stale.", limits=(0.1, 3600))
    autostart: bool = setting(True, "Configure and activate at once; false waits for a lifecycle manager.")


@dataclass(frozen=True)
class Configuration:
    """All parameters, checked. A change replaces the whole, so that no thread sees half of one."""

    settings: NodeSettings
    models: Sequence[ModelChoice]
    thresholds: tuple[float, ...]
    ignore: IgnoreMask
    focus_shape: Shape
    prior: ModelChoice
    shrink_overview: bool

    @classmethod
    def from_parameters(cls, values: Mapping[str, object]) -> "Configuration":
        """Check parameters by name; those left out take their defaults."""
        if f"{FOCUS}.{BASE}" in values:
            raise SettingError(_RESERVED)
        assignments = {
            name: value for name, value in values.items() if name.rpartition(".")[0] not in ("", FOCUS)
        }
        own = {name: value for name, value in values.items() if name not in (*assignments, *LISTS)}
        shape = parse_size(FOCUS_SIZE, own.pop(FOCUS_SIZE, FOCUS_SETTINGS[FOCUS_SIZE].default))
        parsed = parse_values(settings_of(NodeSettings) | FOCUS_SETTINGS, own, prefix="")
        prior = parsed.pop(FOCUS_MODEL, DEFAULT_PRIOR)
        shrinks = parsed.pop(FOCUS_SHRINK, SHRINK_OVERVIEW.default)
        settings = NodeSettings(**parsed)
        names = [str(name) for name in _as_list(values.get("models", DEFAULT_MODELS))]
        names = [] if names in ([NO_MODELS], [""]) else names
        if FOCUS in (*names, prior):
            raise SettingError(_RESERVED)
        ignore = IgnoreMask(
            settings.ignore_mask,
            top=settings.ignore_top,
            bottom=settings.ignore_bottom,
            left=settings.ignore_left,
            right=settings.ignore_right,
        )
        chosen = names if prior in names else [*names, prior]
        choices = choose_models(chosen, assignments)
        thresholds = _thresholds(_as_list(values.get("thresholds", THRESHOLDS)))
        return cls(
            settings, choices[: len(names)], thresholds, ignore, shape, choices[chosen.index(prior)], shrinks
        )


def _as_list(value: object) -> list[object]:
    if isinstance(value, str):
        return list(split_names(value.strip("()")))  # launch's SetParameter sends a list as a Python tuple
    return list(value) if isinstance(value, Sequence) else [] if value is None else [value]


def _thresholds(given: list[object]) -> tuple[float, ...]:
    levels = tuple(abs(float(_THRESHOLD.parse("each of thresholds", level))) for level in given)
    names = score_names(levels)
    if not 1 <= len(levels) <= _MAX_THRESHOLDS or len(set(names)) < len(names):
        raise SettingError(f"thresholds must be 1 to {_MAX_THRESHOLDS} different levels, not {list(levels)}")
    return levels
