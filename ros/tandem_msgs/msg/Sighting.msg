# A detection lifted to 3D.
Detection detection
Extent extent  # Around the surface that the camera saw.
float64 range_m
float64 size_m  # The side of a square with the box's area, at that range.
bool cut_off  # The object runs out of the picture.
