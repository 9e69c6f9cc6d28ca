import subprocess

import pytest
from helpers import import_records, texts

from mnemo import MergeRequest, MnemoError, Store

FULL = """\
# My channels
channels:
  - name: project_phoenix
    description: Phoenix mobile app development  # the big one
    keywords:
      - phoenix
      - mobile app  # as a phrase
      # - old word
      - iOS development
    retention: 90d
    auto_archive: true

  # Writing
  - name: blog_writing
    keywords: [blog, article]
    retention: 365d
    style: creative

routing_rules:
  - if_contains: ["bug", "error", "issue"]
    route_to: debugging_channel
  - if_matches: "^@client"
    route_to: client_work
  - if_app: "Xcode"
    route_to: development
style_preferences:
  tone: professional
  language: en-US
learning:
  writing_style: 0.8
  corrections: 1.0
conditions:
  - if_tagged: "#important"
    retention: forever
  - if_contains: "password"
    memory: false
templates:
  meeting_memory:
    capture: [decisions, action_items, participants]
    retention: 90d
    share_with: team_channel
expansion:
  trigger: "statusupdate"
  content: "@memory:project_x Generate status"
workflow:
  daily_standup:
    - memory: yesterday's tasks
    - generate: standup update
"""


@pytest.fixture
def file(store):
    return store.home.channels()


@pytest.fixture
def full(store, file):
    file.write_text(FULL)
    return store


@pytest.mark.parametrize(
    ("text", "options", "channel", "reason"),
    [
        ("A Phoenix bug", {"channel": "work"}, "work", "by choice"),
        ("A Phoenix BUG", {}, "debugging_channel", "channels.yaml, line 20"),
        ("@client wants blue", {}, "client_work", "rule"),
        ("ask @client", {}, "general", "by default"),
        ("Signing is manual", {"app": "xcode"}, "development", "rule"),
        ("The MOBILE  App ships", {}, "project_phoenix", "mobile app"),
        ("Phoenixville is a town", {}, "general", "by default"),
        ("I prefer tea", {}, "personal", "about you"),
    ],
)
def test_routing(full, text, options, channel, reason):
    note = full.remember(text, **options)
    assert (note.channel, reason in note.routed) == (channel, True)
    if "channel" not in options:
        assert full.routing.test(text, **options).channel == channel


def test_the_active_channel_goes_before_rules_but_after_a_choice(full):
    full.channels.use("work")
    assert [full.remember("A bug").channel, full.remember("Tea", channel="personal").channel] == ["work", "personal"]
    full.channels.use("auto")
    assert full.remember("Another bug").channel == "debugging_channel"


def test_a_worktree_is_its_project_and_keywords_go_first(full, tmp_path):
    for command in (
        "init -q shop",
        "-C shop -c user.name=a -c user.email=a@b commit -qm a --allow-empty",
        "-C shop worktree add -q ../tree",
    ):
        subprocess.run(["git", *command.split()], check=True)
    assert full.routing.test("Builds are slow", folder=str(tmp_path / "tree")).channel == "shop"
    saved = [
        full.remember(text, folder=str(tmp_path / folder))
        for text, folder in [("One", "shop"), ("Two", "tree"), ("blog", "shop")]
    ]
    assert [(note.channel, note.expires is None) for note in saved] == [
        ("shop", True),
        ("shop", True),
        ("blog_writing", False),
    ]


def test_priority_settles_keyword_conflicts(store):
    store.channels.create("a", keywords="app, tea")
    store.channels.create("b", keywords="App", priority="high")
    assert store.routing.conflicts() == {"app": ["b", "a"]}
    assert store.remember("tea app").channel == "b"


def test_conditions_hold_for_notes_edits_and_imports(full):
    assert full.remember("Keep this #Important").expires is None
    assert full.remember("Not #importantly").expires is not None
    note = full.remember("Harmless")
    for write in (lambda: full.remember("The PASSWORD hint"), lambda: full.notes.edit(note.id, "password hint")):
        with pytest.raises(MnemoError, match=r"channels\.yaml, line 35"):
            write()
    report = import_records(full, [{"conversation": "c", "text": text} for text in ("my password hint", "hello")])
    assert (report.messages, report.bad_records, "says not to keep" in report.skipped[0]) == (1, 0, True)


