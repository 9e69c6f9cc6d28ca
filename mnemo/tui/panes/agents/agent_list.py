"""The agents, with this user's notes and the switches of each."""

from collections.abc import Iterable
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from mnemo.core.errors import MnemoError
from mnemo.core.text import counted
from mnemo.memory.agents import SWITCHES, AgentSummary
from mnemo.tui.desk import Desk, Reopen
from mnemo.tui.dialogs.choosing import CANCEL, Menu
from mnemo.tui.dialogs.form import Field, Form, changed
from mnemo.tui.dialogs.working import wait_for
from mnemo.tui.text import cell, plain
from mnemo.tui.widgets.chooser import Choice
from mnemo.tui.widgets.drawing import SCROLLBAR
from mnemo.tui.widgets.line import Line
from mnemo.tui.widgets.row_list import GUTTER, RowList

_COLUMNS = {"Notes": 8, "Shared": 7, "Users": 6} | {
    name.replace("_", " ").capitalize(): len(name) + 2 for name in SWITCHES
}


class AgentList(Vertical):
    ACTION_GROUPS = ("agents", "list")

    def __init__(self, desk: Desk) -> None:
        super().__init__(classes="panel")
        self.desk, self._agents = desk, desk.store.agents
        self.rows: RowList[AgentSummary] = RowList(self._draw)
        self._all: list[AgentSummary] = []
        self.border_title = "Agents"

    def compose(self) -> ComposeResult:
        titles = Line()
        titles.show(plain(" " * GUTTER + "Agent", "muted"), right=_columns(_COLUMNS, "muted") + " " * SCROLLBAR)
        yield titles
        yield self.rows

    def hints(self) -> list[Text]:
        hint = self.desk.hint
        rest = map(hint, ["switch_agent", "edit_agent", "new_agent", "clear_agent", "clear_agents", "undo"])
        return [hint("open"), hint("next_panel", "Shared"), *rest]

    def reload(self, go_to: str | None = None) -> None:
        store = self.desk.store
        wanted = go_to or (self.rows.current.name if self.rows.current else store.agent)
        self._all = self._agents.all()
        self.rows.show(self._all, next((row for row, each in enumerate(self._all) if each.name == wanted), None))
        self.border_subtitle = plain(f"you are {store.user}, {'' if store.is_admin() else 'not '}an administrator")

    def action_open(self) -> None:
        if (name := self._current.name) == self.desk.store.agent:
            raise MnemoError(f"the memory of {name} is open already")
        self.app.exit(Reopen(name, f"This is the memory of agent {name}"))

    async def action_switch_agent(self) -> None:
        await self.desk.change(partial(self._agents.set, self._current.name, enabled=not self._current.enabled))

    async def action_edit_agent(self) -> None:
        self.desk.store.require_admin()
        agent = self._current
        fields = [
            Field(switch, "on" if getattr(agent, switch) else "off", choices=("on", "off"), help=about)
            for switch, about in SWITCHES.items()
        ]

        async def save(values: dict[str, str]) -> None:
            switches = {switch: value == "on" for switch, value in changed(fields, values).items()}
            await self.desk.change(partial(self._agents.set, agent.name, **switches))

        await Form(self.desk, f"Agent {agent.name}", fields, save).open()

    async def action_new_agent(self) -> None:
        self.desk.store.require_admin()

        async def save(values: dict[str, str]) -> None:
            await self.desk.change(partial(self._agents.create, values["name"]))
            self.reload(self._agents.get(values["name"]).name)

        explanation = "It starts with an empty memory. `mnemo --agent NAME setup CLIENT` makes a client use it."
        await Form(self.desk, "New agent", [Field("name")], save, "Create", explanation=explanation).open()

    async def action_clear_agent(self) -> None:
        await self._clear(self._current.name, self._current.notes)

    async def action_clear_agents(self) -> None:
        await self._clear(None, sum(agent.notes for agent in self._all))

    async def _clear(self, name: str | None, notes: int) -> None:
        whose = f"agent {name}" if name else "every agent"
        question = plain(
            f"This forgets your {counted(notes, 'note')} with {whose}, and the archived ones. Conversations, shared "
            "notes and other users' notes stay. It can be undone."
        )
        change = partial(self.desk.change, partial(self._agents.clear, name))
        clear = Choice(f"Forget {counted(notes, 'note')}", partial(wait_for, self.desk, "Clearing", change))
        await Menu(self.desk, f"Clear {whose}?", question, [CANCEL, clear]).open()

    @property
    def _current(self) -> AgentSummary:
        return self._all[self.rows.cursor]  # the open agent is always there

    def _draw(self, agent: AgentSummary, width: int) -> Text:
        is_open = agent.name == self.desk.store.agent
        counts = [f"{count:,}" for count in (agent.notes, agent.shared_notes, agent.users)]
        switches = ["on" if getattr(agent, switch) else "off" for switch in SWITCHES]
        name = cell(agent.name + " (open)" * is_open, width - sum(_COLUMNS.values()), "bold" if is_open else "")
        return name + _columns([*counts, *switches], "" if agent.enabled and not agent.public else "muted")


def _columns(values: Iterable[str], style: str) -> Text:
    return Text().join(
        cell(value, width, style, right=True) for value, width in zip(values, _COLUMNS.values(), strict=True)
    )
