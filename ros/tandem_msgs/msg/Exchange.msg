# A question as it was put, and what came back.
Question question
string wording
string answer  # Empty for silence.
Reading reading
