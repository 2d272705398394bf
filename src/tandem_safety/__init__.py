"""The velocity gate, which runs in each body's process as the last step before the motors."""
