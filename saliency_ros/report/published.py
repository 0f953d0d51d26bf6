"""The numbers printed by Maldonado and Giefer (Sensors 21, 6825, 2021; CC BY 4.0), to set beside ours."""

from saliency_ros.attention.scores import THRESHOLDS
from saliency_ros.evaluation.metrics.protocols import PRINTED
from saliency_ros.evaluation.statistics.summary import condition_name
from saliency_ros.evaluation.store.saved_run import SavedRun
from saliency_ros.sources.download import KITTI_FRAMES

MODELS = ("bms", "gbvs", "itti_koch", "sr")

# The F of the energy is printed as 4.632, which cannot give the printed p; its point has slipped.
STATISTICS = {
    ("energy", "anova"): "4.632, for 463.2",
    ("entropy", "friedman"): "352.4",
    ("mae", "friedman"): "379.75",
    ("ps", "friedman"): "1909.3",
}

# Table 1: the difference of the means, and its interval.
TUKEY = {
    ("itti_koch", "bms"): (0.24, 0.21, 0.27),
    ("sr", "bms"): (0.36, 0.33, 0.39),
    ("gbvs", "bms"): (0.07, 0.04, 0.10),
    ("sr", "itti_koch"): (0.12, 0.09, 0.15),
    ("gbvs", "itti_koch"): (-0.17, -0.20, -0.14),
    ("gbvs", "sr"): (-0.29, -0.32, -0.27),
}

# Tables 2 to 4. Every other pair is printed as "< 0.001".
_NEMENYI_PS = {
    (("gbvs", 0.25), ("bms", 0.25)): 0.78,
    (("sr", 0.25), ("itti_koch", 0.25)): 0.81,
    (("gbvs", 0.5), ("itti_koch", 0.25)): 0.96,
    (("gbvs", 0.5), ("sr", 0.25)): 1.00,
    (("itti_koch", 0.5), ("bms", 0.5)): 0.79,
    (("sr", 0.5), ("itti_koch", 0.5)): 0.02,
    (("gbvs", 0.75), ("bms", 0.5)): 0.03,
    (("gbvs", 0.75), ("itti_koch", 0.5)): 0.91,
    (("gbvs", 0.75), ("sr", 0.5)): 0.72,
    (("itti_koch", 0.75), ("bms", 0.75)): 1.00,
}
NEMENYI = {
    "entropy": {frozenset({"itti_koch", "bms"}): 0.08},
    "mae": {frozenset({"gbvs", "bms"}): 0.16},
    "ps": {frozenset(condition_name(*side) for side in pair): p for pair, p in _NEMENYI_PS.items()},
}

# Table 5, by threshold and then by MODELS. The last two columns are exchanged in print, and put right here.
_TABLE_5 = {
    "car": (72.8, 87.7, 12.8, 39.4, 20.4, 68.6, 2.1, 5.8, 2.6, 25.4, 0.0, 0.4),
    "truck": (70.3, 95.0, 26.7, 40.6, 23.8, 87.1, 5.0, 2.0, 5.0, 43.6, 0.0, 0.0),
    "person": (70.0, 86.0, 11.0, 26.0, 29.0, 53.0, 0.0, 4.0, 6.0, 18.0, 0.0, 0.0),
    "bicycle": (53.5, 76.7, 0.0, 16.3, 11.6, 51.2, 0.0, 0.0, 0.0, 11.6, 0.0, 0.0),
    "rider": (69.0, 86.2, 3.4, 20.7, 17.2, 69.0, 0.0, 6.9, 0.0, 20.7, 0.0, 0.0),
    "bus": (52.6, 100.0, 10.5, 42.1, 26.3, 63.2, 0.0, 5.3, 10.5, 31.6, 0.0, 5.3),
    "train": (72.2, 88.9, 22.2, 16.7, 11.1, 72.2, 5.6, 5.6, 0.0, 16.7, 0.0, 0.0),
    "motorcycle": (87.5, 87.5, 0.0, 62.5, 25.0, 75.0, 0.0, 12.5, 0.0, 37.5, 0.0, 0.0),
    "caravan": (100.0, 100.0, 28.6, 57.1, 28.6, 100.0, 0.0, 14.3, 14.3, 42.9, 0.0, 0.0),
    "trailer": (100.0, 60.0, 20.0, 40.0, 0.0, 40.0, 0.0, 0.0, 0.0, 20.0, 0.0, 0.0),
}
_TABLE_5_COLUMNS = [(model, threshold) for threshold in THRESHOLDS for model in MODELS]
SALIENT_PERCENT = {
    (class_name, *column): percent
    for class_name, row in _TABLE_5.items()
    for column, percent in zip(_TABLE_5_COLUMNS, row, strict=True)
}


def is_comparable(results: SavedRun) -> bool:
    """Whether the run repeats the study: its rules, its four models and its frames."""
    study_frames = {f"{index:06d}_10" for index in range(KITTI_FRAMES)}
    return (
        results.protocol == PRINTED
        and set(results.models) == set(MODELS)
        and set(results.frames["frame"]) == study_frames
    )
