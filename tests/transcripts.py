"""Builders of invented transcripts and exports. Keyword arguments add to a record's fields or replace them."""

import io
import json
import zipfile
from uuid import uuid4

from mnemo.core.incoming import BadRecord

TIME = "2026-05-08T13:56:00.000Z"
SESSION = "11111111-2222-4333-8444-555555555555"
FOLDER = "/home/ana/bakery"


def write_jsonl(path, records):
    """Write one record a line and return the path. A string is written as it is, for damaged lines."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def write_json(path, document, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, **options), encoding="utf-8")
    return path


def zipped(members, method=zipfile.ZIP_DEFLATED):
    """The bytes of a zip. A member that is neither text nor bytes is written as JSON."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, str | bytes) else json.dumps(content))
    return buffer.getvalue()


def texts(items):
    """Each item's text, with a bad record shown as its line number."""
    return [item.line if isinstance(item, BadRecord) else item.text for item in items]


def dialogue(messages):
    return [(message.role, message.text) for message in messages]


def with_each_value_replaced(value, odd):
    yield odd
    if isinstance(value, dict):
        for name in value:
            yield from (value | {name: changed} for changed in with_each_value_replaced(value[name], odd))
    elif isinstance(value, list) and value:
        yield from ([changed] for changed in with_each_value_replaced(value[0], odd))


def text_block(text):
    return {"type": "text", "text": text}


def claude_record(kind, **fields):
    common = {"uuid": str(uuid4()), "sessionId": SESSION, "timestamp": TIME, "cwd": FOLDER, "gitBranch": "main"}
    return {"type": kind, "isSidechain": False, **common, **fields}


def claude_user(content, **fields):
    return claude_record("user", message={"role": "user", "content": content}, **fields)


def claude_assistant(content, reply_id=None, model="claude-test", **fields):
    blocks = [text_block(content)] if isinstance(content, str) else content
    message = {"id": reply_id or f"msg_{uuid4().hex}", "role": "assistant", "model": model, "content": blocks}
    return claude_record("assistant", message=message, **fields)


def claude_tool_call(reply_id=None):
    return claude_assistant([{"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": "ls"}}], reply_id)


def claude_tool_result(output="oven.py"):
    return claude_user([{"type": "tool_result", "tool_use_id": "t1", "content": output}])


def claude_queued(prompt, **attachment):
    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": prompt, **attachment}
    return claude_record("attachment", attachment=queued)


def codex_record(kind, payload, **fields):
    return {"timestamp": TIME, "type": kind, "payload": payload, **fields}


def codex_meta(**payload):
    usual = {"id": SESSION, "cwd": FOLDER, "source": "cli", "git": {"branch": "main"}}
    return codex_record("session_meta", usual | payload)


def codex_response(role, *texts, **fields):
    kind = "output_text" if role == "assistant" else "input_text"
    content = [{"type": kind, "text": text} for text in texts]
    return codex_record("response_item", {"type": "message", "role": role, "content": content}, **fields)


def codex_event(role, text, **fields):
    """A message's copy in a legacy rollout."""
    kind = "user_message" if role == "user" else "agent_message"
    return codex_record("event_msg", {"type": kind, "message": text}, **fields)


def codex_item(role, text, **fields):
    """A message's copy in a paginated rollout."""
    kind, block = ("UserMessage", "text") if role == "user" else ("AgentMessage", "Text")
    item = {"type": kind, "id": str(uuid4()), "content": [{"type": block, "text": text}]}
    return codex_record("event_msg", {"type": "item_completed", "item": item}, **fields)


def chatgpt_message(role, *parts, **fields):
    content = {"content_type": "text", "parts": list(parts)}
    usual = {"id": str(uuid4()), "author": {"role": role}, "create_time": 1778248560.5, "recipient": "all"}
    return usual | {"content": content} | fields


def chatgpt_conversation(*messages, **fields):
    """The messages follow one another, as nodes n1, n2 and so on under the root n0."""
    mapping = {"n0": {"id": "n0", "parent": None, "message": None}}
    for number, message in enumerate(messages, start=1):
        mapping[f"n{number}"] = {"id": f"n{number}", "parent": f"n{number - 1}", "message": message}
    return {"title": "Ovens", "mapping": mapping, "current_node": f"n{len(messages)}", "id": str(uuid4())} | fields


def claude_ai_message(sender, text, **fields):
    usual = {"uuid": str(uuid4()), "sender": sender, "text": "", "content": [text_block(text)], "created_at": TIME}
    return usual | fields


def claude_ai_conversation(*messages, **fields):
    return {"uuid": str(uuid4()), "name": "Ovens", "chat_messages": list(messages)} | fields


def gemini_header(**fields):
    return {"sessionId": SESSION, "projectHash": "abc", "startTime": TIME} | fields


def gemini_message(name, kind, content, **fields):
    return {"id": name, "timestamp": TIME, "type": kind, "content": content} | fields
