import io
import json
import tracemalloc
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from transcripts import (
    FOLDER,
    SESSION,
    chatgpt_conversation,
    chatgpt_message,
    claude_ai_conversation,
    claude_ai_message,
    dialogue,
    gemini_header,
    gemini_message,
    text_block,
    texts,
    with_each_value_replaced,
    write_json,
    write_jsonl,
)

from mnemo.core import limits
from mnemo.core.errors import MnemoError
from mnemo.core.incoming import NO_LINE, IncomingConversation, IncomingNote, LeftOut
from mnemo.importers.formats import json_stream, name_of, read
from mnemo.importers.formats.source import Source


@pytest.fixture
def read_json(tmp_path):
    return lambda document, **options: list(read(write_json(tmp_path / "in.json", document, **options)))


def said(*words, **fields):
    return chatgpt_conversation(*(chatgpt_message("user", each) for each in words), **fields)


class TestChatGPT:
    @pytest.mark.parametrize("wrap", [lambda one: [one], lambda one: {"conversations": [one]}, lambda one: one])
    @pytest.mark.parametrize("options", [{}, {"indent": 2, "sort_keys": True}])
    def test_layouts(self, read_json, wrap, options):
        [message] = read_json(wrap(chatgpt_conversation(chatgpt_message("user", "Hi", id="m"), id="c")), **options)
        assert message.conversation == IncomingConversation("chatgpt", "c", "Ovens", unique_ids=True)
        assert (message.id, message.time) == ("m", datetime(2026, 5, 8, 13, 56, 0, 500_000, UTC))

    def test_only_the_visible_branch(self, read_json):
        chat = said("Question", "First try")
        chat["mapping"]["retry"] = {"parent": "n1", "message": chatgpt_message("user", "Retry", create_time=1.8e9)}
        assert texts(read_json([chat])) == ["Question", "First try"]
        assert texts(read_json([chat | {"current_node": None}])) == ["Question", "Retry"]

    def test_links_that_are_absent_broken_or_circular(self, read_json):
        flat, broken, circular = (said("a", "b", "c") for _ in range(3))
        for node in flat["mapping"].values():
            del node["parent"]
        broken["mapping"]["n3"]["parent"] = "gone"
        circular["mapping"]["n0"]["parent"] = "n3"
        assert texts(read_json([flat, broken, circular])) == ["a", "b", "c"] * 3

    def test_only_dialogue(self, read_json):
        parts = [{"content_type": "image_asset_pointer"}, {"content_type": "audio_transcription", "text": "Spoken"}]
        cited = 'Try \ue200entity\ue202["city","Porto",0]\ue201 \ue200cite\ue202turn0\ue201, or 【1†source】【this】.'
        chat = chatgpt_conversation(
            chatgpt_message("system", "x"),
            chatgpt_message("user", "x", metadata={"is_visually_hidden_from_conversation": True}),
            chatgpt_message("user", content={"content_type": "multimodal_text", "parts": [*parts, "Typed"]}),
            chatgpt_message("assistant", content={"content_type": "thoughts", "parts": ["x"]}),
            chatgpt_message("assistant", "x", recipient="python"),
            chatgpt_message("tool", "x"),
            chatgpt_message("assistant", cited),
        )
        assert dialogue(read_json([chat])) == [("user", "Spoken\n\nTyped"), ("assistant", "Try Porto, or【this】.")]

    def test_memories_are_tentative_and_come_once(self, read_json):
        listing = "1. [2024-05-12]. Keeps bees.\n\n2. [2024-06-01]. Likes rye."
        chat = chatgpt_conversation(
            chatgpt_message("assistant", "Keeps bees.", recipient="bio"),
            chatgpt_message("assistant", "Forget that the user smokes.", recipient="bio"),
            chatgpt_message("system", content={"content_type": "model_editable_context", "model_set_context": listing}),
        )
        notes = read_json([chat, chat])
        assert [(note.text, note.tentative) for note in notes] == [("Keeps bees.", True), ("Likes rye.", True)]
        assert notes[1].time == datetime(2024, 6, 1, tzinfo=UTC)

    def test_do_not_remember_gives_one_notice(self, read_json):
        messages = chatgpt_message("user", "Hush"), chatgpt_message("assistant", "Hush", recipient="bio")
        notice, kept = read_json([chatgpt_conversation(*messages, id="c7", is_do_not_remember=True), said("Kept")])
        assert notice == LeftOut(NO_LINE, 'conversation 1 (c7) is marked "do not remember"')
        assert kept.text == "Kept"

    def test_a_bad_conversation_costs_only_itself(self, read_json):
        items = read_json([said("a"), 7, said("x", mapping=None), said("x", id=None), said("b")])
        assert texts(items) == ["a", NO_LINE, NO_LINE, NO_LINE, "b"]
        assert items[2].reason.startswith("conversation 3: ")