def test_the_main_files_conditions_hold_for_every_user(full, home):
    with Store.open(home, user="kim") as kim, pytest.raises(MnemoError, match="not to keep"):
        kim.remember("password hint")


def test_style_reaches_recall(full):
    assert "creative; tone professional; language en-US" in full.recall("a blog idea").context
    assert "creative" not in full.recall("a phoenix idea").context


def test_a_template_makes_a_channel_that_is_shared(full):
    channel = full.channels.get("meeting_memory")
    assert (channel.retention_days, channel.capture) == (90, ("decisions", "action items", "participants"))
    full.remember("Launch is in May", channel="meeting_memory")
    assert [len(full.search("launch", channel=name).notes) for name in ("team_channel", "work")] == [1, 0]


def test_global_learning_keeps_a_kind_in_its_channel(store, file):
    store.remember("I prefer short commit messages", channel="work")
    assert store.recall("commit messages").notes
    file.write_text("global_learning:\n  technical_vocab: true\n  preferences: false  # Keep channel-specific\n")
    assert [len(store.recall("commit messages", **where).notes) for where in ({}, {"channel": "work"})] == [0, 1]
    assert store.remember("I prefer tea").channel == "general"


def test_a_mapping_as_people_type_it(store, file):
    file.write_bytes(
        b"\xef\xbb\xbfChannels:\r\n  default:\r\n    Retention: 2 weeks\r\n"
        b"  My Notes:\r\n    Privacy Level: Private\r\n    auto-archive: No\r\n  empty:\r\n"
    )
    mine = store.channels.get("my_notes")
    assert (store.channels.get("general").retention_days, mine.privacy, mine.auto_archive) == (14, "private", False)
    store.channels.edit("general", retention="1y")
    store.channels.edit("my_notes", privacy="normal")
    store.channels.edit("empty", style="dry")
    saved = file.read_bytes()
    assert (b"Retention: 365d\r\n" in saved, b"Privacy Level: normal" in saved, b"general" in saved) == (
        True,
        True,
        False,
    )


def test_a_removed_setting_goes_back_and_a_removed_channel_stays(store, file):
    file.write_text("channels:\n  work: {retention: 7d}\n  diary: {privacy: private}\n")
    assert store.channels.get("work").retention_days == 7
    file.write_text("channels:\n  work:\n")
    assert (store.channels.get("work").retention_days, store.channels.get("diary").privacy) == (365, "private")


