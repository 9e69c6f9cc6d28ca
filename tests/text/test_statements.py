import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mnemo.core import topics
from mnemo.distill.statements import MAX_STATEMENTS, MIN_CONFIDENCE, find_statements


def texts(message):
    return [statement.text for statement in find_statements(message)]


@pytest.mark.parametrize(
    ("message", "topic"),
    [
        ("I'm allergic to shellfish.", topics.ABOUT_ME),
        ("My brother lives in Graz", topics.ABOUT_ME),
        ("I prefer ruff because it is fast", topics.PREFERENCES),
        ("I can't stand long introductions", topics.PREFERENCES),
        ("Stop adding comments to obvious code", topics.CORRECTIONS),
        ("We use Mercurial, not git", topics.CORRECTIONS),
        ("We settled on gRPC for internal calls", topics.DECISIONS),
        ("Always run the type checker", topics.CONVENTIONS),
        ("We release on Wednesdays", topics.CONVENTIONS),
        ("From now on, give me prices in euros", topics.CONVENTIONS),
        ("I'm building a seed catalogue for allotments", topics.PROJECTS),
        ("We want the catalogue to work offline", topics.PROJECTS),
        ("Apprentice plumber, second year", topics.ABOUT_ME),
        ("Swimming three times a week", topics.PREFERENCES),
        ("I'm shadowing the head gardener until next spring", topics.PROJECTS),
        ("Releases go out every second Monday", topics.CONVENTIONS),
        ("Serving sizes in any recipe you give me", topics.CONVENTIONS),
        ("I'd take rain over heat", topics.PREFERENCES),
    ],
)
def test_durable_statements_are_kept_word_for_word(message, topic):
    assert [(statement.text, statement.topic) for statement in find_statements(message)] == [(message, topic)]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("ok so btw, i  prefer   tea", ["I prefer tea"]),
        ("remember that the gate code changes monthly", ["The gate code changes monthly"]),
        ("could you remember that my bike is green?", ["My bike is green"]),
        ("remember: iOS builds take an hour", ["iOS builds take an hour"]),
        ("remember that npm is banned", ["npm is banned"]),
        ("i'm vegan, what should i cook?", ["I'm vegan"]),
        ("that won't work because we use Bazel", ["We use Bazel"]),
        (
            "Fix the typo. We want every page to\n  load without scripts. Go.",
            ["We want every page to load without scripts."],
        ),
        ("- i use emacs\n- never squash commits", ["I use emacs", "Never squash commits"]),
        ("my name is Ines and i live in Oslo", ["My name is Ines", "I live in Oslo"]),
        ("```\nI live in Rome\n```\nI prefer tea", ["I prefer tea"]),
        ("<note>I live in Rome</note> I prefer tea", ["I prefer tea"]),
        ("i can’t eat eggs whats a good breakfast", ["I can't eat eggs"]),
        ("sort the imports (we use isort)", ["We use isort"]),
        ("which boots, given that i have asthma?", ["I have asthma"]),
        ("been sober for 3 years, need a party drink", ["Been sober for 3 years"]),
        ("as a nurse, what shoes should i buy", ["I'm a nurse"]),
        ("A gift for my aunt? She's allergic to wool.", ["My aunt is allergic to wool."]),
        ("My wife and I keep bees", ["My wife and I keep bees"]),
        ("I'm dyslexic, please proofread this. I own a yacht.", ["I'm dyslexic"]),
        ("um so like the thing is I can't swim you know", ["I can't swim"]),
        ("plan a menu, bearing in mind that my wife is vegan", ["My wife is vegan"]),
        ("a gift for my uncle, who is a retired pilot", ["My uncle is a retired pilot"]),
        ("Here's the error:\n```\nboom\n```\nWe use Bazel", ["We use Bazel"]),
        ("My token is [redacted]. I prefer tea. i prefer tea", ["I prefer tea."]),
    ],
)
def test_statements_are_cut_out_and_tidied(message, expected):
    assert texts(message) == expected


