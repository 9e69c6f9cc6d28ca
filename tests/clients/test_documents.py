import json
import tomllib

import pytest
import tomli_w
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mnemo.clients.json_document import CommentedJsonDocument
from mnemo.clients.toml_document import TomlDocument

SERVER = {"command": 'C:\\my "tools"\\mnémo', "args": ["--home", "//x/*", "mcp"]}
texts = st.text("a\"'\\/*#[]{},:=.\n é", max_size=6)
values = st.recursive(
    st.integers(-9, 9) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)
tables = st.dictionaries(texts, values, max_size=3)
newlines = st.sampled_from(["\n", "\r\n"])


@settings(max_examples=60)
@given(tables, tables, st.sampled_from([None, 2, 4, "\t"]), newlines, st.sampled_from(["", ' // a, "b}', " /* ], */"]))
@example({}, {"https://a": []}, None, "\n", "")
def test_json_is_the_same_after_adding_and_deleting(others, servers, indent, newline, comment):
    before = {"servers": servers, **others}
    text = json.dumps(before, indent=indent).replace("\n", comment + newline)
    document = CommentedJsonDocument(text)
    document.set(("servers", "mnemo"), SERVER)
    assert document.values == {**before, "servers": {**servers, "mnemo": SERVER}}
    document.delete(("servers", "mnemo"))
    assert document.text == text


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["", " ", "\n", "//c,\n", "/*c,*/"]), min_size=8, max_size=8), st.integers(0, 2))
def test_deleting_any_json_item_keeps_the_others_and_every_comment(gaps, index):
    text = '{{"a":{}[{}0{},{}1{},{}2{}]{}}}'.format(*gaps)
    document = CommentedJsonDocument(text)
    document.delete(("a", index))
    assert document.values == {"a": [number for number in range(3) if number != index]}
    assert document.text.count("c,") == text.count("c,")


@settings(max_examples=60)
@given(tables, tables, st.booleans(), newlines, st.booleans())
def test_toml_is_the_same_after_adding_and_deleting(others, servers, multiline, newline, ends_line):
    text = tomli_w.dumps({"servers": servers, **others}, multiline_strings=multiline)
    text = (text if ends_line else text.rstrip("\n")).replace("\n", newline)
    before = tomllib.loads(text)
    document = TomlDocument(text)
    document.set(("servers", "mnemo"), SERVER)
    assert document.values == {**before, "servers": {**before["servers"], "mnemo": SERVER}}
    document.delete(("servers", "mnemo"))
    assert document.text == text


@pytest.mark.parametrize(
    "text",
    [
        's = { a = { command = "x" } } # mine\n',
        's = { mnemo = { command = "old" }, a = { command = "x" } } # mine\n',
        's.a.command = "x" # mine\n',
        's.mnemo.command = "old"\ns.a.command = "x" # mine\n',
        '[s]\nmnemo = { command = "old" }\na = { command = "x" } # mine\n',
        '[ s . "mnemo" ]\ncommand = "old"\n\n# mine\n[s.a]\ncommand = "x"\n[[t]]\n[s.mnemo.env]\nA = "1"\n',
        'note = """\n[s.mnemo]\n"""" # mine\n[s.a]\ncommand = "x"\n',
    ],
)
def test_every_way_to_write_a_toml_table(text):
    document = TomlDocument(text)
    others = {**document.values, "s": {"a": {"command": "x"}}}
    if document.get(("s", "mnemo")):
        document.set(("s", "mnemo", "command"), "new")
    else:
        document.set(("s", "mnemo"), {"command": "new"})
    assert document.get(("s", "mnemo", "command")) == "new"
    document.delete(("s", "mnemo"))
    assert document.values == others
    assert "# mine" in document.text


def test_new_json_follows_the_files_indentation_and_line_ends():
    document = CommentedJsonDocument('{\r\n\t"a": 1.0e3 // why\r\n}')
    document.set(("b", "c", 0), 1)
    assert document.text == '{\r\n\t"a": 1.0e3, // why\r\n\t"b": {\r\n\t\t"c": [\r\n\t\t\t1\r\n\t\t]\r\n\t}\r\n}'
