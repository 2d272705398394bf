"""The embedded simulator: scenes, sensors, ground truth, and a simulated oracle and detector."""
