"""Every action of the app. Keys, the footer, help, the command palette and docs/keys.md all come from this table.

A widget offers the actions of the groups in its `ACTION_GROUPS`, as methods named `action_<name>`.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Action:
    group: str
    name: str
    keys: str  # the defaults; config.toml can replace them
    label: str
    help: str
    while_typing: bool = False  # its keys work in a text field too, unless they type a character


GROUP_TITLES = {
    "memories": "Memories",
    "channels": "Channels",
    "review": "Review",
    "sources": "Sources",
    "soul": "Soul",
    "profile": "Profile",
    "merge": "Merge",
    "analytics": "Analytics",
    "agents": "Agents",
    "marks": "Marking",
    "list": "Moving around",
    "form": "Forms",
    "app": "Everywhere",
}

_TABLE = [
    Action("memories", "search", "/", "Search", "Search these notes as you type"),
    Action("memories", "new", "n", "New", "Write a new note"),
    Action("memories", "edit", "e", "Edit", "Edit the note"),
    Action("memories", "forget", "d,delete", "Forget", "Forget the note; its conversation stays"),
    Action("memories", "pin", "p", "Pin", "Pin or unpin the note"),
    Action("memories", "move", "m", "Move", "Move the note to another channel"),
    Action("memories", "restore", "r", "Restore", "Restore a forgotten or archived note"),
    Action("memories", "erase", "X", "Erase", "Erase the note from the disk, for good"),
    Action("memories", "show_source", "s", "Source", "Go to the message that the note came from"),
    Action("memories", "on_chain", "a", "Algorand", "Publish the note on Algorand, or see what is there"),
    Action("memories", "sort", "o", "Sort", "Sort by newest, oldest, text or key"),
    Action("memories", "group", "t", "Topics", "Group by topic, or stop grouping"),
    Action("channels", "pick_channel", "c", "Channel", "Go to a channel, to Archived or to Forgotten"),
    Action("channels", "next_channel", "]", "Next channel", "Go to the next channel"),
    Action("channels", "previous_channel", "[", "Previous channel", "Go to the previous channel"),
    Action("channels", "new_channel", "N", "New channel", "Create a channel"),
    Action("channels", "edit_channel", "E", "Edit channel", "Rename the channel, or change its settings"),
    Action("channels", "archive_channel", "A", "Archive channel", "Archive the channel, or restore an archived one"),
    Action("channels", "clear_channel", "C", "Clear channel", "Forget all of the channel's notes"),
    Action("review", "accept", "a", "Accept", "Accept the proposal as a note"),
    Action("review", "edit_and_accept", "e", "Edit", "Edit the proposal, then accept it"),
    Action("review", "reject", "d,delete", "Reject", "Reject the proposal for good"),
    Action("review", "skip", "s", "Skip", "Send the proposal to the back of the queue"),
    Action("sources", "search_messages", "/", "Search", "Search the messages as you type"),
    Action("sources", "note_from_message", "n", "New note", "Make a note from the message"),
    Action("sources", "show_note", "s", "Its note", "Go to the note that came from the message"),
    Action("sources", "private", "p", "Private", "Keep the conversation out of search, recall and review, or stop"),
    Action("sources", "move_conversation", "m", "Move", "Move the conversation to another channel"),
    Action("sources", "delete_conversation", "X,delete", "Delete", "Erase the conversation for good; its notes stay"),
    Action("sources", "filter_channel", "c", "Channel", "Show one channel's conversations, or all"),
    Action("sources", "show_private", "P", "Show private", "Show or hide private conversations"),
    Action("soul", "add_trait", "n", "New trait", "Add a trait under today's date"),
    Action("soul", "edit_trait", "e", "Edit", "Edit the trait"),
    Action("soul", "remove_trait", "d,delete", "Remove", "Remove the trait"),
    Action("soul", "edit_soul", "E", "Edit file", "Edit the whole file here"),
    Action("soul", "soul_in_editor", "o", "$EDITOR", "Edit the whole file in your own editor"),
    Action("soul", "pick_file", "c", "Files", "Open another memory file, or make one"),
    Action("profile", "add_row", "n", "New row", "Add a row to the section"),
    Action("profile", "edit_row", "e", "Edit", "Edit the row"),
    Action("profile", "remove_row", "d,delete", "Remove", "Remove the row"),
    Action("profile", "edit_profile", "E", "Edit file", "Edit the whole file here"),
    Action("profile", "profile_in_editor", "o", "$EDITOR", "Edit the whole file in your own editor"),
    Action("profile", "pick_profile", "c", "Whose", "Show your profile, a guest's or a group's"),
    Action("analytics", "next_period", "],t", "Period", "Show a longer period"),
    Action("analytics", "previous_period", "[", "Shorter", "Show a shorter period"),
    Action("merge", "keep_all", "b", "Keep both", "Keep all of a conflict's notes"),
    Action("marks", "mark", "space", "Mark", "Mark or unmark the row; actions then apply to all marked rows"),
    Action("marks", "mark_all", "*", "Mark all", "Mark every row, or none"),
    Action("list", "down", "down,j", "Down", "Move down", while_typing=True),
    Action("list", "up", "up,k", "Up", "Move up", while_typing=True),
    Action("list", "page_down", "pagedown,ctrl+d", "Page down", "Move a page down"),
    Action("list", "page_up", "pageup,ctrl+u", "Page up", "Move a page up"),
    Action("list", "top", "home,g", "Top", "Go to the top"),
    Action("list", "bottom", "end,G", "Bottom", "Go to the bottom"),
    Action("list", "left", "left,h", "Left", "Go to the panel, or the choice, on the left"),
    Action("list", "right", "right,l", "Right", "Go to the panel, or the choice, on the right"),
    Action("list", "open", "enter", "Open", "Open the row, or go on", while_typing=True),
    Action("list", "back", "escape", "Back", "Go back, or clear the marks or the search", while_typing=True),
    Action("form", "save", "enter,ctrl+s", "Save", "Save the form", while_typing=True),
    Action("form", "new_line", "ctrl+j,shift+enter", "New line", "Start a new line in a note", while_typing=True),
    Action("app", "next_panel", "tab", "Next panel", "Focus the next panel or field", while_typing=True),
    Action("app", "previous_panel", "shift+tab", "Previous panel", "Focus the one before", while_typing=True),
    Action("app", "show_memories", "1", "Memories", "Show the Memories pane"),
    Action("app", "show_review", "2", "Review", "Show the Review pane"),
    Action("app", "show_sources", "3", "Sources", "Show the Sources pane"),
    Action("app", "show_soul", "4", "Soul", "Show the Soul pane"),
    Action("app", "show_profile", "5", "Profile", "Show the Profile pane"),
    Action("app", "show_merge", "6", "Merge", "Show the Merge pane"),
    Action("app", "show_analytics", "7", "Analytics", "Show the Analytics pane"),
    Action("app", "show_agents", "8", "Agents", "Show the Agents pane"),
    Action("app", "undo", "u", "Undo", "Undo your last change"),
    Action("app", "import_files", "i", "Import", "Import conversations or notes"),
    Action("app", "try_recall", "R", "Try a prompt", "See what an agent would be given for a prompt, and why"),
    Action("app", "theme", "T", "Theme", "Choose a theme"),
    Action("app", "palette", "ctrl+p,:", "Commands", "Find a command by name", while_typing=True),
    Action("app", "help", "?", "Help", "Show the keys of this pane"),
    Action("app", "quit", "q,ctrl+c", "Quit", "Quit mnemo"),
]
ACTIONS = {action.name: action for action in _TABLE}

# Groups that are in force together, and so cannot share a key.
LIVE_TOGETHER = [
    {"memories", "channels", "marks", "list", "app"},
    {"review", "marks", "list", "app"},
    {"sources", "list", "app"},
    {"merge", "marks", "list", "app"},
    {"soul", "list", "app"},
    {"profile", "list", "app"},
    {"analytics", "list", "app"},
    {"agents", "list", "app"},
    {"form"},
]
