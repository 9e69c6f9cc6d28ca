"""The topics that mnemo files notes under by itself. People can name others."""

ABOUT_ME = "about me"
PREFERENCES = "preferences"
CORRECTIONS = "corrections"
DECISIONS = "decisions"
CONVENTIONS = "conventions"
PROJECTS = "projects"
ACTION_ITEMS = "action items"
PARTICIPANTS = "participants"
OTHER = "other"
ALL = (ABOUT_ME, PREFERENCES, CORRECTIONS, DECISIONS, CONVENTIONS, PROJECTS, ACTION_ITEMS, PARTICIPANTS, OTHER)
