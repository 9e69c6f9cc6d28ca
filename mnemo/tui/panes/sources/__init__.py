"""The Sources pane: the conversations themselves."""
