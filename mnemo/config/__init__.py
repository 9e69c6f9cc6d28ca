"""Where mnemo keeps its files, and the settings that a person writes."""
