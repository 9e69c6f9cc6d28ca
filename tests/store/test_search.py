import pytest
from helpers import import_records, texts
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mnemo import Store, View

NOTES = {
    "what's": "Ask what's new first",
    "C++": "The engine is C++",
    "C#": "The tools are C#",
    "user-leif": "The key user-leif is taken",
    '"open': 'A stray "open quote',
    "AND": "Write AND in capitals",
    "a:b": "Ratios look like a:b",
    "*": "A * matches all",
    "NEAR(x": "Odd NEAR(x syntax",
    "100%": "It is 100% done",
    "when exactly do we deploy": "We deploy on Fridays",
    "北京": "我下周要去北京出差",
    "京": "我下周要去北京出差",
    "Python": "我用Python写代码",
    "ラーメン": "昨日ラーメンを食べました",
    "서울": "저는 서울에 살아요",
    "กรุงเทพ": "ฉันอาศัยอยู่ในกรุงเทพมหานคร",
    "दिल्ली": "मैं दिल्ली में रहता हूँ",
    "cafe": "Meet at the café",
    "МОСКВА": "Москва далеко",
    "running": "She runs daily",
}
DECOYS = ["open and open and open", "what is a b c", "leif leif user", "C is old", "near x", "100 of 100", "दाल लो"]


@pytest.fixture
def filled(either_way):
    store = either_way
    everything = [*NOTES.values(), *DECOYS]
    import_records(
        store,
        [*({"text": text} for text in everything), *({"conversation": text, "text": text} for text in everything)],
    )
    return store


def test_the_text_that_holds_the_query_comes_first(filled):
    found = {query: filled.search(query) for query in NOTES}
    assert {query: texts(each.notes[:1]) for query, each in found.items()} == {q: [text] for q, text in NOTES.items()}
    assert {query: texts(each.messages[:1]) for query, each in found.items()} == {
        q: [text] for q, text in NOTES.items()
    }


def test_languages_with_symbols_are_told_apart(filled):
    assert texts(filled.search("is it c++ or not?").notes[:1]) == ["The engine is C++"]
    found = filled.search("C#")
    assert [note.text for note in found.notes if "words" in found.explain(note).parts] == ["The tools are C#"]


def test_an_empty_query_finds_nothing(filled):
    assert filled.search("  ").notes == filled.search("").messages == []


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=80)
@given(
    st.text(st.characters() | st.sampled_from("\"'*^:-+()\x00\ud800 ")) | st.sampled_from(["OR", "NOT x", "a " * 5000])
)
def test_no_query_is_an_error(filled, query):
    assert len(filled.search(query, limit=3).notes) <= 3
    assert len(filled.finder.in_view(query, View(), 3, typing=True)) <= 3


def test_every_prefix_of_a_word_finds_it_while_typing(store):
    for text in ("deployment", "running", "keyboards", "Überweisung", "organisations"):
        note = store.remember(f"About {text} today")
        for length in range(1, len(text) + 1):
            assert note.id in [hit.id for hit in store.finder.in_view(text[:length], View(), 10, typing=True)]


def test_filters_apply_before_the_limit(store):
    import_records(store, [{"text": f"tea tea {number}"} for number in range(30)])
    wanted = store.remember("A long note that mentions tea only once", channel="work")
    assert store.search("tea", limit=1, channel="work").notes == [wanted]


def test_private_channels_are_searched_only_when_asked_for(store):
    store.channels.create("diary", privacy="private")
    import_records(store, [{"text": "knee"}, {"conversation": "c", "text": "knee"}], channel="diary")
    sizes = [
        (len(found.notes), len(found.messages))
        for found in (
            store.search("knee"),
            store.search("knee", include_private=True),
            store.search("knee", channel="diary"),
        )
    ]
    assert sizes == [(0, 0), (1, 1), (1, 1)]


