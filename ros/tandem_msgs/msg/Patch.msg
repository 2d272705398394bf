# A piece of one mapped room, and how well it was searched for an object of some size.
geometry_msgs/Point centre
uint32 room  # Its number in the map, or 0.
float64 floor_m2
# The next three count furniture for more than bare floor, since things stand on and among it.
float64 searched_m2  # Where such an object would have been detected.
float64 missed_m2  # In a key frame, but it could have been missed there.
float64 hidden_m2  # In no key frame.
bool entered  # The robot has stood in it.
