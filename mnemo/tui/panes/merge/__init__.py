"""The Merge pane: a wizard that joins channels."""
