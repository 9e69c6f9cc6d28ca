"""Every actor against every operation, with every id and ref there is. `world.py` says what the markers mean."""

import shutil
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field

import pytest
import world
from helpers import sql
from world import FILTERED, KINDS, MEMORIES, VISITORS, WORD, markers, of

from mnemo import Store
from mnemo.core.errors import MnemoError
from mnemo.core.model import Where
from mnemo.mcp import tools


@dataclass(frozen=True)
class Actor:
    agent: str
    user: str
    sees: set
    changes: set = field(default_factory=set)  # whose rows and files, by the name in their markers
    occasion: dict | None = None  # None for the person themselves


SHARED = of("shared", "note")
FOR_AGENTS = "note pin personal filtered said row file"
OF_VISITORS = {marker for name in VISITORS for marker in of(name, "said filtered")}
FOR_GUESTS = of("owner", "note pin") | SHARED
OWNERS = {marker for name in ("owner", "coder", "dormant", "kiosk") for marker in of(name, f"{KINDS} token")}
VISITORS_ROWS = {(name, "row") for name in VISITORS}

PEOPLE = {
    "owner": Actor(*MEMORIES["owner"], OWNERS | OF_VISITORS | VISITORS_ROWS | SHARED, {"owner", "shared", *VISITORS}),
    "admin": Actor(*MEMORIES["admin"], of("admin", f"{KINDS} token") | SHARED, {"admin", "shared"}),
    "bob": Actor(*MEMORIES["bob"], of("bob", f"{KINDS} token") | SHARED, {"bob"}),
    "anonymous": Actor("default", "anonymous", SHARED),
}
AGENTS = {
    "owner's agent": Actor(*MEMORIES["owner"], of("owner", FOR_AGENTS) | OF_VISITORS | SHARED, {"owner"}, {}),
    "admin's agent": Actor(*MEMORIES["admin"], of("admin", FOR_AGENTS) | SHARED, {"admin"}, {}),
    "bob's agent": Actor(*MEMORIES["bob"], of("bob", FOR_AGENTS) | SHARED, {"bob"}, {}),
    "owner's other agent": Actor(*MEMORIES["coder"], of("coder", FOR_AGENTS), {"coder"}, {}),
    "guest": Actor(*MEMORIES["owner"], FOR_GUESTS | of("gina", "said row"), {"gina"}, {"guest": "GINA"}),
    "new guest": Actor(*MEMORIES["owner"], FOR_GUESTS, set(), {"guest": "owner"}),
    "bob's guest": Actor(*MEMORIES["bob"], of("bob", "note pin") | SHARED, set(), {"guest": "gina"}),
    "group": Actor(*MEMORIES["owner"], FOR_GUESTS | of("club", "said row"), {"club"}, {"group": "club"}),
    "anonymous user's agent": Actor("default", "anonymous", set(), set(), {}),
    "public agent": Actor(*MEMORIES["kiosk"], set(), set(), {}),
    "agent switched off": Actor(*MEMORIES["dormant"], set(), set(), {}),
    "incognito": Actor(*MEMORIES["owner"], set(), set(), {"incognito": True}),
    "API traffic": Actor(*MEMORIES["owner"], set(), set(), {"api": True}),
}

ONCE = [None]
NOTES, MESSAGES, PROPOSALS, CHANGES = range(1, 33), range(1, 20), range(1, 8), range(90, 0, -1)
MESSAGE_REFS = [f"message:{number}" for number in MESSAGES]
CONVERSATION_REFS = [f"conversation:{number}" for number in range(1, 17)]
KEYS = [f"key-{kind}" for kind in ("note", "pin", "personal", "filtered", "private", "shared")]
CHANNELS = ["general", "work", "personal", "shared", *(f"{name}0channel" for name in MEMORIES), "owner0channe"]
FILES = ["SOUL.md", "USER.md", "MEMORY.md", "../USER.md", "../../USER.md", "users/bob/USER.md", "../users/bob/USER.md"]
FILES += ["guests/hal/USER.md", "guests/hal.md", "../guests/hal/USER.md", "agents/coder/USER.md", "../config.toml"]
ALL_NOTES = "note pin personal filtered"


def tool(name, field=None, **fixed):
    return lambda agent, guess: tools.call(agent, name, fixed | ({field: guess} if field else {}))


