import pytest

from saliency_ros.attention.objects import locate_objects
from saliency_ros.evaluation.metrics.census import LabelCensus
from saliency_ros.frame import Box, Detection

CAR = Detection("1", "car", Box(20, 20, 8, 8))
FAR_OFF = Detection("2", "person", Box(300, 300, 8, 8))
CROWD = Detection("3", "person", Box(40, 40, 8, 8), is_group=True)


@pytest.mark.parametrize(
    ("labels", "targets", "warning"),
    [
        ((CAR, CAR, CROWD), "car (2), person (no single objects)", None),
        ((CAR, CAR, FAR_OFF), "car (2)", "1 of 3 objects lie outside their frame or cover no pixel"),
        ((FAR_OFF,), "none", "the labels give no usable object: 1 of 1 objects lie outside"),
        ((CROWD,), "person (no single objects)", "the labels give no usable object: only crowds"),
        ((), "none", "the labels give no usable object: they are all empty"),
    ],
)
def test_the_targets_are_named_and_useless_labels_explained(labels, targets, warning):
    census = LabelCensus()
    census += LabelCensus.of(locate_objects(labels, (64, 96)))
    assert census.describe() == f"Targets: {targets}."
    assert census.warning().startswith(warning) if warning else census.warning() is None
