"""Agents, and the row that holds the state of each agent's memory of each user."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

from mnemo.core import clock
from mnemo.core.model import EVERYONE
from mnemo.core.rules import Rules, load_rules
from mnemo.db.connection import OF_THE_SAME_USER, Connection, ScopedTables
from mnemo.db.tables import Channel

NOT_IN_KEYRING, ALSO_IN_KEYRING, ONLY_IN_KEYRING = range(3)  # where the passphrase is
_IN_FORCE = f"(scope = ?1 OR (NOT agent_only AND scope IN {OF_THE_SAME_USER}))"
_SHARED_CHANNEL = {"name": "shared", "description": "For every user of this agent", "purpose": "default"}


@dataclass(frozen=True, slots=True)
class Agent:
    name: str
    enabled: bool
    public: bool  # anyone may talk to it, so it has no memory
    sharing: bool
    auto_accept: bool


@dataclass(frozen=True, slots=True)
class ScopeState:
    rules_stamp: str
    rules_problem: str | None
    active_channel: int | None
    wrapped_key: str | None
    in_keyring: int
    unsettled: int


_STATE = f"SELECT {', '.join(field.name for field in fields(ScopeState))} FROM scope WHERE id = ?"


def find_scope(sql: Connection, agent: str, user: str, first_channels: Sequence[Mapping[str, object]]) -> int:
    """Makes it if need be."""
    query = "SELECT id FROM scope WHERE agent = ? AND user = ?"
    if not sql.value(query, agent, user):
        with sql.writing():
            sql.run("INSERT OR IGNORE INTO agent (name) VALUES (?)", agent)
            for name, channels in ((user, first_channels), (EVERYONE, [_SHARED_CHANNEL])):
                made = sql.run("INSERT OR IGNORE INTO scope (agent, user) VALUES (?, ?)", agent, name)
                if made.rowcount:  # or else another user, or another process, was first
                    sql.insert(Channel, [{"scope": made.lastrowid, **channel} for channel in channels])
    return int(sql.value(query, agent, user))


class ScopeTable(ScopedTables):
    def state(self) -> ScopeState:
        return ScopeState(*self._sql.rows(_STATE, self._scope)[0])

    def rules(self) -> Rules:
        return load_rules(self._sql.value("SELECT rules FROM scope WHERE id = ?", self._scope))

    def set(self, **values: object) -> None:
        changes = ", ".join(f"{name} = ?" for name in values)
        self._sql.run(f"UPDATE scope SET {changes} WHERE id = ?", *values.values(), self._scope)

    def pauses(self) -> list[tuple[int, int | None]]:
        """When each began and ended, in order."""
        return self._sql.rows(f"SELECT since, until FROM pause WHERE {_IN_FORCE} ORDER BY rowid", self._scope)

    def is_paused(self) -> bool:
        return bool(self._sql.value(f"SELECT 1 FROM pause WHERE {_IN_FORCE} AND until IS NULL", self._scope))

    def set_paused(self, paused: bool) -> None:
        with self._sql.writing():
            if not paused:
                self._sql.run(
                    f"UPDATE pause SET until = ?2 WHERE {_IN_FORCE} AND until IS NULL", self._scope, clock.now()
                )
            elif not self.is_paused():
                self._sql.run("INSERT INTO pause (scope, since) VALUES (?, ?)", self._scope, clock.now())

    def agents(self) -> list[Agent]:
        rows = self._sql.rows("SELECT name, enabled, public, sharing, auto_accept FROM agent ORDER BY name")
        return [Agent(name, *map(bool, switches)) for name, *switches in rows]

    def agent(self) -> Agent:
        query = "SELECT name, enabled, public, sharing, auto_accept FROM agent JOIN scope ON agent = name WHERE id = ?"
        name, *switches = self._sql.rows(query, self._scope)[0]
        return Agent(name, *map(bool, switches))

    def set_agent(self, name: str, **switches: bool) -> None:
        """Memory that is switched off has a gap, like one that is paused: what is said meanwhile is never stored."""
        self._sql.run(
            f"UPDATE agent SET {', '.join(f'{each} = ?' for each in switches)} WHERE name = ?", *switches.values(), name
        )
        if switches.get("enabled"):
            self._sql.run(
                "INSERT INTO pause SELECT id, off_since, ?, 1 FROM scope JOIN agent ON agent = name"
                " WHERE name = ? AND off_since IS NOT NULL",
                *(clock.now(), name),
            )
        off_since = "CASE WHEN NOT enabled THEN coalesce(off_since, ?) END"
        self._sql.run(f"UPDATE agent SET off_since = {off_since} WHERE name = ?", clock.now(), name)

    def users(self, agent: str) -> list[str]:
        return self._sql.column("SELECT user FROM scope WHERE agent = ? AND user != ? ORDER BY user", agent, EVERYONE)
