# What the detector looks for.
string wanted  # The goal's category.
string[] categories  # Everything to report, the goal's category included.
