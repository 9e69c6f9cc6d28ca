"""Agents, and the row that holds the state of each agent's memory of each user."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mnemo.core import clock
from mnemo.core.model import ANONYMOUS, DEFAULT_AGENT, DEFAULT_USER, EVERYONE
from mnemo.core.rules import Rules, load_rules
from mnemo.core.text import suggestion
from mnemo.db.connection import Connection, Row, ScopedTables
from mnemo.db.tables import Channel

NOT_IN_KEYRING, ALSO_IN_KEYRING, ONLY_IN_KEYRING = range(3)  # where the passphrase is
ABSENT = 0  # the id of a scope that was not made, and so has no rows
_SHARED_CHANNEL = {"name": "shared", "description": "For every user of this agent", "purpose": "default"}


@dataclass(frozen=True, slots=True)
class Agent:
    name: str
    enabled: bool = True
    public: bool = False  # anyone may talk to it, so it has no memory
    sharing: bool = True
    auto_accept: bool = False


class ScopeState(NamedTuple):
    rules_stamp: str = ""
    rules_problem: str | None = None
    active_channel: int | None = None
    wrapped_key: str | None = None
    in_keyring: int = NOT_IN_KEYRING
    unsettled: int = 0


class Absence(NamedTuple):
    who: str  # like: agent "scuot"
    hint: str  # the end of a sentence, with the nearest name


_STATE = f"SELECT {', '.join(ScopeState._fields)} FROM scope WHERE id = ?"
_AGENTS = "SELECT name, enabled, public, sharing, auto_accept FROM agent"


def find_scope(sql: Connection, agent: str, user: str) -> int:
    return int(sql.value("SELECT id FROM scope WHERE agent = ? AND user = ?", agent, user) or ABSENT)


def make_scope(sql: Connection, agent: str, user: str, first_channels: Sequence[Mapping[str, object]]) -> None:
    with sql.writing():
        sql.run("INSERT OR IGNORE INTO agent (name) VALUES (?)", agent)
        for name, channels in ((user, first_channels), (EVERYONE, [_SHARED_CHANNEL])):
            made = sql.run("INSERT OR IGNORE INTO scope (agent, user) VALUES (?, ?)", agent, name)
            if made.rowcount:  # or else another user, or another process, was first
                sql.insert(Channel, [{"scope": made.lastrowid, **channel} for channel in channels])


def what_is_absent(sql: Connection, agent: str, user: str) -> list[Absence]:
    """The default names cannot be mistyped, and a known user is expected at any agent."""
    agents = {DEFAULT_AGENT, *sql.column("SELECT name FROM agent")}
    users = {DEFAULT_USER, ANONYMOUS, *sql.column("SELECT user FROM scope")} - {EVERYONE}
    return [
        Absence(f'{noun} "{name}"', suggestion(name, sorted(known)))
        for noun, name, known in (("agent", agent, agents), ("user", user, users))
        if name not in known
    ]


class ScopeTable(ScopedTables):
    def __init__(self, sql: Connection, scope: int, agent: str, user: str) -> None:
        super().__init__(sql, scope)
        self._agent, self._user = agent, user

    def state(self) -> ScopeState:
        return ScopeState(*next(iter(self._sql.rows(_STATE, self._scope)), ()))

    def rules(self) -> Rules:
        return load_rules(self._sql.value("SELECT rules FROM scope WHERE id = ?", self._scope) or "{}")

    def set(self, **values: object) -> None:
        changes = ", ".join(f"{name} = ?" for name in values)
        self._sql.run(f"UPDATE scope SET {changes} WHERE id = ?", *values.values(), self._scope)

    def pauses(self) -> list[tuple[int, int | None]]:
        """When each began and ended, in order."""
        return self._in_force("SELECT since, until FROM pause WHERE {} ORDER BY rowid")

    def is_paused(self) -> bool:
        return bool(self._in_force("SELECT 1 FROM pause WHERE {} AND until IS NULL"))

    def set_paused(self, paused: bool) -> None:
        with self._sql.writing():
            if not paused:
                self._in_force("UPDATE pause SET until = ?3 WHERE {} AND until IS NULL", clock.now())
            elif not self.is_paused():
                self._sql.run("INSERT INTO pause (scope, since) VALUES (?, ?)", self._scope, clock.now())

    def agents(self) -> list[Agent]:
        return [_agent(*row) for row in self._sql.rows(f"{_AGENTS} ORDER BY name")]

    def agent(self) -> Agent:
        return _agent(*next(iter(self._sql.rows(f"{_AGENTS} WHERE name = ?", self._agent)), [self._agent]))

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

    def _in_force(self, query: str, *more: object) -> list[Row]:
        """Runs a query on the pauses that hold here."""
        holds = "(scope = ?1 OR (NOT agent_only AND scope IN (SELECT id FROM scope WHERE user = ?2)))"
        return self._sql.rows(query.format(holds), self._scope, self._user, *more)


def _agent(name: str, *switches: int) -> Agent:
    return Agent(name, *map(bool, switches))
