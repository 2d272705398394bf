"""Speech both ways, on local models. Importing this needs the `speech` extra."""
