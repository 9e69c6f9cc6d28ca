import csv
import io
import json
import time
import tracemalloc
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from transcripts import (
    FOLDER,
    SESSION,
    claude_assistant,
    claude_queued,
    claude_record,
    claude_tool_call,
    claude_tool_result,
    claude_user,
    codex_event,
    codex_item,
    codex_meta,
    codex_record,
    codex_response,
    dialogue,
    text_block,
    texts,
    with_each_value_replaced,
    write_jsonl,
)

from mnemo.core import limits
from mnemo.core.errors import MnemoError
from mnemo.core.incoming import BadRecord, IncomingConversation, IncomingMessage, IncomingNote
from mnemo.importers.formats import read

MOMENT = datetime(2024, 3, 15, 10, 30, tzinfo=UTC)


@pytest.fixture
def read_records(tmp_path):
    return lambda *records: list(read(write_jsonl(tmp_path / "in.jsonl", records)))


@pytest.fixture
def read_file(tmp_path):
    def write_and_read(content, name="in.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read(tmp_path / name))

    return write_and_read


class TestAnyFile:
    def test_a_table_with_no_rows(self, read_file):
        assert read_file("text,key\n") == []

    @pytest.mark.parametrize(
        ("content", "cause"),
        [
            *((empty, "the file is empty") for empty in ("", "\ufeff", " \r\n\n", "[]")),
            ('{"data_files": [{"category": "conversations"}]}', "download its zips"),
            ('[{"name": "web", "memory": "512Mi", "created_at": "2024-03-15"}]', "unknown format"),
            (b"\x1f\x8b\x08\x00", "gunzip"),
            ('```json\n[\n{\n"memory": "a"\n}\n]\n```', "code fence"),
            ("Dear diary,\ntext\n", "unknown format"),
            ("name,kind\ntitle,text\nage,number\n", "unknown format"),
            ('{"columns":["a","text","b"]}\n', "unknown format"),
            ('{"type": "click", "sessionId": "s"}\n', "unknown format"),
            ('[\n{"text": "a"},\n{"text": "b"}\n]\n', "one object a line"),
            ("text,Text\na,b\n", 'two columns are named "text"'),
            ("text\nCafé\n".encode("utf-16"), "save the file as UTF-8"),
            ('{"text": "a"}\n'.encode("utf-16-le"), "save the file as UTF-8"),
            (b"\x28\xb5\x2f\xfd\x00\x01", "damaged"),
            (b"PK\x03\x04\x00", "damaged"),
            ('{"session_id": "s", "ts": 1710498600, "text": "hi"}\n', "prompt history"),
            ('{"display": "hi", "timestamp": 1, "project": "/p", "sessionId": "s"}\n', "prompt history"),
        ],
    )
    def test_a_refusal_names_the_cause(self, read_file, content, cause):
        with pytest.raises(MnemoError, match=cause):
            read_file(content, "in.txt")

    def test_unreadable_paths(self, tmp_path):
        for path in (tmp_path / "absent.jsonl", tmp_path):
            with pytest.raises(MnemoError, match="cannot read the file") as refusal:
                list(read(path))
            assert tmp_path.name not in str(refusal.value)

    @pytest.mark.parametrize(
        "bad",
        [
            '{"text": "hunter2',
            '["hunter2"]',
            '{"key": "hunter2"}',
            '{"text": ["hunter2"]}',
            '{"text": "hunter2", "Text": "b"}',
            '{"text": "a", "key": {"hunter2": 1}}',
            '{"text": "a", "time": "hunter2"}',
            '{"text": "a", "conversation": "c", "role": "hunter2"}',
            '{"text": "hunter2", "conversation": "", "role": "user"}',
            pytest.param('{"text": "hunter2", "id": ' + "9" * 5000 + "}", id="huge number"),
            pytest.param('{"hunter2":' * 100_000, id="deep"),
        ],
    )
    def test_a_bad_record_costs_only_itself_and_is_not_quoted(self, read_records, bad):
        items = read_records(bad, {"text": "one"}, bad, {"text": "two"})
        assert texts(items) == [1, "one", 3, "two"]
        assert "hunter2" not in items[0].reason

    def test_a_line_that_is_too_long(self, read_records, read_file, monkeypatch):
        monkeypatch.setattr(limits, "LINE_CHARS", 100)
        longest = "x" * 88
        items = read_records({"text": "x" * 89}, {"text": longest}, {"text": "x" * 900}, {"text": "end"})
        assert texts(items) == [1, longest, 3, "end"]
        assert "longer than 100" in items[0].reason
        assert texts(read_file(f"text\n{'x' * 900}\nend\n")) == [2, "end"]

    def test_bad_bytes_cost_only_their_line(self, read_file):
        items = read_file(b'{"text": "caf\xe9"}\n{"text": "tea"}\n{"text": "caf\xc3')
        assert texts(items) == [1, "tea", 3]
        assert "save the file as UTF-8" in items[0].reason
        assert texts(read_file(b"text\ncaf\xe9\ntea\ncaf\xc3")) == [2, "tea", 4]

    def test_half_an_emoji_becomes_a_replacement_character(self, read_records):
        assert texts(read_records({"text": "hi \ud83d"})) == ["hi \ufffd"]
        assert texts(read_records(claude_user("hi \ud83d"))) == ["hi \ufffd"]

    @pytest.mark.parametrize("build", [lambda text: {"text": text}, claude_user, lambda t: codex_event("user", t)])
    def test_a_large_file_is_streamed_with_progress(self, tmp_path, build):
        path = write_jsonl(tmp_path / "big.jsonl", (build(f"{n} {'x' * 1000}") for n in range(4000)))
        progress = []
        tracemalloc.start()
        try:
            assert sum(1 for _ in read(path, progress.append)) == 4000
            assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 3
        finally:
            tracemalloc.stop()
        assert len(progress) > 5 and progress == sorted(progress) and progress[-1] == path.stat().st_size


class TestPlain:
    def test_messages_and_notes_in_one_file(self, read_records):
        first, note, second = read_records(
            {"conversation": 7, "id": 1.0, "role": "AI", "speaker": "Bo", "time": "2024-03-15T10:30Z", "text": "Hi"},
            {" Text ": "Use rye", "KEY": "flour", "channel": " work ", "topic": "decisions", "extra": []},
            {"conversation": "7", "text": "Hello"},
        )
        assert first == IncomingMessage(IncomingConversation("plain", "7"), 1, "assistant", "Hi", "1", "Bo", MOMENT)
        assert note == IncomingNote(2, "Use rye", "flour", "work", "decisions")
        assert second.role == "user" and second.conversation is first.conversation

    def test_bom_crlf_blank_lines_and_no_last_newline(self, read_file):
        assert texts(read_file('\ufeff{"text": "a"}\r\n \r\n\ufeff{"text": "b\u2028c"}')) == ["a", "b\u2028c"]

    @pytest.mark.parametrize(
        "content",
        [
            'text,key\n"Tea, ""hot""\nplease",drink\nRye,\n',
            '\ufeff Text ;KEY\r\n"Tea, ""hot""\r\nplease"; drink \r\n\r\n;\r\nRye\r\n',
            'key\ttext\tauthor\ndrink\t"Tea, ""hot""\nplease"\tAna\n\tRye\tBo',
            'sep=;\ntext;key;\n"Tea, ""hot""\nplease";drink;\nRye;;\n',
            'My notes\nExported,today\n\n"text", "key"\n"Tea, ""hot""\nplease", drink\nRye\n',
            '```csv\ntext,key\n"Tea, ""hot""\nplease",drink\n\ufefftext,key\nRye,\n```\n',
        ],
    )
    def test_tables_as_people_save_them(self, read_file, content):
        assert [(note.text, note.key) for note in read_file(content)] == [
            ('Tea, "hot"\nplease', "drink"),
            ("Rye", None),
        ]

    def test_one_column_keeps_its_commas_and_quotations(self, read_file):
        notes = read_file('Ideas\n\nText\nTea, not coffee; ever\n"Rye, mostly"\n"Fresh" means today\n')
        assert texts(notes) == ["Tea, not coffee; ever", "Rye, mostly", '"Fresh" means today']

    @pytest.mark.parametrize(
        "row",
        ["Tea, hot,drink,home", "Tea, hot,drink,", "Tea, hot", "Tea, not coffee,drink", '"Tea,drink', '"A" b,c,d'],
    )
    def test_a_row_that_would_be_cut_is_refused(self, read_file, row):
        items = read_file(f'text,key,channel\n{row}\nRye\n"Oats, rolled",\n')
        assert texts(items) == [2, "Rye", "Oats, rolled"]
        assert "quotes" in items[0].reason

    def test_a_long_cell_in_a_table_of_messages(self, read_file):
        [message] = read_file(f"conversation,role,text\ntrip,Bot,{'x' * 200_000}\n")
        assert (message.conversation.id, message.role, len(message.text)) == ("trip", "assistant", 200_000)


class TestTimes:
    @pytest.fixture(autouse=True)
    def two_hours_east(self, monkeypatch):
        with monkeypatch.context() as patch:
            patch.setenv("TZ", "EET-2")
            time.tzset()
            yield
        time.tzset()

    @pytest.mark.parametrize(
        "written",
        [
            *("2024-03-15T10:30:00Z", " 2024-03-15 12:30 ", "2024/03/15 12:30", "2024年3月15日 12:30"),
            *("15.03.2024 12:30", "3/15/24 12:30 PM", "15-Mar-24 12:30", "March 15th, 2024 10:30 UTC"),
            *("Fri, 15 Mar 2024 05:30:00 -0500", "Fri Mar 15 2024 11:30:00 GMT+0100 (Central European Time)"),
            *(1710498600, 1710498600.0, "1710498600000", 1710498600000000),
        ],
    )
    def test_spellings(self, read_records, written):
        assert read_records({"text": "a", "time": written})[0].time == MOMENT

    @pytest.mark.parametrize("written", ["01/02/2024", "1.2.2024", "15/03/24", "45366"])
    def test_an_ambiguous_value_is_named_with_the_fix(self, read_records, written):
        [bad] = read_records({"text": "a", "time": written})
        assert written in bad.reason and "write it like" in bad.reason

    @pytest.mark.parametrize(
        "written",
        ["March 2024", "10:30", "Friday", "2024-02-30", "2024-03-15 10:30 CST", 202403151030, True, "0001-01-01"],
    )
    def test_nothing_is_guessed(self, read_records, written):
        assert texts(read_records({"text": "a", "time": written})) == [1]


class TestClaudeCode:
    def test_a_reply_in_several_records_is_one_message(self, read_records):
        question, reply, aside, later = read_records(
            claude_user("Which oven?", uuid="u1", timestamp="2024-03-15T10:30:00Z"),
            claude_assistant([{"type": "thinking", "thinking": "hmm"}], "r1"),
            claude_assistant("Looking.", "r1", uuid="a1"),
            claude_tool_call("r1"),
            claude_tool_result(),
            claude_queued([text_block("Gas only")], origin={"kind": "human"}),
            claude_assistant("The left one.", "r1"),
            claude_record("system", subtype="compact_boundary", parentUuid=None),
            claude_assistant("Anything else?", "r2", timestamp="soon"),
        )
        conversation = IncomingConversation("claude-code", SESSION, None, FOLDER, in_repository=True, unique_ids=True)
        assert question == IncomingMessage(conversation, 1, "user", "Which oven?", "u1", time=MOMENT)
        assert (reply.id, reply.line, reply.text) == ("a1", 3, "Looking.\n\nThe left one.")
        assert dialogue([aside, later]) == [("user", "Gas only"), ("assistant", "Anything else?")]
        assert later.time is None

    @pytest.mark.parametrize(
        "record",
        [
            *(claude_user("x", **{flag: True}) for flag in ("isMeta", "isSidechain", "isCompactSummary")),
            claude_user("x", teamName="bakers"),
            claude_user("x", origin={"kind": "task-notification"}),
            claude_user([text_block("[Request interrupted by user for tool use]")]),
            claude_user("<command-name>/model</command-name>\n  <command-args>big</command-args>"),
            claude_user("<local-command-stdout>ok</local-command-stdout>"),
            claude_user("<bash-stdout>a <b> c</bash-stdout><bash-stderr></bash-stderr>"),
            claude_assistant("x", isApiErrorMessage=True),
            claude_assistant("x", model="<synthetic>"),
            claude_queued("x", commandMode="task-notification"),
            claude_queued("x", origin={"kind": "peer"}),
            claude_record("attachment", attachment={"type": "hook_additional_context", "content": ["x"]}),
            {"type": "summary", "summary": "x", "leafUuid": "elsewhere"},
            {"type": "file-history-snapshot", "messageId": "m", "snapshot": {}},
        ],
    )
    def test_not_dialogue(self, read_records, record):
        assert read_records(record) == []

    @pytest.mark.parametrize(
        "typed",
        ["Fix <div>a</div> in <summary>b</summary>", "What is <system-reminder> for?", "Drop `<tick>1</tick>` now"],
    )
    def test_injected_blocks_go_and_typed_tags_stay(self, read_records, typed):
        before, after = "<ide_opened_file>a.py</ide_opened_file>", "<system-reminder>\nBe <b>brief\n</system-reminder>"
        assert texts(read_records(claude_user([text_block(before), text_block(f"{typed}\n{after}")]))) == [typed]

    def test_titles(self, read_records):
        def title(*records):
            return read_records(*records)[0].conversation.title

        message = claude_user("hi", uuid="u1")
        ours, theirs = ({"type": "summary", "summary": leaf, "leafUuid": leaf} for leaf in ("u1", "u9"))
        custom = {"type": "custom-title", "customTitle": "Mine", "sessionId": SESSION}
        automatic = {"type": "ai-title", "aiTitle": "Auto", "sessionId": SESSION}
        assert title(theirs, message) is None
        assert title(ours, theirs, message) == title(message, ours, theirs) == "u1"
        assert title(automatic, message, ours) == "Auto"
        assert title(custom, message, automatic) == title(automatic, message, custom) == "Mine"

    @pytest.mark.parametrize("branch", ["", "HEAD", None])
    def test_outside_a_repository(self, read_records, branch):
        assert not read_records(claude_user("hi", gitBranch=branch))[0].conversation.in_repository

    def test_copied_records_stay_in_their_own_session(self, read_records):
        messages = read_records(claude_user("old", sessionId="earlier"), claude_user("new"))
        assert [message.conversation.id for message in messages] == ["earlier", SESSION]

    def test_bad_records(self, read_records):
        assert texts(read_records('{"type": "us', claude_user(7), claude_user("hi"), "{")) == [1, 2, "hi", 4]


class TestCodex:
    TALK = [("user", "yes"), ("assistant", "Sure?"), ("user", "yes"), ("user", "yes"), ("assistant", "Done")]

    @pytest.mark.parametrize(
        "builders",
        [
            *([codex_response], [codex_event], [codex_item]),
            *([codex_response, codex_event], [codex_event, codex_response]),
            *([codex_response, codex_item], [codex_item, codex_response]),
        ],
    )
    def test_each_message_once_and_the_same_as_the_file_grows(self, read_records, builders):
        records = [codex_meta(), *(build(role, text) for role, text in self.TALK for build in builders)]
        for second, record in enumerate(records):
            record["timestamp"] = f"2026-05-08T13:56:{second:02}Z"
        whole = read_records(*records)
        assert dialogue(whole) == self.TALK
        for length in range(1, len(records)):
            early = read_records(*records[:length])
            assert early == whole[: len(early)]

    def test_copies_that_are_written_differently(self, read_records):
        from_editor = "# Context from my IDE setup:\n\n## Active file: a.py\n\n## My request for Codex:\nFix it\n"
        messages = read_records(
            codex_response("user", "<image name=[Image #1]>", "</image>", from_editor),
            codex_event("user", from_editor),
            codex_response("assistant", "Fixed.\n<oai-mem-citation>a.md</oai-mem-citation>"),
            codex_event("assistant", "Fixed."),
        )
        assert dialogue(messages) == [("user", "Fix it"), ("assistant", "Fixed.")]

    def test_only_dialogue(self, read_records):
        tags = ("environment_context", "user_instructions", "turn_aborted", "skill", "subagent_notification")
        messages = read_records(
            codex_response("developer", "Be careful"),
            codex_response("user", "# AGENTS.md instructions for /p\n\nUse tabs", *(f"<{t}>x</{t}>" for t in tags)),
            codex_response("user", "Parse <skill>baking</skill>"),
            codex_record("response_item", {"type": "agent_message", "content": [text_block("to a subagent")]}),
            codex_response("assistant", "So far we parsed."),
            codex_record("compacted", {"message": "Here is the summary:\nSo far we parsed."}),
        )
        assert texts(messages) == ["Parse <skill>baking</skill>"]

    def test_the_conversation_is_the_first_one_named(self, read_records):
        [message] = read_records(
            codex_meta(),
            codex_meta(id="parent", cwd="/other"),
            codex_event("user", "hi"),
            codex_record("event_msg", {"type": "thread_name_updated", "thread_name": "Ovens"}),
        )
        assert message.conversation == IncomingConversation("codex", SESSION, "Ovens", FOLDER, in_repository=True)

    def test_a_damaged_first_line_leaves_the_id_in_the_file_name(self, tmp_path):
        path = write_jsonl(tmp_path / f"rollout-2026-05-08T13-56-00-{SESSION}.jsonl", ["{", codex_event("user", "hi")])
        bad, message = read(path)
        assert (bad.line, message.conversation.id) == (1, SESSION)

    def test_a_subagent_has_no_dialogue(self, read_records):
        assert read_records(codex_meta(source={"subagent": "review"}), codex_event("user", "Review this")) == []


quick = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
words = st.text(st.characters(codec="utf-8") | st.sampled_from(',;"\n\t '), min_size=1).filter(str.strip)
odd_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text", "kind"]), inner),
    max_leaves=4,
)


