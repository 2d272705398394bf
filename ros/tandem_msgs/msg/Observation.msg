# One frame that the detector really saw, also if it saw nothing there.
builtin_interfaces/Time stamp
geometry_msgs/Pose pose  # The body's, at the stamp.
DepthView view  # Coarse depth, to tell what the frame could have shown.
Watch watch
Sighting[] sightings
Share[] rooms  # The type of room that the frame shows.
