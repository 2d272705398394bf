"""Times each stage of a search: in Python, through the command line, and on a ROS graph."""
