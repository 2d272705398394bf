# A node of the memory's graph.
string id
string kind  # "object", "room" or "blocked direction".
string name
geometry_msgs/Point position
string colour  # Empty if unknown.
float64 probability
