"""The navigator node."""
