"""The Memories pane: browse, search and change notes and channels."""
