# What is known about the space around a point.
Share[] rooms  # The type of room.
Share[] near  # How surely a person would name each category as its landmark.