def test_edits_keep_comments_and_undo_reaches_the_file(full, file):
    full.channels.edit("project_phoenix", retention="1y")
    assert file.read_text() == FULL.replace("retention: 90d\n    auto", "retention: 365d\n    auto")
    full.undo()
    assert file.read_text() == FULL
    full.channels.edit("project_phoenix", keywords="phoenix, firebird")
    full.channels.rename("client_work", "clients")
    full.channels.rename("meeting_memory", "meetings")
    full.channels.create("fresh", keywords="@tags, #x, yes")
    full.merge.apply(MergeRequest("blog_writing", "fresh"))
    assert all(
        comment in file.read_text() for comment in ("# My channels", "# the big one", "# - old word", "# Writing")
    )
    assert (full.remember("@client hi").channel, full.channels.get("meetings").retention_days) == ("clients", 90)
    assert full.channels.get("fresh").keywords == ("@tags", "#x", "yes", "blog", "article")
    for _ in range(5):
        full.undo()
    assert "fresh" not in file.read_text()
    assert {"client_work", "meeting_memory"} <= (names := {each.name for each in full.channels.all()})
    assert not names & {"clients", "meetings", "fresh"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("channels:\n  - name: a\n    keywords:\n      - @tags\n", 'line 4: write "@tags" in quotes'),
        ("channels:\n  a:\n    retension: 7d\n", 'line 3: there is no setting "retension"; did you mean retention'),
        ("channels:\n  a:\n    retention: soon\n", "line 3: retention must be like"),
        ("channels:\n  a:\n    keywords: #urgent\n", "line 3: it is empty; a value that starts with # needs quotes"),
        ("channels:\n\ta: b\n", "line 2: indent with spaces"),
        ("channels:\n  - a\n  - A\n", "line 3: channel a is given twice"),
        ("channels:\n  - description: x\n", "line 2: this channel has no name"),
        ("channels:\n  a: {template: b}\n", 'there is no template "b"'),
        ("learning:\n  preferences: 1\n  preferences: 0\n", "line 3: preferences is given twice"),
        ("conditions:\n  - if_tagged: #important\n    retention: forever\n", "line 2: it is empty"),
        ("conditions:\n  - if_contains: x\n", "line 2: this rule needs retention or memory"),
        ("conditions:\n  - if_matches: '('\n    memory: false\n", "line 2: .* is not an RE2 pattern"),
        ("learning:\n  preferences: 9\n", "a weight must be from 0 to 1"),
        ("keywords: [a]\n", "line 1: keywords belongs to a channel"),
        ("conditons: []\n", "did you mean conditions"),
        ("just words", "expected lines like"),
        ("a: " + "[" * 5000, "nested too deeply"),
    ],
)
def test_a_broken_file_is_named_and_nothing_lapses(full, file, text, cause):
    full.channels.edit("work", privacy="private")
    full.remember("Salary talk", channel="work")
    file.write_text(text)
    for write in (
        lambda: full.remember("Tea"),
        lambda: full.channels.create("x"),
        lambda: import_records(full, [{"text": "a"}]),
    ):
        with pytest.raises(MnemoError, match=rf"channels\.yaml.*{cause}"):
            write()
    assert (texts(full.search("salary").notes), file.read_text(), len(full.problems())) == ([], text, 1)
    file.write_text("")
    assert full.remember("Tea").channel == "general"


def test_a_pattern_that_backtracking_would_never_finish(store, file):
    file.write_text("routing_rules:\n  - if_matches: '^(a+)+$'\n    route_to: x\n")
    assert store.remember("a" * 5000 + "!").channel == "general"


MORE = """\
# Balanced configuration
channels:
  default:
    retention: 60d  # longer

  important:
    retention: forever
Routing Rules:
  - if_contains: invoice
    route_to: blog_writing
conditions:
  - if_contains: "salary"
    memory: false
learning:
  corrections: 1.0
  preferences: 0.9
workflow:
  weekly:
    - memory: this week
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_examples_pasted_one_after_another_add_up_and_can_be_edited(store, file, line_end):
    file.write_text(FULL + MORE, newline=line_end)
    assert store.channels.file.problem is None
    assert [store.channels.get(name).retention_days for name in ("general", "important", "blog_writing")] == [
        60,
        None,
        365,
    ]
    assert [store.remember(text).channel for text in ("A bug", "An invoice")] == ["debugging_channel", "blog_writing"]
    for text in ("The password rules", "The salary bands"):
        with pytest.raises(MnemoError, match="not to keep"):
            store.remember(text)
    assert set(store.saved_recalls()) == {"statusupdate", "daily_standup", "weekly"}

    store.channels.edit("general", retention="61d")
    store.channels.rename("blog_writing", "blog")
    store.channels.create("new")
    edited = FULL.replace("creative\n", "creative\n  - name: new\n    retention: 30d\n") + MORE.replace("60d", "61d")
    assert file.read_bytes().decode().count(line_end) == file.read_text().count("\n")
    assert sorted(file.read_text().split("\n")) == sorted(edited.replace("blog_writing", "blog").split("\n"))


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("channels:\n  blog_writing:\n", "channel blog_writing is given twice; the first is on line 14"),
        ("learning:\n  writing_style: 0.1\n", "learning contradicts what it says above; the first is on line 29"),
        ("templates:\n  meeting_memory:\n", "template meeting_memory is given twice"),
        ("workflow:\n  daily_standup:\n", "workflow daily_standup is given twice"),
        ("keywords:\n  - a\n", "keywords belongs to a channel"),
        ("keywords:\n  - @tags\n", 'write "@tags" in quotes'),
    ],
)
def test_pasted_examples_that_clash_are_named(store, file, more, cause):
    file.write_text(FULL + more)
    assert cause in store.channels.file.problem
