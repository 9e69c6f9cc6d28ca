import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mnemo.facts import Relation, compare, fact_key, gist

KEYED = {
    "user-home": ["I live in Lisbon", "i’ve just moved to porto", "User lives in Oslo.", "I now live in Vila Real"],
    "user-name": ["my name's Ines", "The user's name is Ines da Silva"],
    "user-nickname": ["call me Nes"],
    "user-employer": ["i work at fjordline", "User works at Acme Corp now"],
    "user-role": ["im a senior backend engineer", "I work as a florist"],
    "user-timezone": ["I'm on CET", "My timezone is Europe/Oslo", "I am in UTC+2"],
    "user-age": ["I'm 41", "User is 41 years old"],
    "user-birthday": ["my birthday is 3 May"],
    "user-pronouns": ["My pronouns are they/them"],
}
UNKEYED = """I moved to pnpm|I moved to Fastmail|I live in the terminal|I live in Emacs|I live in fear|I live near Tesco
My sister lives in Rome|I used to live in Rome|I moved to Rome in 2009|I don't live in Rome|I live in Rome?
I live in Oslo and work at Acme|I live in Oslo. I have a cat.|I live in Oslo in summer|I'm from Oslo|We moved to Ohio
I work at night|I work at cafes|I work for fun|I work for Sarah
I work at Acme on Fridays|I'm a cyclist|I'm a terrible designer
My name is misspelled|The user's name is optional|Call me later|Call me on Friday|I'm 90% sure|My birthday is soon
I live in Crocs|My time zone is wrong|User name is admin|I|"""


@pytest.mark.parametrize(("key", "notes"), KEYED.items())
def test_a_fact_with_one_current_value_has_a_key(key, notes):
    assert [fact_key(note) for note in notes] == [key] * len(notes)


def test_anything_doubtful_has_no_key():
    assert [note for note in UNKEYED.replace("\n", "|").split("|") if fact_key(note)] == []


@pytest.mark.parametrize("similarity", [0.0, 0.85])
@pytest.mark.parametrize(
    ("older", "newer", "relation"),
    [
        ("I don't drink coffee", "The user does not drink coffee.", Relation.SAME),
        ("I have two kids", "I've got 2 children", Relation.SAME),
        ("I live in Porto", "User is based in Porto", Relation.SAME),
        ("I live in Lisbon", "I moved to Porto", Relation.CHANGED),
        ("I drink coffee", "I no longer drink coffee", Relation.CHANGED),
        ("I'm vegan", "I'm not vegan anymore", Relation.CHANGED),
        ("We use npm", "We switched from npm to pnpm", Relation.CHANGED),
        ("I live in Lisbon", "I live in Lisbon, Portugal", Relation.MAYBE_SAME),
        ("I speak Dutch and Thai", "I speak Thai and Dutch", Relation.MAYBE_SAME),
        ("The API is running on port 8080", "The API runs on port 8080", Relation.MAYBE_SAME),
        ("The worker is retrying 3 times", "The worker retries 3 times", Relation.MAYBE_SAME),
        ("The API is running on port 8088", "The API runs on port 808", Relation.MAYBE_CHANGED),
        ("Backups run daily", "Backups run weekly", Relation.MAYBE_CHANGED),
        ("I prefer dark roast", "I prefer light roast these days", Relation.MAYBE_CHANGED),
        ("I like tea", "I don't like tea", Relation.MAYBE_CHANGED),
        ("Use port 8080", "Use port 8081", Relation.MAYBE_CHANGED),
        ("I prefer tabs over spaces", "I prefer spaces over tabs", Relation.MAYBE_CHANGED),
        ("I drink tea and coffee", "I no longer drink coffee", Relation.MAYBE_CHANGED),
        ("My son is 4", "My daughter is 4", Relation.DIFFERENT),
        ("We use Redis for sessions", "We use Redis for queues", Relation.DIFFERENT),
        ("I like tea", "I like jazz", Relation.DIFFERENT),
        ("I live in Rome", "My sister lives in Rome", Relation.DIFFERENT),
        ("我喜欢茶", "我喜欢猫", Relation.DIFFERENT),
    ],
)
def test_pairs_are_told_apart_with_or_without_a_model(older, newer, relation, similarity):
    assert compare(older, newer, similarity) == relation


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("I am a teacher", "I was a teacher"),
        ("We use C++", "We use C#"),
        ("Keep it at -5", "Keep it at 5"),
        ("Pass -r to cp", "Pass -R to cp"),
        ("I have a cat", "I have cats"),
        ("Ana manages Ben", "Ben manages Ana"),
        ("Ich mag Kaffee", "Ich mag keinen Kaffee"),
        ("Não quero café", "Não, quero café"),
        ("I am from Lisbon", "I moved from Lisbon to Porto"),
        ("I use npm", "We switched from npm to pnpm"),
        ("We use npm", "We almost switched from npm to pnpm"),
        ("I drink coffee", "I no longer drink coffee at night"),
        ("I drink coffee", "My wife no longer drinks coffee"),
    ],
)
def test_no_similarity_makes_a_doubtful_pair_sure(older, newer):
    assert compare(older, newer, 1.0) not in (Relation.SAME, Relation.CHANGED)


def test_only_plain_rewordings_share_a_gist():
    assert gist("I live in Porto") == gist("User is based in porto.") != gist("I live in Braga")
    assert gist("I don't like tea") == gist("The user does not like tea.") != gist("I like tea")


PIECES = ["I ", "User ", "my ", "name is ", "live in ", "work at ", "no longer ", "the ", "Oslo", ", ", "."]
notes = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)


@settings(derandomize=True, database=None, max_examples=200, deadline=None)
@given(notes, notes)
def test_sameness_is_mutual_and_never_hides_a_number(one, other):
    assert compare(one, one, 0.0) == Relation.SAME
    assert (compare(one, other, 0.9) == Relation.SAME) == (compare(other, one, 0.9) == Relation.SAME)
    assert compare(f"{one} 17", f"{one} 18", 1.0) != Relation.SAME
