# How one of several goals in a row ended.
string goal
string verdict  # "found", "not_found" or "gave_up".
string reason
geometry_msgs/Point[<=1] position  # Of the object found, in the odometry frame.
