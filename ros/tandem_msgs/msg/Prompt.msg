# The question that is waiting for an answer. Latched.
string id  # Never used twice. Empty when no question is waiting.
Question question
string wording
sensor_msgs/CompressedImage picture  # Of the candidate; without data for other questions.
