"""Pixels to meaning: observations, the floor, the 8 x 8 grid and dynamic viewpoints."""
