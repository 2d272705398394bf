# An object that may be the one meant.
Instance instance
float64 chance  # That it is the one.
