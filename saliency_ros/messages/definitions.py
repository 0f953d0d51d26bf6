"""The wire format of vision_msgs 4.x, which rosbags does not know and no wheel carries."""

VISION_MSGS = {
    "Detection2DArray": ["std_msgs/Header header", "Detection2D[] detections"],
    "Detection2D": [
        "std_msgs/Header header",
        "ObjectHypothesisWithPose[] results",
        "BoundingBox2D bbox",
        "string id",
    ],
    "ObjectHypothesisWithPose": ["ObjectHypothesis hypothesis", "geometry_msgs/PoseWithCovariance pose"],
    "ObjectHypothesis": ["string class_id", "float64 score"],
    "BoundingBox2D": ["vision_msgs/Pose2D center", "float64 size_x", "float64 size_y"],
    "Pose2D": ["vision_msgs/Point2D position", "float64 theta"],
    "Point2D": ["float64 x", "float64 y"],
}
