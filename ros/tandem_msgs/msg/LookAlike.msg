# An object of the wanted kind that is not the one.
Instance instance
Reading differs  # Its colour and its room, where those are not the goal's.
bool denied  # The person said no to it.
