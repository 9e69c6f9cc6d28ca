"""The hook before one of mnemo's tools: it knows the conversation, which the MCP server does not."""

import pytest
import transcripts as t
from helpers import files_holding
from hooking import event, hook, hook_process, prompt

from mnemo.commands import parse, run

ASKED, NOTE = "Keep in mind that the ferry leaves at nine", "The ferry leaves at nine"
CLIENTS = {
    "claude-code": (f"{t.SESSION}.jsonl", "UserPromptSubmit", "PreToolUse", "mcp__mnemo__"),
    "codex": (f"rollout-1-{t.SESSION}.jsonl", "UserPromptSubmit", "PreToolUse", "mcp__mnemo__"),
    "gemini-cli": ("session-1.jsonl", "BeforeAgent", "BeforeTool", "mcp_mnemo_"),
}


def transcript(client, prompts):
    if client == "codex":
        return [t.codex_meta(), *(t.codex_response("user", text) for text in prompts)]
    if client == "gemini-cli":
        return [t.gemini_header(), *(t.gemini_message(text, "user", text) for text in prompts)]
    return list(map(t.claude_user, prompts))


@pytest.fixture
def call(store, tmp_path):
    """The person types a prompt, the client writes those in `written`, and the agent asks for a tool."""

    def call(client="claude-code", typed=ASKED, written=("Hello", ASKED), tool="remember", given=None, **fields):
        file, on_prompt, on_tool, prefix = CLIENTS[client]
        path = t.write_jsonl(tmp_path / file, transcript(client, written))
        hook(store, on_prompt, transcript=path, prompt=typed)
        arguments = {"note": NOTE} if given is None else given
        return hook(store, on_tool, transcript=path, tool_name=prefix + tool, tool_input=arguments, **fields)

    return call


def refusal(answer):
    if answer.get("decision") == "deny":
        return answer["reason"]
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    return answer["hookSpecificOutput"]["permissionDecisionReason"]


def sources(store, note):
    return [store.conversations.around(ref, 0)[0].text for ref in note.sources]


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("tool", ["remember", "recall", "update_profile", "update_traits", "edit_file"])
def test_a_private_conversation_reaches_no_tool(store, call, client, tool):
    store.conversations.exclude(client, t.SESSION)
    assert "this conversation is private" in refusal(call(client, tool=tool))
    assert not files_holding(store.home.path, "ferry")


def test_nor_does_an_incognito_one_or_its_subagent_or_one_that_is_marked_private(store, call):
    assert call() == {}
    store.conversations.mark_private("conversation:1")
    assert "private" in refusal(call())
    assert "private" in refusal(call(agent_id="a1"))
    assert "incognito" in refusal(call("codex", incognito=True))


def test_other_tools_and_other_conversations_go_on(store):
    store.conversations.exclude("claude-code", t.SESSION)
    assert hook(store, "PreToolUse", tool_name="Bash", tool_input={"command": "ls"}) == {}
    assert hook(store, "PreToolUse", "another", tool_name="mcp__mnemo__remember", tool_input={"note": NOTE}) == {}


def test_a_call_is_refused_when_the_store_cannot_say(home):
    home.mkdir(exist_ok=True)
    (home / "mnemo.db").write_text("not a database " * 100)
    assert "cannot tell" in refusal(hook_process(event("PreToolUse", tool_name="mcp__mnemo__remember")))


@pytest.mark.parametrize("client", CLIENTS)
def test_a_note_is_linked_to_the_prompt_that_it_answers(store, call, client):
    assert call(client) == {}
    assert store.assistant().remember("Another agent saves this meanwhile")[0].sources == ()
    assert sources(store, store.assistant().remember(NOTE)[0]) == [ASKED]


def test_so_is_a_summary_and_the_agents_own_sources_stay(store, call):
    call(tool="summarize_task", given={"task": "Book it", "summary": "Booked the ferry"})
    assert sources(store, store.assistant().summarize_task("Book it", "Booked the ferry")[0]) == [ASKED]
    call(written=())
    assert sorted(sources(store, store.assistant().remember(NOTE, sources=["message:1"])[0])) == ["Hello", ASKED]


@pytest.mark.parametrize(
    "case",
    [
        {"written": ["Hello"]},  # the client has not written the prompt yet
        {"typed": "@memory ferries", "written": [ASKED, "@memory ferries"]},
        {"agent_id": "a1"},
        {"given": {"note": " "}},
        {"given": ["odd"]},
    ],
)
def test_where_the_prompt_is_not_certain_nothing_is_linked(store, call, case):
    prompt(store, ASKED)
    assert call(**case) == {}
    assert store.assistant().remember(NOTE)[0].sources == ()


def test_going_private_afterwards_erases_the_note_too(store, call):
    call()
    store.assistant().remember(NOTE)
    run(store, parse("@memory:private", store), confirmed=True, conversation=("claude-code", t.SESSION))
    assert not files_holding(store.home.path, "ferry")


def test_a_note_goes_to_the_active_channel_or_stays_in_its_conversations_private_one(store, call):
    store.import_files(t.write_jsonl(store.home.path.parent / "old.jsonl", [{"conversation": "old", "text": "Hi"}]))
    store.channels.create("diary", privacy="private")
    call()
    store.conversations.move("conversation:2", "diary")
    assert store.assistant().remember(NOTE, sources=["message:1"])[0].channel == "diary"
    store.channels.use("work")
    call(written=(), given={"note": "Tickets cost ten"})
    note, _ = store.assistant().remember("Tickets cost ten")
    assert (note.channel, len(note.sources)) == ("work", 1)
