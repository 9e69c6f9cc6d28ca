import zipfile

import pytest
from transcripts import (
    SESSION,
    chatgpt_conversation,
    chatgpt_message,
    claude_ai_conversation,
    claude_ai_message,
    codex_event,
    texts,
    write_jsonl,
    zipped,
)

from mnemo.core.errors import MnemoError
from mnemo.core.incoming import NO_LINE, LeftOut
from mnemo.importers.formats import name_of, packed, read
from mnemo.importers.formats.packed import zstd


def chat(text, **fields):
    return [chatgpt_conversation(chatgpt_message("user", text), **fields)]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="export.zip"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


def test_a_split_export_in_a_nested_zip_among_side_files(saved):
    inner = {
        "chat.html": "<html>",
        "user.json": {"id": "u", "text": "x"},
        "README.md": "- x",
        "file-Ab3dEf6hIj9lMn2pQr5tUv-upload.csv": "text\nx",
        "__MACOSX/conversations-000.json": b"\0",
        "conversations-000.json": chat("One"),
        "conversations-001.json": chat("Two"),
    }
    path = saved(zipped({"Payments/cards.csv": "brand,date\n", "User Online Activity/Chats.zip": zipped(inner)}))
    progress = []
    assert texts(read(path, progress.append)) == ["One", "Two"]
    assert progress == sorted(progress) and progress[-1] == path.stat().st_size
    assert name_of(path) == "ChatGPT export (zip)"


def test_a_claude_export_whatever_its_name(saved):
    members = {
        "users.json": [{"uuid": "u", "full_name": "Ana"}],
        "projects.json": [{"uuid": "p", "name": "Shop", "docs": [{"content": "x"}]}],
        "memories/u.json": {"conversations_memory": "Ana bakes."},
        "conversations.json": [claude_ai_conversation(claude_ai_message("human", "Hi"))],
    }
    assert texts(read(saved(zipped(members), "download"))) == ["Ana bakes.", "Hi"]


def test_notices_and_failures_name_their_member(saved):
    members = {"conversations-000.json": "", "conversations-001.json": chat("x", is_do_not_remember=True)}
    notice, failure = read(saved(zipped(members)))
    assert isinstance(notice, LeftOut) and notice.reason.startswith("conversations-001.json: conversation 1")
    assert (failure.line, failure.reason) == (NO_LINE, "conversations-000.json: the file is empty")


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth > 1 else {"conversations.json": chat("Deep")})


def with_password(content):
    flags = content.index(b"PK\x01\x02") + 8
    return content[:flags] + b"\x01" + content[flags + 1 :]


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: zipped({}), "holds no conversations"),
        (lambda: zipped({"users.json": [{"uuid": "u"}], "a.png": b"x"}), "holds no conversations"),
        (lambda: zipped({"conversations.json": "{oops"}), "conversations.json: unknown format"),
        (lambda: nested(1)[:-30], "damaged"),
        (lambda: zipped({"conversations.json": chat("Deep")}, zipfile.ZIP_STORED).replace(b"Deep", b"Dive"), "damaged"),
        (lambda: nested(4), "nested more than 3"),
        (lambda: with_password(nested(1)), "password"),
        (lambda: zipped({"conversations.json": chat("a")}, zipfile.ZIP_BZIP2), "other than deflate"),
        (lambda: zipped({"conversations.json": b" " * 17_000_000}), "500 times its size"),
        (lambda: zstd.compress(b" " * 17_000_000), "500 times its size"),
        (lambda: zstd.compress(b'{"text": "a"}\n')[:-3], "damaged"),
    ],
)
def test_a_refusal_names_the_cause(saved, build, cause):
    with pytest.raises(MnemoError, match=cause):
        next(read(saved(build())))


@pytest.mark.parametrize(
    ("limit", "value", "cause"), [("MEMBERS", 2, "2 members"), ("UNPACKED_BYTES", 700, "700 bytes")]
)
def test_limits_hold_over_all_the_zips_in_a_zip(saved, monkeypatch, limit, value, cause):
    path = saved(nested(3))
    assert texts(read(path)) == ["Deep"]
    monkeypatch.setattr(packed, limit, value)
    with pytest.raises(MnemoError, match=cause):
        next(read(path))


def test_a_compressed_rollout_reads_like_the_plain_one(tmp_path, saved):
    plain = write_jsonl(tmp_path / f"rollout-{SESSION}.jsonl", [codex_event("user", "Hi"), '{"torn'])
    compressed = saved(zstd.compress(plain.read_bytes()), f"{plain.name}.zst")
    assert list(read(compressed)) == list(read(plain))
    assert (texts(read(compressed)), name_of(compressed)) == ([2, "Hi"], "Codex rollout")
