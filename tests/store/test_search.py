import pytest
from helpers import import_records, texts
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mnemo import View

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
def filled(store):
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
    assert texts(filled.search("is it c++ or not?").notes) == ["The engine is C++"]


def test_an_empty_query_finds_nothing(filled):
    assert filled.search("  ").notes == filled.search("").messages == []


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(
    st.text(st.characters() | st.sampled_from("\"'*^:-+()\x00\ud800 ")) | st.sampled_from(["OR", "NOT x", "a " * 5000])
)
def test_no_query_is_an_error(filled, query):
    assert len(filled.search(query, limit=3).notes) <= 3
    assert len(filled.finder.as_typed(query, View(), 3)) <= 3


def test_every_prefix_of_a_word_finds_it_while_typing(store):
    for text in ("deployment", "running", "keyboards", "Überweisung", "organisations"):
        note = store.remember(f"About {text} today")
        for length in range(1, len(text) + 1):
            assert note.id in store.finder.as_typed(text[:length], View(), 10), text[:length]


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