@pytest.mark.parametrize(
    "message",
    [
        "",
        "try the build once more",
        "never mind the warning",
        "leave the config alone for now",
        "remember to close the ticket",
        "I'm exhausted",
        "I work from home today",
        "Do we deploy on Mondays?",
        "If I were rich, I live in Monaco and I own a boat",
        "We might switch to Svelte",
        "I love it",
        "I'm a huge fan",
        "We support each other",
        "Always try something new",
        "Remember, failures lead you closer to success",
        "do most teams require reviews",
        "tortoises live for a hundred years",
        "run this job every monday",
        "something is leaking memory in our app",
        "we loop over the rows",
        "i press save and nothing happens",
        "I have a list of dates",
        "fix the script i use for backups",
        "make it so users always see the banner",
        "my uncle said i have diabetes",
        "Always do that",
        "We use this for billing",
        "remember that my password is [redacted]",
        "```\nAlways call close() first",
        "> I live in Rome",
        "ERROR worker stopped. Always set a timeout.",
        'The review went "Awful. I hate long queues. Avoid."',
        "From: Ada\nSubject: news\n\nI moved to Rome.",
        "User: hello\n\nI prefer tea\n\nAgent: noted",
        "Translate into Dutch\n\nI live in Rome. I have two sons.",
        "Draft a note saying I'm allergic to cats",
        "so imagine I live in a tiny flat",
        "No worries, Alex!",
        "The decoder is tolerant of trailing whitespace and comments.",
        "Pretend to be a pirate. Always speak in rhyme.",
    ],
)
def test_everything_else_is_left_out(message):
    assert texts(message) == []


@pytest.mark.parametrize(
    ("message", "key"),
    [
        ("I live in Oslo", "user-home"),
        ("i've just moved to Bergen", "user-home"),
        ("my name's Ines", "user-name"),
        ("hi, I'm Ines", "user-name"),
        ("call me Nes", "user-nickname"),
        ("I work at Fjordline", "user-employer"),
        ("im a senior backend engineer", "user-role"),
        ("I'm on CET", "user-timezone"),
        ("I'm 41", "user-age"),
        ("my birthday is 3 May", "user-birthday"),
        ("my pronouns are they/them", "user-pronouns"),
        ("I live in a houseboat", None),
        ("I'm from Oslo", None),
        ("I'm a night person", None),
        ("I live in Oslo and work at Fjordline", None),
    ],
)
def test_only_facts_with_one_current_value_have_a_key(message, key):
    assert [statement.key for statement in find_statements(message)] == [key]


@pytest.mark.parametrize("message", ["I moved to Neovim", "I moved to the next file", "we moved to Kafka"])
def test_a_change_of_tool_is_not_a_change_of_home(message):
    assert all(statement.key is None for statement in find_statements(message))


@pytest.mark.parametrize("message", ["Eggs don't agree with me", "There are six of us at home", "I no drink coffee"])
def test_a_clause_in_another_voice_is_kept(message):
    assert texts(message) == [message]


def test_what_no_rule_knows_is_never_trusted_enough_to_be_accepted_unasked():
    assert [statement.confidence for statement in find_statements("There are six of us at home")] == [MIN_CONFIDENCE]


def test_plain_statements_are_trusted_more_than_loose_ones():
    messages = ["I live in Oslo", "I swim every week", "I collect stamps"]
    sure, likely, loose = (find_statements(message)[0].confidence for message in messages)
    assert sure > likely > loose


def test_a_long_message_gives_only_its_best_few():
    found = texts("I like figs. I like plums. I like pears. I like limes. I like dates. My name is Ines.")
    assert len(found) == MAX_STATEMENTS
    assert found[-1] == "My name is Ines."


PIECES = ["I prefer ", "we use ", "always run ", "remember that ", "btw, ", "tea ", "it ", "and i ", "[redacted] "]
PIECES += [". ", ", ", "? ", "\n", "```", '"', "<a>", "</a>"]


@settings(derandomize=True, database=None, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map("".join))
def test_any_message_gives_a_few_tidy_statements_in_its_own_words(message):
    found = find_statements(message)
    assert len(found) <= MAX_STATEMENTS
    for statement in found:
        assert statement.text
        assert statement.text == " ".join(statement.text.split())
        assert statement.text.lower() in " ".join(message.split()).lower()
        assert "[redacted]" not in statement.text
        assert "?" not in statement.text
        assert 0 <= statement.importance <= 1
        assert 0 <= statement.confidence <= 1
