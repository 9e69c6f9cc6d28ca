from datetime import date, timedelta, timezone

import pytest
import yachiyo
from hypothesis import given
from pages import CLOSE, NOW, OPEN, hand_edited, keeps_every_line, lines_without, values

from mnemo.core.errors import MnemoError, NotFoundError
from mnemo.documents.protection import check_agent_edit
from mnemo.documents.soul import add_trait, edit_trait, parse_soul, remove_trait, spell_trait

FRONT = "---\nlast_updated: 2026-05-08T12:00:00.000Z\n---\n"
LOG = FRONT + "## Evolved Traits\n"
PARTS = [FRONT + "# Wren", "## Evolved Traits", "### 2026-05-01", "- Hums", "  - Naps", "### 2026-05-08", "- Dry wit"]
souls = hand_edited(PARTS) | hand_edited([*PARTS[:5], "## Later"])


def texts(text):
    return [trait.text for trait in parse_soul(text).traits]


def key_of(text, wanted):
    return next(trait.key for trait in parse_soul(text).traits if trait.text == wanted)


def test_a_new_soul_has_yachiyos_layout_and_utc_dates():
    text = add_trait("", "States the tradeoff before the recommendation", NOW - timedelta(days=1))
    text = add_trait(text, "Asks\r\n  first", NOW.astimezone(timezone(timedelta(hours=14))))
    assert text == FRONT + (
        "\n# SOUL\n\n## Rules\n\n## Evolved Traits\n### 2026-05-07\n"
        "- States the tradeoff before the recommendation\n\n### 2026-05-08\n- Asks first\n"
    )
    assert parse_soul(text).traits[0].key == "0e5bb2"
    assert parse_soul(text).persona == "# SOUL\n\n## Rules"


def test_dates_lines_and_protection_are_read():
    text = LOG + f"- Old\n- [2026-01-02] Tagged\n### 2026-03-04\n{OPEN}\n- Fixed\n{CLOSE}\n## Next\n- Not one\n"
    assert [(trait.date, trait.line, trait.protected) for trait in parse_soul(text).traits] == [
        (None, 5, False),
        (date(2026, 1, 2), 6, False),
        (date(2026, 3, 4), 9, True),
    ]


def test_other_text_in_the_log_is_persona_and_blocks_stay_whole():
    rest = f"Be brief.\n\n{OPEN}\nRules:\n- Never guess\n{CLOSE}"
    soul = parse_soul(f"# Wren\n\n## Evolved Traits\n### 2026-05-07\n- Hums\n\n### 2026-05-08\n- Naps\n\n{rest}\n  \n")
    assert soul.persona == f"# Wren\n\n{rest}"


def test_colliding_keys_grow_as_yachiyos_do():
    text = LOG + "".join(f"- trait {number}\n" for number in range(12_000))
    found = [(trait.key, trait.text) for trait in parse_soul(text).traits]
    assert found == yachiyo.traits(text)
    assert {len(key) for key, _ in found} >= {6, 7}


def test_a_repeated_trait_is_listed_once_and_removed_everywhere():
    text = add_trait(LOG, "Hums", NOW)
    assert add_trait(text, " Hums ", NOW + timedelta(hours=1)) == text
    text = add_trait(text, "Hums", NOW + timedelta(days=1), cap=1)
    assert (text.count("- Hums"), texts(text)) == (2, ["Hums"])
    assert remove_trait(text, key_of(text, "Hums").upper(), NOW) == LOG


def test_refusals():
    text = LOG + "- Hums\n- Naps\n"
    with pytest.raises(MnemoError, match=f"at most 2 traits.*{key_of(text, 'Naps')} Naps"):
        add_trait(text, "Sings", NOW, cap=2)
    with pytest.raises(MnemoError, match="empty"):
        add_trait(text, " \n", NOW)
    with pytest.raises(NotFoundError):
        remove_trait(text, key_of(text, "Hums")[:5], NOW)
    with pytest.raises(MnemoError, match="line 6 already"):
        edit_trait(text, key_of(text, "Hums"), "Naps", NOW)
    with pytest.raises(MnemoError, match="line 2: close this code fence"):
        add_trait("# Wren\n```\ncode\n", "Hums", NOW)


@pytest.mark.parametrize(
    "rest",
    [
        f"### 2026-05-08\n- Hums\n{OPEN}\n- Fixed\n{CLOSE}\n",
        f"{OPEN}\n### 2026-05-08\n- Fixed\n{CLOSE}\n",
        f"- Hums\n\n{OPEN}\n## Rules\nNever guess.\n{CLOSE}\n",
        f"- Hums\n{OPEN}\nNever closed",
        "- Hums\n```\nNever closed\n",
    ],
)
def test_an_addition_stays_out_of_blocks(rest):
    new = add_trait(LOG + rest, "Sings", NOW)
    check_agent_edit(LOG + rest, new)
    added = next(trait for trait in parse_soul(new).traits if trait.text == "Sings")
    assert (added.date, added.protected) == (NOW.date(), False)


def test_other_front_matter_and_wrapped_bullets_stay_whole():
    old = "---\ntags:\n  - one\n---\n## Evolved Traits\n### 2026-05-08\n- Hums\n  a lot\n"
    assert add_trait(old, "Naps", NOW) == old.replace("one\n---\n", "one\n" + FRONT[4:]) + "- Naps\n"
    assert parse_soul("---\nJust prose.\n---\n").persona == "---\nJust prose.\n---"


@given(values, values)
def test_yachiyo_reads_what_is_written(first, second):
    text = add_trait(add_trait("", first, NOW), second, NOW + timedelta(days=1))
    assert texts(text) == list(dict.fromkeys(map(spell_trait, (first, second))))
    assert [(trait.key, trait.text) for trait in parse_soul(text).traits] == yachiyo.traits(text)


@given(souls, values)
def test_adding_only_adds_lines(old, trait):
    new = add_trait(old, trait, NOW)
    assert texts(new) == [*texts(old), spell_trait(trait)]
    assert keeps_every_line(lines_without(old), lines_without(new))
    check_agent_edit(old, new)


@given(souls)
def test_editing_and_removing_change_only_the_traits_line(old):
    later = NOW + timedelta(days=3)
    expected = old.replace("Naps", "Dozes").replace("08T12", "11T12")
    assert edit_trait(old, key_of(old, "Naps"), "Dozes", later) == expected
    assert lines_without(remove_trait(old, key_of(old, "Naps"), NOW)) == lines_without(old, "Naps")
