# An axis-aligned box in the odometry frame, in metres.
geometry_msgs/Point low
geometry_msgs/Point high
