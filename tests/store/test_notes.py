from datetime import timedelta

import pytest
from helpers import files_holding, import_records, texts

from mnemo import MnemoError, NotFoundError, Order, State, Store, View


def test_a_note_says_where_it_went_and_when_it_expires(store):
    note = store.remember("The build takes ten minutes")
    assert (note.channel, note.routed, note.tier, note.pinned) == ("general", "by default", "mutable", False)
    assert note.expires - note.created == timedelta(days=30)
    assert store.list() == [note]


@pytest.mark.parametrize(
    ("options", "days"),
    [({"tier": "ephemeral"}, 7), ({"tier": "Permanent"}, None), ({"pin": True}, None), ({"channel": "work"}, 365)],
)
def test_lifetimes(store, options, days):
    note = store.remember("The build takes ten minutes", **options)
    assert note.expires == (days and note.created + timedelta(days=days))


def test_routing_goes_by_choice_then_keyword_then_subject(store):
    store.channels.create("phoenix", keywords=["Phoenix", "mobile app", "C++"])
    assert store.remember("PHOENIX ships in May").routed == 'by keyword "Phoenix"'
    assert store.remember("I prefer C++ for this").channel == "phoenix"
    assert store.remember("Phoenixes are birds").channel == "general"
    assert store.remember("I live in Lisbon").channel == "personal"
    assert store.remember("The mobile app is slow", channel="Side Project").channel == "side_project"


def test_the_same_text_is_saved_once(store):
    first = store.remember("Use tabs in Go files")
    again = store.remember("  use TABS in go files. ", key="tabs", pin=True)
    assert (again.id, again.text, again.key, again.pinned) == (first.id, first.text, "tabs", True)
    assert store.notes.count() == 1


@pytest.mark.parametrize(
    "pair",
    [
        ("Use port 8080", "Use port 8081"),
        ("I like tea", "I don't like tea"),
        ("My son is 4", "My daughter is 4"),
        ("We write C++", "We write C#"),
        ("The limit is 1.5", "The limit is 15"),
    ],
)
def test_similar_texts_are_not_duplicates(store, pair):
    assert store.remember(pair[0]).id != store.remember(pair[1]).id


def test_a_known_key_revises_its_note(store):
    first = store.remember("I live in Lisbon", key="user-home")
    second = store.remember("I live in Porto", key="user-home")
    assert (second.id, second.revision) == (first.id, 2)
    assert texts(store.notes.detail(first.id).revisions) == ["I live in Lisbon"]
    assert store.search("Lisbon").notes == []


def test_a_key_goes_before_a_prefix_and_neither_is_a_pattern(store):
    for key in ("user-a", "user-b", "user%c", "userxd"):
        store.remember(f"note {key}", key=key)
    assert {note.key for note in store.list(prefix="user-")} == {"user-a", "user-b"}
    assert [note.key for note in store.list(prefix="user%")] == ["user%c"]
    assert [note.key for note in store.list(key="userxd", prefix="user-")] == ["userxd"]


def test_a_permanent_note_cannot_be_changed(store):
    note = store.remember("We chose SQLite", key="decision-db", tier="permanent")
    for change in (lambda: store.notes.edit(note.id, "Other"), lambda: store.remember("Other", key="decision-db")):
        with pytest.raises(MnemoError, match="permanent"):
            change()
    assert store.remember("We chose SQLite", tier="ephemeral").tier == "permanent"


def test_forget_restore_and_save_again(store):
    note = store.remember("Standup is at ten")
    store.forget(note.id)
    assert (store.list(), store.search("standup").notes, store.notes.count(State.FORGOTTEN)) == ([], [], 1)
    store.notes.restore([note.id])
    assert texts(store.list()) == [note.text]
    store.forget(note.id)
    assert store.remember("Standup is at ten").id == note.id
    assert (store.notes.count(), store.notes.count(State.FORGOTTEN)) == (1, 0)


@pytest.mark.parametrize("unknown", [999, "abc", "-1", "9" * 40, "١"])
def test_one_unknown_id_changes_nothing(store, unknown):
    note = store.remember("Standup is at ten")
    with pytest.raises(NotFoundError, match="no note has the id"):
        store.forget(note.id, unknown)
    assert store.list() == [note]


@pytest.mark.parametrize(("text", "cause"), [("  \n", "needs some text"), ("x" * 20_001, "at most 20,000")])
def test_limits(store, text, cause):
    with pytest.raises(MnemoError, match=cause):
        store.remember(text)


