# Many lists of Shares, one after the other. A message for each Share would be too slow.
string[] names  # Each once.
uint32[] lengths  # How many Shares each list has.
uint32[] keys  # For each Share, the index of its name.
float64[] probabilities
