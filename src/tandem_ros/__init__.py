"""Message conversions, the parts that every node shares, and the roles' ROS clients."""
