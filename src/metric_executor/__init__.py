"""Metres: occupancy, coverage, rooms, ray casting, paths and following them."""