class TestProperties:
    @quick
    @given(st.lists(words, min_size=1, max_size=5), st.booleans())
    def test_json_lines_round_trip(self, read_file, written, escaped):
        lines = (json.dumps({"conversation": "c", "text": text}, ensure_ascii=escaped) for text in written)
        assert texts(read_file("\n".join(lines))) == written

    @quick
    @given(st.lists(words.filter(lambda text: "\r" not in text), max_size=5), st.sampled_from(",;\t"))
    def test_csv_round_trip(self, read_file, written, separator):
        table = io.StringIO()
        csv.writer(table, delimiter=separator).writerows([("text", "key"), *((text, "k") for text in written)])
        assert texts(read_file(table.getvalue())) == [text.strip() for text in written]

    @quick
    @given(odd_json)
    def test_no_value_in_any_field_crashes_a_reader(self, read_records, odd):
        plain = {"conversation": "c", "id": "1", "role": "user", "speaker": "A", "time": "2024-03-15", "text": "a"}
        for records in (
            [plain, {"text": "a", "key": "k", "channel": "c"}],
            [claude_user("a", origin={"kind": "human"}), claude_assistant("b"), claude_queued("c")],
            [codex_meta(), codex_response("user", "a"), codex_event("user", "b"), codex_item("assistant", "c")],
        ):
            changed = [json.dumps(each) for record in records for each in with_each_value_replaced(record, odd)]
            assert read_records(*records, *changed)

    @quick
    @given(st.lists(st.sampled_from([*"0123456789-/.:+TZ, ", "2024", "99", "Mar", "pm", "GMT"]), max_size=14))
    def test_no_time_crashes_a_reader(self, read_records, pieces):
        [item] = read_records({"text": "a", "time": "".join(pieces)})
        assert isinstance(item, BadRecord) or item.time is None or item.time.utcoffset() is not None
