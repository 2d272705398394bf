# Where a key frame shows something.
builtin_interfaces/Time stamp
float64[4] box  # Left, top, right and bottom, in pixels.
