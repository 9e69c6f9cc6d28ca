"""Named agents and their switches. A user sees how much each agent remembers of them, and never of anyone else."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

from mnemo.core.errors import MnemoError, NotFoundError
from mnemo.core.model import EVERYONE, Outcome, State, View
from mnemo.core.text import counted, shorten, suggestion
from mnemo.db.database import Database
from mnemo.gate import clean
from mnemo.gate.routing import FIRST_CHANNELS
from mnemo.memory.published import what_stays

SWITCHES = {
    "enabled": "Memory is on; off keeps what is stored",
    "public": "Anyone may talk to it, so it has no memory",
    "sharing": "Its users have a shared memory",
    "auto_accept": "Confident proposals become notes without asking",
}


@dataclass(frozen=True, slots=True)
class AgentSummary:
    name: str
    enabled: bool
    public: bool
    sharing: bool
    auto_accept: bool
    users: int
    notes: int  # this user's own
    shared_notes: int


class Agents:
    def __init__(self, db: Database, require_admin: Callable[[], None]) -> None:
        self._db, self._require_admin = db, require_admin

    def all(self) -> list[AgentSummary]:
        summaries = []
        for agent in self._db.scope.agents():
            users = self._db.scope.users(agent.name)
            own = self._db.sibling(agent.name, self._db.user) if self._db.user in users else None
            counts = (
                own.notes.count_active() if own else 0,
                self._db.sibling(agent.name, EVERYONE).notes.count_active(),
            )
            summaries.append(AgentSummary(**asdict(agent), users=len(users), notes=counts[0], shared_notes=counts[1]))
        return summaries

    def get(self, name: str) -> AgentSummary:
        agents = {agent.name: agent for agent in self.all()}
        if (wanted := clean.actor_name(name, "an agent")) not in agents:
            raise NotFoundError(f'there is no agent "{shorten(name, 64)}"{suggestion(wanted, agents)}')
        return agents[wanted]

    def create(self, name: str) -> Outcome:
        self._require_admin()
        name = clean.actor_name(name, "an agent")
        if any(agent.name == name for agent in self._db.scope.agents()):
            raise MnemoError(f"there is already an agent named {name}")
        self._db.sibling(name, self._db.user, FIRST_CHANNELS)
        return Outcome(f"Created agent {name}", None)

    def set(self, name: str, **switches: bool | None) -> Outcome:
        """Takes the names in `SWITCHES`."""
        self._require_admin()
        if unknown := switches.keys() - SWITCHES.keys():
            raise MnemoError(f"an agent has no switch {min(unknown)}; it has {', '.join(SWITCHES)}")
        given = {switch: bool(value) for switch, value in switches.items() if value is not None}
        with self._db.writing():
            name = self.get(name).name
            if given:
                self._db.scope.set_agent(name, **given)
        told = ", ".join(
            f"{switch.replace('enabled', 'memory')} {'on' if value else 'off'}" for switch, value in given.items()
        )
        return Outcome(f"Agent {name}: {told or 'nothing changed'}", None)

    def clear(self, name: str | None = None) -> Outcome:
        """Forgets this user's notes with one agent, or with all. One undo brings them back."""
        db = self._db
        with db.journal.record() as change:
            agents = [self.get(name).name] if name is not None else [agent.name for agent in db.scope.agents()]
            parts = [db.sibling(agent, db.user) for agent in agents if db.user in db.scope.users(agent)]
            notes = [
                note
                for part in parts
                for state in (State.ACTIVE, State.ARCHIVED)
                for note in part.notes.ids(View(state=state))
            ]
            db.notes.update(change, notes, state=State.FORGOTTEN, state_reason=None)
            whose = "every agent" if name is None else f"agent {agents[0]}"
            stays = "".join(what_stays(part, notes) for part in parts)
            return change.finish(f"Cleared {whose}: forgot {counted(len(notes), 'note')}{stays}", notes)
