"""vision_msgs/Detection2DArray: boxes in, and boxes with scores out."""

from collections.abc import Iterable, Sequence

import numpy as np

from saliency_ros.attention.objects import check_object_count
from saliency_ros.attention.scores import Scores
from saliency_ros.errors import FrameError
from saliency_ros.frame import Box, Detection
from saliency_ros.messages.kit import DETECTIONS, Message, MessageKit

SCORE_PREFIX = "saliency/"


def decode_detections(message: Message) -> tuple[Detection, ...]:
    """Return the boxes in their order, each with its most likely class and the score of that."""
    check_object_count(len(message.detections))
    try:
        return tuple(_decode_detection(detection) for detection in message.detections)
    except AttributeError as error:
        raise FrameError(f"the boxes have a layout that no release of vision_msgs has: {error}") from error


def encode_detections(kit: MessageKit, header: Message, detections: Sequence[Detection]) -> Message:
    """Return labelled boxes, each certain of its class."""
    return _encode(kit, header, detections, ([(detection.class_name, 1.0)] for detection in detections))


def encode_found(kit: MessageKit, header: Message, detections: Sequence[Detection]) -> Message:
    """Return a detector's boxes, each with its class and confidence if it came with a result."""
    results = (
        [] if found.score is None else [(found.class_name, float(found.score))] for found in detections
    )
    return _encode(kit, header, detections, results)


def encode_scores(
    kit: MessageKit, header: Message, detections: Sequence[Detection], names: Sequence[str], scores: Scores
) -> Message:
    """Return the boxes with scores as their only results, so that none is taken for a class confidence."""
    class_ids = [SCORE_PREFIX + name for name in names]
    return _encode(kit, header, detections, (zip(class_ids, row, strict=True) for row in scores.tolist()))


def decode_scores(message: Message, names: Sequence[str]) -> Scores:
    """Return the named scores of what `encode_scores` made."""
    rows = [
        {result.hypothesis.class_id: result.hypothesis.score for result in detection.results}
        for detection in message.detections
    ]
    return np.array([[row[SCORE_PREFIX + name] for name in names] for row in rows]).reshape(-1, len(names))


def _decode_detection(detection: Message) -> Detection:
    """Before vision_msgs 4, as in old bags, the centre and the hypothesis were not nested, and ids differ."""
    bbox, position = detection.bbox, getattr(detection.bbox.center, "position", detection.bbox.center)
    hypotheses = [getattr(result, "hypothesis", result) for result in detection.results]
    best = max(hypotheses, key=lambda hypothesis: hypothesis.score, default=None)
    class_name = "" if best is None else str(best.class_id if hasattr(best, "class_id") else best.id)
    box = Box(position.x, position.y, bbox.size_x, bbox.size_y, bbox.center.theta)
    score = None if best is None or class_name.startswith(SCORE_PREFIX) else best.score
    object_id = getattr(detection, "id", getattr(detection, "tracking_id", ""))
    return Detection(object_id, class_name, box, score=score)


def _encode(
    kit: MessageKit,
    header: Message,
    detections: Sequence[Detection],
    results: Iterable[Iterable[tuple[str, float]]],
) -> Message:
    detection_type = kit.types["vision_msgs/msg/Detection2D"]
    result_type = kit.types["vision_msgs/msg/ObjectHypothesisWithPose"]
    hypothesis_type = kit.types["vision_msgs/msg/ObjectHypothesis"]
    pose = _no_pose(kit)  # shared, because making one for each result would be most of the work
    encoded = [
        detection_type(
            header=header,
            results=[
                result_type(hypothesis=hypothesis_type(class_id=class_id, score=score), pose=pose)
                for class_id, score in own_results
            ],
            bbox=_encode_box(kit, detection.box),
            id=detection.id,
        )
        for detection, own_results in zip(detections, results, strict=True)
    ]
    return kit.types[DETECTIONS](header=header, detections=encoded)


def _encode_box(kit: MessageKit, box: Box) -> Message:
    position = kit.types["vision_msgs/msg/Point2D"](x=float(box.center_x), y=float(box.center_y))
    center = kit.types["vision_msgs/msg/Pose2D"](position=position, theta=float(box.theta_rad))
    box_type = kit.types["vision_msgs/msg/BoundingBox2D"]
    return box_type(center=center, size_x=float(box.width), size_y=float(box.height))


def _no_pose(kit: MessageKit) -> Message:
    pose = kit.types["geometry_msgs/msg/Pose"](
        position=kit.types["geometry_msgs/msg/Point"](x=0.0, y=0.0, z=0.0),
        orientation=kit.types["geometry_msgs/msg/Quaternion"](x=0.0, y=0.0, z=0.0, w=1.0),
    )
    return kit.types["geometry_msgs/msg/PoseWithCovariance"](pose=pose, covariance=np.zeros(36))
