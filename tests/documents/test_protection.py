import pytest
from hypothesis import given
from hypothesis import strategies as st
from pages import CLOSE, OPEN

from mnemo.core.errors import MnemoError
from mnemo.documents.protection import check_agent_edit, protected_spans

ONE, TWO = f"{OPEN}\none\n{CLOSE}", f"{OPEN.upper()}two{CLOSE.title()}"
TEXT = f"top\n{ONE}\nmiddle\n{TWO}\n"


def blocks(text):
    return [text[start:end] for start, end in protected_spans(text)]


def test_only_outermost_blocks_count_and_an_unclosed_one_runs_to_the_end():
    assert blocks(TEXT) == [ONE, TWO]
    assert blocks(f"{CLOSE} {OPEN}{ONE}x{CLOSE} y {OPEN} z\n") == [f"{OPEN}{ONE}x{CLOSE}", f"{OPEN} z\n"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (TEXT, TEXT.replace("two", "two "), "changes .* line 6"),
        (TEXT, TEXT.replace(ONE, ""), "removes .* line 2"),
        (TEXT, "", "removes .* line 2"),
        (TEXT, TEXT + ONE, "adds .* line 7"),
        (TEXT, TWO + TEXT, "adds .* line 1"),
        (TEXT, TWO + ONE, "reorders .* line 2"),
        (TEXT, TEXT.replace(CLOSE, ""), "unbalances .* line 2"),
        (TEXT, TEXT + CLOSE, "unmatched .* line 7"),
        (f"a\n{OPEN}b", f"a\n{OPEN}b\nc", "unclosed .* line 2"),
    ],
)
def test_refusals_give_the_reason_and_line(old, new, message):
    with pytest.raises(MnemoError, match=message):
        check_agent_edit(old, new)


def test_an_agent_may_send_other_line_ends():
    check_agent_edit(TEXT, TEXT.replace("\n", "\r\n"))


pieces = st.lists(st.sampled_from([OPEN, CLOSE, ONE, TWO, "x", "\n"]), max_size=5).map("".join)


@given(pieces, pieces)
def test_no_accepted_edit_alters_a_block(old, new):
    try:
        check_agent_edit(old, new)
    except MnemoError:
        assert old != new
    else:
        assert blocks(old) == blocks(new)


@given(st.text("ab<>/ \n"), st.text("ab<>/ \n"))
def test_text_around_blocks_is_free(above, between):
    check_agent_edit(TEXT, above + ONE + between + TWO)
