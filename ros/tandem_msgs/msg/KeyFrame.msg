# A frame with what the grounder made of it, for the recording.
Frame frame
Observation observation