def chat(store, name, day, *turns):
    """Kim and Alexandra take turns."""
    records = [
        {"conversation": name, "speaker": ["Kim", "Alexandra"][turn % 2], "time": f"{day}T12:00:00Z", "text": text}
        for turn, text in enumerate(turns)
    ]
    import_records(store, records)


def test_an_answer_is_found_by_the_words_of_its_question(either_way):
    chat(either_way, "a", "2026-01-05", "Hello", "Hi", "What did you name the puppy?", "Biscuit, after a long debate")
    chat(either_way, "b", "2026-01-06", "The name of that film escapes me", "No idea")
    found = either_way.search("What is the name of Alex's puppy?")
    assert found.messages[0].text == "Biscuit, after a long debate"
    assert {"speaker", "words nearby"} <= found.explain(found.messages[0]).parts.keys()


@pytest.mark.parametrize(
    ("when", "day"),
    [
        ("yesterday", "2026-05-07"),
        ("last week", "2026-04-29"),
        ("on Monday", "2026-05-04"),
        ("two months ago", "2026-03-03"),
        ("on 3rd March", "2026-03-03"),
        ("in July 2025", "2025-07-14"),
        ("on Jul 14, 2025", "2025-07-14"),
        ("14.07.2025", "2025-07-14"),
        ("2026-04-29", "2026-04-29"),
        ("last summer", "2025-07-14"),
    ],
)
def test_a_date_in_the_query_picks_the_message_of_that_time(store, days_pass, when, day):
    for each in ("2025-07-14", "2026-03-03", "2026-04-29", "2026-05-04", "2026-05-07", "2026-05-08"):
        chat(store, each, each, "We talked about the budget")
    assert store.search(f"what about the budget {when}?").messages[0].conversation == day


def test_filters_by_time_and_privacy_apply_to_messages_before_the_limit(store):
    chat(store, "old", "2026-01-05", "A long message that mentions tea only once")
    chat(store, "new", "2026-03-05", *["tea tea"] * 300)
    assert store.search("tea", limit=1, until="2026-01-05").messages[0].conversation == "old"
    store.conversations.mark_private("conversation:2")
    assert [message.conversation for message in store.search("tea").messages] == ["old"]
    assert store.search("tea", since="2026-02-01", include_private=True).messages[0].conversation == "new"


def test_a_pin_or_a_correction_lifts_a_note_over_its_equal(store):
    pinned, corrected = store.remember("tea one", pin=True), store.remember("tea two", key="feedback-x")
    plain = store.remember("tea six", key="other-one")
    assert store.search("tea").notes == [pinned, corrected, plain]


def test_a_search_keeps_up_with_other_processes(store, home):
    chat(store, "a", "2026-01-05", "first walrus")
    assert len(store.search("walrus").messages) == 1
    with Store.open(home) as other:
        chat(other, "b", "2026-01-06", "second walrus")
        assert len(store.search("walrus").messages) == 2
        other.eraser.erase("conversation:1")
    assert texts(store.search("walrus").messages) == ["second walrus"]
    with Store.open(home, user="kim") as stranger:
        assert stranger.search("walrus").messages == []


def test_a_search_follows_the_notes_that_another_process_changes(store, home):
    first, second = store.remember("We deploy on Fridays"), store.remember("We deploy from main", channel="work")
    with Store.open(home) as other:
        assert store.search("deploy", channel="work").notes == [second]
        other.notes.move(first.id, "work")
        other.forget(second.id)
        assert [note.id for note in store.search("deploy", channel="work").notes] == [first.id]


def test_a_channel_is_searched_under_the_name_that_it_has_now(store):
    store.remember("apple one", channel="a")
    second = store.remember("apple two", channel="b")
    assert store.finder.in_view("apple", View(channel="a"), 9)
    store.channels.rename("a", "old")
    store.channels.rename("b", "a")
    assert [hit.id for hit in store.finder.in_view("apple", View(channel="a"), 9)] == [second.id]
