# The simulator's check of a goal against the ground truth. No node of the search reads it.
string goal_id
bool named_target  # The robot named the object that was meant, and has it in sight.
float64[<=1] distance_m  # From the robot to that object, if there is one.
uint32 collisions
