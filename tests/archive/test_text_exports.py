import csv
import os

import pytest
from archives import PASSPHRASE, fill
from helpers import import_records, texts
from markdown_it import MarkdownIt

from mnemo.core.errors import LockedError, MnemoError
from mnemo.core.model import Where

AWKWARD = [
    "=SUM(A1:A2)",
    "'=already quoted",
    "'tis the season",
    "-1; +2",
    '@bo, said "hi"\nand left',
    "北京 café",
    "# Title\n===\n\n    indented\n1. one\n<img src=x> ![a](b) `c` *d* _e_ &amp;\n```",
]


@pytest.fixture
def awkward(store):
    for number, text in enumerate(AWKWARD):
        store.remember(text, key=f"-{number}", channel="work")
    fields = {"conversation": "=talk", "speaker": "@ana", "time": "2026-01-02T10:00Z"}
    import_records(store, [fields | {"id": f"+{n}", "text": text} for n, text in enumerate(AWKWARD)])
    return store


def contents(store):
    refs = [each.ref for each in store.conversations.many(store.conversations.ids(Where()))]
    messages = store.conversations.messages([each for ref in refs for each in store.conversations.message_ids(ref)])
    return (
        sorted((note.text, note.key, note.channel, note.topic, note.updated) for note in store.list()),
        [(each.conversation, each.id, each.role, each.speaker, each.time, each.text) for each in messages],
    )


@pytest.mark.parametrize("name", ["out.jsonl", "out.CSV"])
def test_plain_formats_come_back_the_same(awkward, other, tmp_path, name):
    path = awkward.exports.write(tmp_path / name).path
    assert other.import_files(path).skipped == []
    assert contents(other) == contents(awkward)
    assert awkward.import_files(path).summary == "Imported nothing new"


def test_no_cell_is_a_formula(awkward, tmp_path):
    with awkward.exports.write(tmp_path / "out.csv").path.open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert "'=SUM(A1:A2)" in cells and not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_no_text_becomes_markup(awkward, tmp_path):
    html = MarkdownIt().render(awkward.exports.write(tmp_path / "out.md").path.read_text(encoding="utf-8"))
    assert html.count("<h1>") == 2 and html.count("<li>") == len(AWKWARD)
    assert html.count("&lt;img src=x&gt; ![a](b) `c` *d* _e_ &amp;amp;") == 2
    assert not any(tag in html for tag in ("<img", "<code", "<ol"))


@pytest.mark.parametrize("format", ["markdown", "jsonl", "csv"])
def test_what_is_private_is_left_out_unless_asked_for(store, tmp_path, format):
    fill(store)

    def export(**options):
        exported = store.exports.write(tmp_path / "out", format, **options)
        text = exported.path.read_text(encoding="utf-8")
        assert "Forget me" not in text
        return exported.summary, [word in text for word in ("Lisbon", "Dear diary", "not for search", "北京")]

    summary, held = export()
    assert held == [True, False, False, False] and "diary and 2 private or guest conversations" in summary
    assert export(include_private=True)[1] == [True] * 4
    assert export(channel="diary")[1] == [False, True, False, False]


def test_an_encrypted_channel_is_written_only_when_asked_for_and_unlocked(store, tmp_path):
    store.vault.set_up(PASSPHRASE)
    store.channels.create("health", encryption=True)
    store.remember("Takes zolpidem", channel="health")
    assert store.exports.write(tmp_path / "out.md").notes == 0
    assert "not encrypted in this file" in store.exports.write(tmp_path / "out.md", include_private=True).summary
    store.vault.lock()
    with pytest.raises(LockedError):
        store.exports.write(tmp_path / "locked.md", channel="health")
    assert not (tmp_path / "locked.md").exists()


@pytest.mark.parametrize("name", ["a.zip", "a.md", "a.jsonl", "a.csv"])
def test_only_an_earlier_export_is_replaced_unasked(store, tmp_path, name):
    store.remember("Deploy on Fridays")
    (path := tmp_path / name).write_text("my thesis")
    with pytest.raises(MnemoError, match="not an earlier"):
        store.exports.write(path)
    assert store.exports.write(path, overwrite=True, cancelled=lambda: True).cancelled
    assert path.read_text() == "my thesis"
    store.exports.write(path, overwrite=True)
    seen = []
    assert store.exports.write(path, on_progress=seen.append).notes == seen[-1].done == seen[-1].total == 1
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600
    assert sorted(each.name for each in tmp_path.iterdir()) == [name, "home"]


def test_refusals(store, tmp_path):
    store.remember("Deploy on Fridays")
    for path, options, cause in [
        (store.home.database, {"overwrite": True}, "the store itself"),
        (tmp_path, {}, "is a folder"),
        (tmp_path / "no" / "a.zip", {}, "cannot write"),
        (tmp_path / "a", {"format": "pdf"}, "no format"),
        (tmp_path / "a", {"channel": "wrok"}, "did you mean work"),
    ]:
        with pytest.raises(MnemoError, match=cause):
            store.exports.write(path, **options)
    assert texts(store.list()) == ["Deploy on Fridays"]


def test_markdown_is_not_read_back_as_garbled_notes(awkward, other, tmp_path):
    assert "is for reading" in other.import_files(awkward.exports.write(tmp_path / "out.md").path).failed[0]
