"""What the robot remembers: instances fused over views, rooms, relations and blocked directions."""
