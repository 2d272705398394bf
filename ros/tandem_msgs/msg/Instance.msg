# An object, fused over every view of it.
uint32 id
string category
float64 probability  # That it exists and is of this category.
Extent extent
Share[] colours
geometry_msgs/Point[] seen_from
builtin_interfaces/Time last_seen
Glimpse best_view
float32[] embedding
