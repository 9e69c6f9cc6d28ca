from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from transcripts import texts

from mnemo.core.errors import MnemoError
from mnemo.core.incoming import IncomingNote, LeftOut
from mnemo.importers.formats import markdown_notes, read
from mnemo.importers.paste import read_paste


@pytest.fixture
def read_text(tmp_path):
    def write_and_read(text, name="notes.md", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return list(read(tmp_path / name))

    return write_and_read


LIST = """\
---
tags:
  - home
---
# Notes

Some words about the list.

<!--
- hidden
-->
## Food
* [2024-03-15] Likes **rye**,
  but not spelt
* Allergies:
  1. peanuts
  2. kiwi
- [Oven](oven.md) — an index entry
- [ ] Try barley

```yaml
- code
```
"""


class TestFiles:
    @pytest.mark.parametrize("text", [LIST, "\ufeff" + LIST.replace("\n", "\r\n")], ids=["clean", "windows"])
    def test_a_list(self, read_text, text):
        first, *others, notice = read_text(text)
        assert first == IncomingNote(
            13, "Likes rye, but not spelt", topic="Food", time=datetime(2024, 3, 15, tzinfo=UTC)
        )
        assert texts(others) == ["Allergies: peanuts", "Allergies: kiwi", "[ ] Try barley"]
        assert isinstance(notice, LeftOut) and "2 passages" in notice.reason

    def test_a_list_under_any_name(self, read_text):
        assert texts(read_text("• Likes rye\n• Keeps bees\n", "notes.txt")) == ["Likes rye", "Keeps bees"]

    def test_bad_bytes_cost_only_their_item(self, read_text):
        assert texts(read_text("- Café\n- Tea\n", encoding="latin-1")) == [1, "Tea"]

    def test_refusals(self, read_text, monkeypatch):
        with pytest.raises(MnemoError, match="holds no list"):
            read_text("# Memory\n\n(Things to remember)\n")
        monkeypatch.setattr(markdown_notes, "MARKDOWN_CHARS", 10)
        with pytest.raises(MnemoError, match="at most 10 characters"):
            read_text("- Likes rye\n")

    @pytest.mark.parametrize("kind", ["type: feedback", "metadata:\n  type: feedback"])
    def test_a_claude_code_memory_is_one_note(self, read_text, kind):
        body = "Never mock the oven.\n\n**Why:**\n- It hid a fault"
        notes = read_text(f"---\nname: no-mocks\ndescription: Tests: real parts\n{kind}\n---\n\n{body}\n")
        assert notes == [IncomingNote(1, body, "no-mocks", topic="corrections")]

    @pytest.mark.parametrize("top", ["---\ntitle: Bread\ntype: note\npermalink: bread\n---\n# Other", "# Bread"])
    def test_basic_memory(self, read_text, top):
        items = ["[method] Proof in [[Cold]] #dough #slow (since #12)", "[x] Task", "[Link](a)", "pairs_with [[Tea]]"]
        notes = read_text(top + "".join(f"\n- {item}" for item in items))
        assert [(note.text, note.topic) for note in notes] == [
            ("Bread: Proof in Cold (since #12)", "method"),
            ("Bread pairs with Tea", None),
        ]

    def test_a_basic_memory_note_of_prose_is_taken_whole(self, read_text):
        assert texts(read_text("---\ntype: note\npermalink: b\n---\n# Bread\nProof it.\n")) == ["Bread: Proof it."]


class TestPaste:
    @pytest.mark.parametrize(
        "answer",
        [
            "- {}\n- {}",
            "{}\n{}",
            "{} {}",
            "Sure! Here’s what I know about you:\r\n\r\n1. {}\r\n2) {}\r\n\r\nLet me know if I missed anything!",
            "Of course.\n\n```text\n[2025-03-01] - {}\n[date unknown] - {}\n```\n\nThat is the complete set.",
            "plaintext\nCopy code\n```\n{}\n{}\n```\nNothing else is stored.",
            "## Home\n{}\n\n**Pets**\n• {}\n\n### Work\n- None stored\n\n---\n*Would you like a table?*",
            "1. **Home**\n{}\n\n2. **Pets**\n{}",
            "Gern, das weiß ich über dich.\n\n> * 2025-03-01: {}\n> * (March 2025) {}\n\nSag Bescheid.",
            "Certainly! {}\n\n{} I hope this helps. Anything else?",
            "{0}\n\n- {1}\n- {1}",
            "| Fact |\n|---|\n| {} |\n| {} |",
        ],
    )
    def test_shapes_of_answer(self, answer):
        facts = ["You live in St. Ives, e.g. in summer.", "You keep bees."]
        assert read_paste(answer.format(*facts)) == facts

    @pytest.mark.parametrize(
        "fact",
        [
            "tea",
            "I like tea",
            "-5 °C suits me",
            "3.14 is my lucky number",
            "2019 was hard",
            "Uses **kwargs in src/**/a",
        ],
    )
    def test_a_fact_is_left_as_it_is(self, fact):
        assert read_paste(fact) == read_paste(f"- {fact}") == [fact]

    def test_a_listed_fact_is_never_taken_for_chat(self):
        assert read_paste("- Let me know before you delete files") == ["Let me know before you delete files"]

    def test_a_fact_keeps_what_it_leans_on(self):
        answer = "## Allergies\n- Peanuts\n## Family\nYour daughter is Mia. She is four."
        assert read_paste(answer) == ["Allergies: Peanuts", "Your daughter is Mia. She is four."]

    def test_an_answer_with_no_facts(self):
        assert read_paste("I don't have any saved memories about you. Would you like to add some?") == []

    def test_limits(self):
        assert len(read_paste("".join(f"- Fact {n:04}\n" for n in range(1666)))) == 1666
        for text in (" ab ", "x" * 20_001):
            with pytest.raises(MnemoError, match="3 to 20,000 characters"):
                read_paste(text)

    @given(st.lists(st.sampled_from([*"-*#>|`[]():.\n\t a1•", "```", "**", "---", "2025-13-01", "<!--"]), max_size=30))
    def test_any_markup_gives_clean_lines(self, pieces):
        assert all(fact.strip() and "\n" not in fact for fact in read_paste("".join(pieces) + "\nend"))
