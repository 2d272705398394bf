# A depth image and where it was taken from.
sensor_msgs/Image depth_m  # 32FC1. Zero is unknown, never free.
Intrinsics intrinsics
geometry_msgs/Transform camera_pose  # From the optical frame to the odometry frame.