class TestStreaming:
    def test_one_long_line_is_streamed_with_progress(self, tmp_path):
        path = write_json(tmp_path / "in.json", [said("x" * 10_000) for _ in range(500)])
        progress = []
        tracemalloc.start()
        try:
            assert sum(1 for _ in read(path, progress.append)) == 500
            assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 3
        finally:
            tracemalloc.stop()
        assert len(progress) > 5 and progress == sorted(progress) and progress[-1] == path.stat().st_size

    @pytest.mark.parametrize(
        ("ending", "cause"),
        [
            (b'{"title": "hunter2', "cut short"),
            (b"{hunter2}]", "not valid"),
            (b'"hunter2\xe9"]', "UTF-8"),
            pytest.param(b"9" * 5000 + b"]", "not valid", id="huge number"),
            pytest.param(b'"' + b"x" * 70_000 + b'",' + b"[" * 100_000, "nested too deeply", id="deep"),
            pytest.param(b'"' + b"x" * 400_000, "longer than 200,000", id="long"),
        ],
    )
    def test_what_comes_before_the_damage_is_read(self, tmp_path, monkeypatch, ending, cause):
        monkeypatch.setattr(limits, "LINE_CHARS", 200_000)
        (tmp_path / "in.json").write_bytes(f"\ufeff[{json.dumps(said('Kept'))},\r\n".encode() + ending)
        items = read(tmp_path / "in.json")
        assert next(items).text == "Kept"
        with pytest.raises(MnemoError, match=cause) as refusal:
            list(items)
        assert "hunter2" not in str(refusal.value)

    @settings(max_examples=60, suppress_health_check=list(HealthCheck))
    @given(st.text(st.sampled_from('\\"[{]ud83é😀\n\ud83d\ude00'), max_size=20), st.integers(1, 30), st.data())
    def test_any_text_survives_any_cut(self, read_json, monkeypatch, text, chunk, data):
        monkeypatch.setattr(json_stream, "_CHUNK_CHARS", chunk)
        whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        escaped = whole != text or data.draw(st.booleans())
        assert texts(read_json([said(f"<{text}>")], ensure_ascii=escaped)) == [f"<{whole}>"]

    @pytest.mark.parametrize("chunk", [1, 2, 7, 1000])
    def test_a_document_cut_anywhere_gives_its_whole_items_and_says_so(self, monkeypatch, chunk):
        monkeypatch.setattr(json_stream, "_CHUNK_CHARS", chunk)
        wanted = [{"a": [-1.5e-7, None, "😀]}"]}, True, "\\", [], {}]
        written = json.dumps(
            {"": {}, "count": -1234567890.12345e30, "side": [[1]], "list": wanted, "end": []}, indent=1
        )

        def items(text):
            return json_stream.items(Source(Path("in.json"), io.BytesIO(text.encode()), lambda _: None), "list.item")

        assert list(items(written * 2)) == wanted * 2
        for length in range(written.index("side"), len(written)):  # half of a bare number is "not valid"
            found = []
            with pytest.raises(MnemoError, match="cut short"):
                found.extend(items(written[:length]))
            assert found == wanted[: len(found)]
        assert found == wanted


