"""The oracle bridge node, and the terminal that talks to the graph."""
