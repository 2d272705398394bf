# Why a search ended NOT FOUND. Shares and chances are of the floor that fits the goal's words.
uint32 rooms_searched  # Of the named type, or of any if the goal names none.
float64 floor_m2
float64 coverage  # The share of the mapped part where the object would have been detected.
float64 miss_chance  # That the robot would not have found it, were it there and in the open.
float64 left_to_see  # The part of that which more looking could remove.
float64 more_rooms_chance  # That another such room is still unexplored.
float64 next_look  # The most that one more place would remove, for each metre to it.
LookAlike[] look_alikes
string[] unseen  # Where the camera cannot have looked, in words.
Reading goal