class TestClaudeAi:
    def test_dialogue(self, read_json):
        blocks = [{"type": "thinking", "thinking": "x"}, {"type": "tool_result", "text": "x"}]
        reply = 'Sure.\n\n<antThinking>x</antThinking>\n\n<antArtifact id="a"><div>x</div></antArtifact>\n\nDone.'
        chat = claude_ai_conversation(
            claude_ai_message("human", "", content=[], attachments=[{"extracted_content": "x"}]) | {"text": "Old"},
            claude_ai_message("assistant", "", content=blocks) | {"text": "x"},
            claude_ai_message("assistant", "", content=[*blocks, text_block(reply)]),
            uuid="c",
        )
        messages = read_json([claude_ai_conversation(), chat])
        assert dialogue(messages) == [("user", "Old"), ("assistant", "Sure.\n\nDone.")]
        assert messages[0].conversation == IncomingConversation("claude-ai", "c", "Ovens", unique_ids=True)

    def test_only_the_visible_branch(self, read_json):
        root = "00000000-0000-4000-8000-000000000000"
        tree = {"draft": root, "question": root, "first": "question", "retry": "question"}
        chat = claude_ai_conversation(
            *(claude_ai_message("human", name, uuid=name, parent_message_uuid=parent) for name, parent in tree.items())
        )
        assert texts(read_json([chat])) == ["question", "retry"]
        assert texts(read_json(chat | {"current_leaf_message_uuid": "first"})) == ["question", "first"]

    @pytest.mark.parametrize("wrap", [lambda one: [one], lambda one: one])
    def test_memories(self, read_json, wrap):
        memories = {
            "conversations_memory": "**Work**\n\nAna bakes. She starts at 4. Rye sells best.\n\n*Lately*\n\n- Moved",
            "project_memories": {"p": "**Purpose**\n\nThe shop app. Orders are in Postgres."},
            "memory_files": [{"path": "/people/mia.md", "content": "---\nname: mia\n---\n- [stated] is four"}],
        }
        assert [(note.text, note.topic) for note in read_json(wrap(memories))] == [
            ("Ana bakes. She starts at 4.", "about me"),
            ("Rye sells best.", "about me"),
            ("Moved", "about me"),
            ("The shop app. Orders are in Postgres.", "projects"),
            ("mia: is four", "about me"),
        ]


class TestGemini:
    START = [gemini_header(), gemini_message("1", "user", [{"text": "One"}]), gemini_message("2", "gemini", "Two")]

    @pytest.mark.parametrize(
        ("more", "expected"),
        [
            ([gemini_message("1", "user", "Again")], ["Again", "Two"]),
            ([{"$rewindTo": "2"}, gemini_message("3", "gemini", {"text": "Three"})], ["One", "Three"]),
            ([gemini_message("3", "info", "x"), gemini_message("4", "user", "x"), {"$rewindTo": "3"}], ["One", "Two"]),
            ([{"$rewindTo": "unknown"}], []),
            ([{"$set": {"messages": [gemini_message("9", "user", "Nine")]}}], ["Nine"]),
            ([{"$set": {"kind": "subagent"}}], []),
            (['{"id": "3", "ty'], [4, "One", "Two"]),
        ],
    )
    def test_replay(self, tmp_path, more, expected):
        assert texts(read(write_jsonl(tmp_path / "in.jsonl", [*self.START, *more]))) == expected

    @pytest.mark.parametrize("indent", [None, 2])
    def test_an_older_session_and_what_is_not_dialogue(self, tmp_path, indent):
        typed = ["/model pro", "?", "<session_context>x</session_context>", "/etc/hosts is wrong"]
        messages = [
            *(gemini_message(text, "user", text) for text in typed),
            gemini_message("a", "user", [{"text": "See @a"}, {"text": "--- Content from referenced files ---\nx"}]),
            gemini_message("b", "user", "x", displayContent="Shown"),
            gemini_message("c", "gemini", [{"text": "x", "thought": True}, {"functionCall": {}}, "Done"]),
        ]
        path = write_json(tmp_path / "chats/s.json", gemini_header(summary="Hosts", messages=messages), indent=indent)
        (tmp_path / ".project_root").write_text(FOLDER)
        items = list(read(path))
        assert texts(items) == ["/etc/hosts is wrong", "See @a", "Shown", "Done"]
        assert items[0].conversation == IncomingConversation("gemini-cli", SESSION, "Hosts", FOLDER, unique_ids=True)


