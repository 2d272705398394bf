# Every node's sign of life, four times a second.
string role  # "navigator", "grounder", "executor", "memory", "oracle" or "body".
string life  # Changes when the node restarts or time jumps back: it has lost what it knew.
string[] problems  # Inputs that are missing or unusable.
rcl_interfaces/Parameter[] settings  # Its own, for the recording.
