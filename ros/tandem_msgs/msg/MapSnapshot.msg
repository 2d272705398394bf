# The executor's map, with its rooms.
Grid grid
sensor_msgs/Image cells  # 8UC1: 0 unknown, 1 floor, 2 furniture, 3 wall.
Grid room_grid
sensor_msgs/Image rooms  # 32SC1 room numbers, or 0. They hold within one snapshot.
