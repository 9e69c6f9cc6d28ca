"""The topics that mnemo files notes under by itself. People can name others."""

ABOUT_ME = "about me"
PREFERENCES = "preferences"
CORRECTIONS = "corrections"
DECISIONS = "decisions"
CONVENTIONS = "conventions"
PROJECTS = "projects"
OTHER = "other"
