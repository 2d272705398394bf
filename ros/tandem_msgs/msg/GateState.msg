# The state of the body's safety gate. Latched.
bool latched  # Stop was pressed, and Reset has not been.
string cause  # Why the gate is holding the robot back; empty if it is not.
