"""The columns of the files to which a run adds its rows."""

from saliency_ros.attention.scores import score_names
from saliency_ros.evaluation.metrics.auc import TARGET_METRICS
from saliency_ros.evaluation.metrics.maps import MAP_METRICS
from saliency_ros.evaluation.store import layout

_KEY = ("index", "sequence", "frame", "stamp_ns", "model")
_FRAME_COLUMNS = (*_KEY, "objects", *MAP_METRICS, "mae", *TARGET_METRICS)
_OBJECT_COLUMNS = (
    *_KEY,
    "object_id",
    "class",
    "pixels",
    "distance_m",
    "occlusion",
    "counted",
    *score_names(),
)

HEADERS = {
    layout.FRAMES: (*_FRAME_COLUMNS, "cc_centred", "sauc_centred", "flicker", "in_sample"),
    layout.OBJECTS: _OBJECT_COLUMNS,
    layout.BASELINE_FRAMES: _FRAME_COLUMNS,
    layout.BASELINE_OBJECTS: _OBJECT_COLUMNS,
}
