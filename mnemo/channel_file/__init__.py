"""channels.yaml: reading it, changing it, and keeping it and the store in step."""
