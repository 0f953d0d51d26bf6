"""ROS messages to arrays and objects and back. Duck-typed, so it serves rclpy and rosbags alike."""
