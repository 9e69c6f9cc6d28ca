"""Whether text may be kept at all, and for how long."""

from mnemo.core import clock
from mnemo.core.errors import MnemoError, NotKeptError
from mnemo.core.model import ANONYMOUS, EVERYONE
from mnemo.core.retention import FOREVER
from mnemo.db.database import Database
from mnemo.gate.matching import applying


def why_off(db: Database) -> str | None:
    """Why nothing is saved or recalled just now. What is stored stays, and the person can still browse it."""
    agent = db.scope.agent()
    if db.user == ANONYMOUS:
        return "memory is off for anonymous users"
    if agent.public:
        return f"memory is off for {agent.name}, which is a public agent"
    if not agent.enabled:
        return f"memory is switched off for agent {agent.name}"
    if db.user == EVERYONE and not agent.sharing:
        return f"shared memory is switched off for agent {agent.name}"
    return "memory is paused: `mnemo resume` starts it again" if db.scope.is_paused() else None


class Policy:
    """A snapshot. Making one is refused while no text can be taken."""

    def __init__(self, db: Database) -> None:
        db.catch_up()
        if reason := why_off(db):
            raise NotKeptError(reason)
        if problem := db.writer.scope.state().rules_problem:  # the broken line may be the one that forbids this text
            raise MnemoError(f"{problem}; nothing new is saved until that is mended")
        self._conditions, self._pauses = db.writer.scope.rules().conditions, db.scope.pauses()

    def check(self, text: str, app: str | None = None) -> int | None:
        """Refuses what a condition forbids. Returns the longest retention that a condition gives it, if any does."""
        if not self._conditions:
            return None
        rules = list(applying(self._conditions, text, app))
        for rule in rules:
            if not rule.memory:
                raise NotKeptError(f"the condition in {rule.place} says not to keep this")
        periods = [rule.retention_days for rule in rules if rule.retention_days is not None]
        return FOREVER if FOREVER in periods else max(periods, default=None)

    def check_time(self, time: int | None) -> None:
        """A transcript that is read later still holds what was said during a pause."""
        if (
            self._pauses
            and time is not None
            and any(since <= time <= (until or clock.now()) for since, until in self._pauses)
        ):
            raise NotKeptError("it was said while memory was paused or off")
