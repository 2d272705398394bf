# A spot from which the robot would see something new.
geometry_msgs/Point position
float64[] headings_rad  # Where to look from there.
geometry_msgs/Point focus  # The middle of what it would see.
float64 unsearched_m2  # Mapped floor not yet seen closely enough.
float64 unexplored_m2  # Floor that may lie beyond the frontiers in view.
