import pytest
from helpers import files_holding, texts

from mnemo import MnemoError, Store
from mnemo.core.model import Kind


@pytest.fixture
def kim(store, home):
    store.settings.save(embedding_model="off")
    with Store.open(home, user="Kim") as other:
        yield other


def suggestions(store):
    store.maintain()
    return [each for each in store.review.waiting() if each.kind == Kind.SHARE]


def test_nothing_is_suggested_on_an_agent_that_one_person_uses(store):
    store.settings.save(embedding_model="off")
    store.remember("We use Postgres for billing")
    assert suggestions(store) == []


def test_five_suggestions_at_a_time_to_that_user_alone(store, kim):
    for tool in ("Postgres", "Redis", "Kafka", "Nginx", "Vault", "Consul", "Envoy"):
        kim.remember(f"{tool} is run by the platform team")
    kim.channels.create("secret", privacy="private")
    kim.remember("We use a secret thing", channel="secret")
    kim.remember("My desk is by the window", topic="other")
    first = suggestions(kim)
    assert (len(first), suggestions(store), kim.review.accept_all().change) == (5, [], None)
    kim.review.reject([each.id for each in first])
    rest = suggestions(kim)
    assert texts(rest) == ["Redis is run by the platform team", "Postgres is run by the platform team"]

    kim.review.accept(rest[0].id)
    assert [(note.text, note.shared) for note in store.recall("who runs Redis?").notes] == [(rest[0].text, True)]
    assert store.shared.recent()[0].summary == "A user shared 1 note"
    kim.undo()
    assert (store.shared.list(), len(suggestions(kim))) == ([], 2)


def test_administrators_manage_shared_memory(store, kim):
    [note] = store.shared.add("The wiki is read-only", pin=True).notes
    assert texts(kim.recall("hello").notes) == ["The wiki is read-only"]
    for attempt in (
        lambda: kim.shared.delete(note),
        lambda: kim.forget(note),
        lambda: kim.agents.set("default", sharing=False),
    ):
        with pytest.raises(MnemoError):
            attempt()
    store.settings.save(admins=["KIM"])
    kim.agents.set("default", sharing=False)
    assert (kim.recall("wiki").notes, kim.search("wiki").notes, len(kim.shared.list())) == ([], [], 1)


def test_an_agent_that_is_off_keeps_what_is_stored(store):
    store.remember("Tea", pin=True)
    store.agents.set("default", enabled=False)
    with pytest.raises(MnemoError, match="switched off"):
        store.remember("Coffee")
    assert (store.recall("tea").notes, texts(store.list())) == ([], ["Tea"])
    store.agents.set("default", enabled=True)
    assert texts(store.recall("tea").notes) == ["Tea"]


def test_clearing_one_agent_or_all_touches_only_this_user(store, kim, home):
    with Store.open(home, agent="coach") as coach:
        for each in (store, kim, coach):
            each.remember("Tea")
        counts = lambda: [len(each.list()) for each in (store, coach, kim)]  # noqa: E731
        assert [(each.name, each.notes, each.users) for each in kim.agents.all()] == [
            ("coach", 0, 1),
            ("default", 1, 2),
        ]
        store.agents.clear("coach")
        assert counts() == [1, 0, 1]
        store.agents.clear()
        assert counts() == [0, 0, 1]
        store.undo()
        store.undo()
        assert counts() == [1, 1, 1]


def test_a_suggestion_goes_when_its_note_is_reworded_or_made_private(store, kim):
    note = kim.remember("The proxy listens on port 8443")
    assert texts(suggestions(kim)) == [note.text]
    kim.notes.edit(note.id, "The proxy listens on port 9443")
    assert texts(suggestions(kim)) == ["The proxy listens on port 9443"]
    kim.channels.create("hush", privacy="private")
    for channel in ("hush", "personal"):
        kim.notes.move(note.id, channel)
        assert suggestions(kim) == []


def test_an_erase_takes_the_copy_that_was_shared_and_names_any_other(store, kim, home):
    note = kim.remember("Layoffs are planned in Leeds")
    kim.review.accept(suggestions(kim)[0].id)
    kim.notes.edit(note.id, "Changes are planned in Leeds")
    [other] = store.shared.add("Changes are planned in Leeds, we hear").notes
    erased = kim.eraser.erase(note.id)
    assert ("1 note and 1 shared note" in erased.summary, erased.still_in) == (True, [f"shared note {other}"])
    assert (files_holding(home, "layoffs"), store.damage()) == ([], [])
