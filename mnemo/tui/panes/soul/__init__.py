"""The Soul pane."""
