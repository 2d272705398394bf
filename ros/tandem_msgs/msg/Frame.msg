# A picture, its depth at low resolution, and the body's pose at their stamp.
builtin_interfaces/Time stamp
geometry_msgs/Pose pose
sensor_msgs/CompressedImage rgb
DepthView view