ENTITY = {"type": "entity", "name": "Ana", "entityType": "person", "observations": ["Bakes", " ", "Cycles"]}
RELATION = {"type": "relation", "from": "Ana", "to": "Crumb", "relationType": "works_at"}
MEM0 = {"id": "1", "memory": "Likes rye", "user_id": "ana", "created_at": "2024-03-15T00:00:00Z"}
ENGRAM = {"title": "Ovens", "content": "Use gas", "project": "My Shop!", "topic_key": "a/b", "deleted_at": None}


class TestMemoryStores:
    def test_the_mcp_graph(self, tmp_path):
        records = [ENTITY, ENTITY | {"name": "Bo", "observations": []}, RELATION, RELATION | {"to": None}]
        path = write_jsonl(tmp_path / "memory.json", records)
        assert texts(read(path)) == ["Ana: Bakes", "Ana: Cycles", "Bo: person", "Ana works at Crumb", 4]
        assert name_of(path) == "MCP memory graph"

    def test_mem0(self, read_json):
        note, bad, expired = read_json({"results": [MEM0, {"id": "2"}, MEM0 | {"expiration_date": "2020-01-01"}]})
        assert note == IncomingNote(NO_LINE, "Likes rye", time=datetime(2024, 3, 15, tzinfo=UTC))
        assert (bad.reason[:7], expired) == ("item 2:", LeftOut(NO_LINE, "1 item had expired"))
        assert texts(read_json([MEM0, MEM0 | {"user_id": "bo"}])) == ["ana: Likes rye", "bo: Likes rye"]

    @pytest.mark.parametrize("sessions", [0, 2000])
    def test_engram(self, read_json, sessions):
        rows = [ENGRAM | {"created_at": "2024-03-15 10:30:00"}, ENGRAM | {"deleted_at": "2024-04-01 00:00:00"}]
        export = {"exported_at": "", "sessions": [{"project": "p", "directory": FOLDER}] * sessions}
        assert read_json(export | {"observations": rows}) == [
            IncomingNote(NO_LINE, "Ovens\n\nUse gas", "a/b", "My_Shop", time=datetime(2024, 3, 15, 10, 30, tzinfo=UTC))
        ]


@pytest.mark.parametrize("odd", [None, True, -1, 1e300, "", "x", [], [None], {}, {"text": []}], ids=repr)
def test_no_value_in_any_field_crashes_a_reader(tmp_path, read_json, odd):
    def spoilt(*records):
        return [*records, *(each for record in records for each in with_each_value_replaced(record, odd))]

    memories = {
        "conversations_memory": "A",
        "project_memories": {"p": "B"},
        "memory_files": [{"path": "a", "content": "C"}],
    }
    for document in (
        spoilt(chatgpt_conversation(chatgpt_message("user", "a"), chatgpt_message("assistant", "b", recipient="bio"))),
        spoilt(claude_ai_conversation(claude_ai_message("human", "a", parent_message_uuid="p"))),
        spoilt(memories),
        {"results": spoilt(MEM0)},
        {"observations": spoilt(ENGRAM)},
    ):
        assert read_json(document)
    message = gemini_message("1", "user", [{"text": "a"}])
    for records in (spoilt(ENTITY, RELATION), [*spoilt(gemini_header(), {"$set": {"messages": [message]}}), message]):
        assert list(read(write_jsonl(tmp_path / "in.jsonl", map(json.dumps, records))))
