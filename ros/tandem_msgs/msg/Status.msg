# How the current or last goal is going. Latched.
string IDLE=idle
string WAITING=waiting
string SEARCHING=searching
string ASKING=asking
string FOUND=found
string NOT_FOUND=not_found
string GAVE_UP=gave_up
string FAILED=failed

string state
string goal_id  # Never used twice.
string goal
Reading reading  # How the goal was understood.
string text  # What the robot is doing and why, or why it ended.
Candidate[] candidates
Exchange[] exchanges
float64 cost  # The sum of the questions' prices.
float64 path_m
geometry_msgs/Point[<=1] position  # Of the object found, in the odometry frame.
