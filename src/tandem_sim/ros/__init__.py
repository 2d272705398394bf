"""The simulator as a body on the ROS graph."""