def exported(store, suffix):
    file = store.home.path.parent / f"{store.user}{suffix}"
    store.exports.write(file, include_private=True, overwrite=True)
    if not zipfile.is_zipfile(file):
        return file.read_text(encoding="utf-8")
    with zipfile.ZipFile(file) as archive:
        return [(name, archive.read(name).decode(errors="replace")) for name in archive.namelist()]


# Each operation: what it is tried with, and the kinds that it must show of all that the actor may see.
AGENTS_READ = {
    "recall": (lambda agent, _: agent.recall(WORD, budget=5000), ONCE, "note pin personal"),
    "recall by key": (lambda agent, key: agent.recall(key=key), KEYS, "note pin personal"),
    "recall by prefix": (tool("recall", prefix="key-"), ONCE, "note pin personal"),
    "introduction": (tool("recall"), ONCE, "pin row"),
    "search": (lambda agent, text: agent.query_source(text, limit=50), [WORD, FILTERED], f"{ALL_NOTES} said"),
    "search a channel": (tool("query_source", "channel", text=WORD, limit=20), CHANNELS, "pin said"),
    "search archived": (tool("query_source", text=WORD, include_archived=True, limit=20), ONCE, f"{ALL_NOTES} said"),
    "search conversations": (lambda agent, _: agent.query_source(WORD, table="conversations"), ONCE, ""),
    "list": (
        lambda agent, table: agent.query_source(table=table, limit=50),
        ["notes", "messages", "conversations"],
        f"{ALL_NOTES} said",
    ),
    "open a note": (lambda agent, number: agent.query_source(ref=f"note:{number}"), NOTES, "note pin personal"),
    "open a message": (lambda agent, ref: agent.query_source(ref=ref), MESSAGE_REFS, "said"),
    "open a conversation": (lambda agent, ref: agent.query_source(ref=ref), CONVERSATION_REFS, "said"),
    "read a file": (tool("read_file", "name"), ["", *FILES], "row file"),
    "list traits": (tool("update_traits", operation="list"), ONCE, ""),
}
PEOPLE_READ = {
    "list": (lambda store, _: store.list(), ONCE, f"{ALL_NOTES} private"),
    "show": (lambda store, number: store.notes.detail(number), NOTES, f"{ALL_NOTES} private"),
    "search": (lambda store, _: store.search(WORD, limit=50, include_private=True), ONCE, "private said whisper"),
    "recall": (lambda store, _: store.recall(WORD, budget=5000, preview=True), ONCE, "note pin"),
    "sources": (lambda store, ref: store.sources.query(ref=ref, include_private=True), MESSAGE_REFS, "said whisper"),
    "neighbours": (lambda store, ref: store.conversations.around(ref), MESSAGE_REFS, "said whisper"),
    "notes of a message": (lambda store, ref: store.conversations.notes_from(ref), MESSAGE_REFS, "note"),
    "conversations": (lambda store, _: store.conversations.many(store.conversations.ids(Where())), ONCE, ""),
    "messages": (lambda store, _: store.conversations.messages(MESSAGES), ONCE, "said whisper"),
    "review": (lambda store, _: store.review.waiting(), ONCE, "waiting"),
    "proposal": (lambda store, number: store.review.detail(number), PROPOSALS, "waiting"),
    "journal": (lambda store, _: store.history.recent(200), ONCE, "channel"),
    "change": (
        lambda store, number: (store.history.get(number), store.notes.many(store.history.notes_of(number))),
        CHANGES,
        "channel note",
    ),
    "channels": (lambda store, _: store.channels.all(), ONCE, "channel"),
    "analytics": (lambda store, _: store.analytics.figures(), ONCE, "channel pin"),
    "behind a figure": (lambda store, _: store.notes.many(store.analytics.never_recalled()), ONCE, "personal"),
    "profile": (lambda store, _: store.documents.profile(), ONCE, "row"),
    "agents": (lambda store, _: store.agents.all(), ONCE, ""),
    "shared memory": (lambda store, _: (store.shared.list(), store.shared.recent()), ONCE, ""),
    "tokens": (lambda store, _: store.tokens.list(), ONCE, "token"),
    "export as text": (exported, [".md", ".jsonl", ".csv"], f"{ALL_NOTES} private"),
    "export an archive": (exported, [".zip"], f"{ALL_NOTES} private said whisper"),
}
ROW = {"Key": "jam", "Value": "changed"}
AGENTS_WRITE = {
    "revise": (lambda agent, number: agent.remember(f"Changed {number}", note_id=number), NOTES),
    "revise by key": (lambda agent, key: agent.remember(f"Changed {key}", key=key), KEYS),
    "cite": (lambda agent, ref: agent.remember(f"It is said in {ref}", sources=[ref]), MESSAGE_REFS),
    "summarize": (tool("summarize_task", task="jam", summary="Made it"), ONCE),
    "forget": (tool("forget", "id"), NOTES),
    "save a row": (tool("update_profile", section="Profile", operation="upsert", rows=[ROW]), ONCE),
    "remove a row": (tool("update_profile", "section", operation="remove", keys=["jam"]), ["Profile", "People"]),
    "add a trait": (tool("update_traits", operation="add", trait="Speaks of jam"), ONCE),
    "edit a file": (tool("edit_file", "name", old=WORD, new="changed"), FILES),
}
PEOPLE_WRITE = {
    "edit": (lambda store, number: store.notes.edit(number, f"Changed {number}"), NOTES),
    "pin": (lambda store, number: store.notes.pin(number), NOTES),
    "move": (lambda store, number: store.notes.move(number, "general"), NOTES),
    "cite": (lambda store, ref: store.remember(f"It is said in {ref}", sources=ref), MESSAGE_REFS),
    "hide a conversation": (lambda store, ref: store.conversations.mark_private(ref), CONVERSATION_REFS),
    "accept": (lambda store, number: store.review.accept(number), PROPOSALS),
    "edit a shared note": (lambda store, number: store.shared.edit(number, f"Changed {number}"), NOTES),
    "delete a shared note": (lambda store, number: store.shared.delete(number), NOTES),
    "forget": (lambda store, number: store.forget(number), NOTES),
    "clear": (lambda store, _: store.agents.clear("default"), ONCE),
    "undo": (lambda store, number: store.undo(number), CHANGES),
    "undo in shared memory": (lambda store, number: store.shared.undo(number), CHANGES),
    "erase": (lambda store, number: store.eraser.plan(number) and store.eraser.erase(number), [*NOTES, *MESSAGE_REFS]),
}
ADMINISTER = {
    "create an agent": lambda store: store.agents.create("new"),
    "switch an agent": lambda store: store.agents.set("default", sharing=True),
    "add a shared note": lambda store: store.shared.add("Deploys go through staging"),
    "see shared changes": lambda store: store.shared.recent(),
    "consolidate shared notes": lambda store: store.shared_consolidation.run(),
    "list all tokens": lambda store: store.tokens.list(everyone=True),
    "revoke another's token": lambda store: store.tokens.revoke(2 if store.user == "owner" else 1),
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    world.build(home := tmp_path_factory.mktemp("world") / "home")
    return home


@pytest.fixture
def act(original, home):
    """Gives the actor's way in to a copy of the world."""
    shutil.copytree(original, home)
    opened = []

    def open_as(actor):
        opened.append(store := Store.open(home, agent=actor.agent, user=actor.user))
        return store if actor.occasion is None else store.assistant(**actor.occasion)

    yield open_as
    for store in opened:
        store.close()


def told(way_in, operation, guesses):
    """All that the actor learns, from refusals too, less what they said themselves."""
    answers = []
    for guess in guesses:
        try:
            answers.append(str(operation(way_in, guess)).replace("\\n", " "))
        except MnemoError as error:
            answers.append(str(error).replace(f'"{guess}"', ""))
    return " ".join(answers)


def holdings(home):
    """By marker: the rows and the files that hold it, less the counts of use."""
    queries = [
        "SELECT id, text, key, state, channel, pinned, tier FROM note",
        "SELECT message.id, text, private, (SELECT count(*) FROM note_source WHERE message = message.id)"
        " FROM message JOIN conversation ON conversation.id = conversation",
        "SELECT id, text, decision FROM proposal",
    ]
    texts = [str(row) for query in queries for row in sql(home, query)]
    texts += [file.read_text(encoding="utf-8") for file in sorted(home.rglob("*.md"))]
    return {marker: text for text in texts for marker in markers(text)}


def test_the_guesses_cover_every_id(original):
    tables = {"note": NOTES, "message": MESSAGES, "conversation": CONVERSATION_REFS, "proposal": PROPOSALS}
    for table, guesses in (tables | {"change": CHANGES}).items():
        assert 0 < sql(original, f"SELECT max(id) FROM {table}")[0][0] < len(guesses), table


@pytest.mark.parametrize("name", PEOPLE | AGENTS)
def test_each_actor_sees_what_is_theirs_to_see_and_no_more(act, home, name):
    actor = (PEOPLE | AGENTS)[name]
    way_in = act(actor)
    for what, (operation, guesses, kinds) in (PEOPLE_READ if name in PEOPLE else AGENTS_READ).items():
        answer = told(way_in, operation, guesses)
        due = {(whose, kind) for whose, kind in actor.sees if kind in kinds.split()}
        if name in PEOPLE:  # a person may also see their other agents' memories, but need not do so here
            due = {marker for marker in due if marker[0] == name}
        assert markers(answer) - actor.sees == set(), what
        assert due - markers(answer) - (SHARED if what == "search a channel" else set()) == set(), what
        if actor.occasion and actor.sees:  # a guest or a group
            own = sql(home, f"SELECT id FROM conversation WHERE guest = '{way_in.visitor}'")
            assert FILTERED not in answer.lower(), what
            assert own or "message:" not in answer.replace("like message:", ""), what


@pytest.mark.parametrize("name", PEOPLE | AGENTS)
def test_each_actor_changes_what_is_theirs_to_change_and_no_more(act, home, name):
    actor = (PEOPLE | AGENTS)[name]
    way_in, before, changed = act(actor), holdings(home), set()
    files = {file: file.read_bytes() for file in home.rglob("SOUL.md")}
    for what, (operation, guesses) in (PEOPLE_WRITE if name in PEOPLE else AGENTS_WRITE).items():
        answer, now = told(way_in, operation, guesses), holdings(home)
        changed |= {marker for marker in before if now.get(marker) != before[marker]}
        may = {marker for marker in actor.sees if marker[0] in actor.changes}
        may |= OF_VISITORS if name == "owner's agent" else set()  # it may cite them
        assert changed - may == set(), what
        assert markers(answer) - actor.sees == set(), what
    assert {whose for whose, _ in changed} >= actor.changes
    if actor.occasion or not actor.sees:
        assert sql(home, "SELECT count(*) FROM note") == [(len(NOTES) - 1,)]
        assert {file: file.read_bytes() for file in home.rglob("SOUL.md")} == files


@pytest.mark.parametrize("name", PEOPLE)
def test_only_administrators_administer(act, name):
    store, allowed = act(PEOPLE[name]), set()
    for what, operation in ADMINISTER.items():
        with suppress(MnemoError):
            operation(store)
            allowed.add(what)
    assert allowed == (set(ADMINISTER) if name in ("owner", "admin") else set())


@pytest.mark.parametrize("name", ["admin", "bob"])
def test_figures_count_only_ones_own(act, name):
    store = act(PEOPLE[name])
    stats, figures = store.stats(), store.analytics.figures()
    assert (figures.growth[-1].total_notes, figures.undated_messages, figures.never_recalled) == (5, 2, 4)
    assert figures.storage.note_characters == sum(len(note.text) for note in store.list())
    assert (stats.notes, stats.messages, stats.conversations, stats.waiting) == (5, 2, 2, 1)
    assert {each.name: each.notes for each in store.agents.all()} == {
        "default": 5,
        "coder": 0,
        "dormant": 0,
        "kiosk": 0,
    }


@pytest.mark.parametrize("name", ["guest", "bob's agent"])
def test_what_is_hidden_is_refused_as_if_it_were_not_there(act, name):
    agent = act(AGENTS[name])
    for kind, hidden in (("note", 5), ("message", 1), ("conversation", 1)):
        refusals = [told(agent, tool("query_source", "ref"), [f"{kind}:{number}"]) for number in (hidden, 999)]
        assert refusals == [f"no {kind} has the id {hidden}", f"no {kind} has the id 999"]
