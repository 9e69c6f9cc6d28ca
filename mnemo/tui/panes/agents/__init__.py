"""The Agents pane: each agent's memory and switches, and the memory that its users share."""
