"""Plain values and small pure functions that every other layer uses."""
