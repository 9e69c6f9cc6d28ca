"""The agents, over the shared memory of the one that is open."""

from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget

from mnemo.tui.desk import Desk
from mnemo.tui.pane import Pane
from mnemo.tui.panes.agents.agent_list import AgentList
from mnemo.tui.panes.agents.shared_list import SharedList


class AgentsPane(Pane):
    ACTION_GROUPS = ("list",)
    ABOUT = (
        "Each agent has a memory of its own; the counts are of your notes, never of another user's. Enter opens an "
        "agent's memory. Tab goes to the shared memory, which has keys of its own: every user reads it, and only "
        "administrators change it."
    )
    DEFAULT_CSS = """
    AgentsPane AgentList { height: 40%; }
    AgentsPane SharedList { height: 1fr; }
    AgentsPane SharedList TextPanel { height: 30%; min-height: 4; border-top: solid $border-blurred; padding-left: 2; }
    """

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._agents, self._shared = AgentList(desk), SharedList(desk)

    def compose(self) -> ComposeResult:
        yield self._agents
        yield self._shared

    @property
    def main(self) -> Widget:
        return self._agents.rows

    def reload(self) -> None:
        self._agents.reload()
        self.start(self._shared.reload)

    def hints(self) -> list[Text]:
        return self._shared.hints() if self.screen.focused is self._shared.rows else self._agents.hints()

    def on_descendant_focus(self) -> None:
        self.post_message(self.HintsChanged())

    def action_back(self) -> None:
        self.go_to(self._agents.rows)
