# A labelled box in one picture.
string category
float64 score  # From 0 to 1; 0.5 speaks neither for nor against the label.
float64[4] box  # Left, top, right and bottom, in pixels.
Share[] colours  # Empty if the detector did not look.
float32[] embedding  # A unit vector for the object's looks, or empty.