def test_no_field_takes_a_secret_to_disk(store, home):
    token = "ghp_" + "Zq7" * 12
    note = store.remember(f"CI uses {token}", key=f"k {token}", topic=f"t {token}")
    store.notes.edit(note.id, f"Now my password is hunter2x and {token}")
    store.channels.create("ci", description=token, keywords=[token])
    with pytest.raises(MnemoError, match="secret"):
        store.channels.create(token)
    import_records(
        store, [{"conversation": token, "id": token, "speaker": token, "text": token}, {"text": f"a {token}"}]
    )
    assert note.text == "CI uses [redacted]"
    assert files_holding(home, "Zq7Zq7") == files_holding(home, "hunter2x") == []


def test_expired_notes_are_archived_and_can_come_back(store, days_pass):
    old, pinned = store.remember("Soon stale"), store.remember("Stays", pin=True)
    import_records(store, [{"text": "Written long ago", "time": "2001-01-01T00:00:00Z"}])
    assert store.maintain().expired == 0
    days_pass(31)
    assert store.maintain().expired == 2
    assert texts(store.list()) == ["Stays"]
    store.notes.restore([old.id])
    store.notes.pin([pinned.id], False)
    assert store.maintain().expired == 0


def test_orders_and_pages(store, days_pass):
    for text, key, topic in [("banana", "k1", "y"), ("Cherry", None, "x"), ("apple", "k2", "y")]:
        store.remember(text, key=key, topic=topic)
        days_pass(1)
    expected = {
        Order.NEWEST: ["apple", "Cherry", "banana"],
        Order.OLDEST: ["banana", "Cherry", "apple"],
        Order.TEXT: ["apple", "banana", "Cherry"],
        Order.KEY: ["banana", "apple", "Cherry"],
    }
    assert {order: texts(store.notes.page(View(order=order))) for order in Order} == expected
    assert texts(store.notes.page(View(by_topic=True), offset=1, limit=1)) == ["apple"]
    assert store.notes.count_by_topic() == {"x": 1, "y": 2}


@pytest.mark.parametrize("scope", [{"agent": "other"}, {"user": "other"}])
def test_scopes_share_nothing(store, home, scope):
    note = store.remember("Only mine", key="k")
    import_records(store, [{"conversation": "c", "text": "I always use vim"}])
    with Store.open(home, **scope) as other:
        found = other.search("mine vim")
        assert (other.list(), found.notes, found.messages, other.distill().messages) == ([], [], [], 0)
        attempts = [
            lambda: other.forget(note.id),
            lambda: other.eraser.erase([note.id]),
            lambda: other.eraser.erase(["message:1"]),
            lambda: other.conversations.around("message:1"),
            lambda: other.undo(store.history.last().id),
        ]
        for attempt in attempts:
            with pytest.raises(NotFoundError):
                attempt()
        assert other.remember("Only mine", key="k").id != note.id
    assert store.list() == [note]


def test_an_edit_neither_makes_a_duplicate_nor_overwrites_an_unseen_edit(store):
    one, two = store.remember("One"), store.remember("Two")
    with pytest.raises(MnemoError, match=f"note {one.id} in general already says that"):
        store.notes.edit(two.id, "one.")
    store.notes.edit(two.id, "Theirs")
    with pytest.raises(MnemoError, match='changed meanwhile, to "Theirs"'):
        store.notes.edit(two.id, "Mine", revision=two.revision)


@pytest.mark.parametrize("order", Order)
@pytest.mark.parametrize("narrowed", [{}, {"by_topic": True}, {"channel": "a"}])
def test_a_page_far_down_is_the_same_when_it_is_read_from_behind(store, monkeypatch, order, narrowed):
    monkeypatch.setattr("mnemo.db.notes._DEEP", 0)
    notes = [{"text": f"{n % 7} and {n}", "channel": "ab"[n % 2], "topic": "xyz"[n % 3]} for n in range(30)]
    import_records(store, [note | {"key": f"k{n}" * (n % 4 == 0)} for n, note in enumerate(notes)])
    store.notes.pin([3, 8])
    view = View(order=order, **narrowed)
    every = store.notes.ids(view)
    assert [store.notes.ids(view, start, 4) for start in range(36)] == [every[start : start + 4] for start in range(36)]
