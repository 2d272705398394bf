# An entry of Spatial Memory: the robot could not get from a pose to a point.
geometry_msgs/Pose start
geometry_msgs/Point goal
builtin_interfaces/Time stamp
