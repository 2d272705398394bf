# Where an array lies on the floor. Its rows run along x, and its columns along y.
float64 x_m  # The corner of the first cell.
float64 y_m
float64 cell_m
int64[2] shape
