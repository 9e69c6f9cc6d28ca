"""The Review pane: decide on proposals."""
