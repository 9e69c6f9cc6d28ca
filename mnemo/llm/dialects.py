"""What a request for structured output looks like in each API, and where the answer is in its reply."""

from typing import Any, NamedTuple

# Room for a model that thinks before it answers.
OUTPUT_TOKENS = 4096

Json = dict[str, Any]


class Question(NamedTuple):
    instructions: str
    data: str
    schema: Json


class Reply(NamedTuple):
    text: str
    cut_off: bool
    declined: bool
    input_tokens: int
    output_tokens: int


class OpenAI:
    """Chat Completions. Its reasoning models reject `temperature` and `max_tokens`, so neither is sent."""

    path = "/chat/completions"

    def headers(self, key: str | None) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}

    def body(self, model: str, question: Question) -> Json:
        return {
            "model": model,
            "messages": [
                {"role": "system", "content": question.instructions},
                {"role": "user", "content": question.data},
            ],
            "max_completion_tokens": OUTPUT_TOKENS,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": True, "schema": question.schema},
            },
        }

    def read(self, reply: Json) -> Reply:
        choice = reply["choices"][0]
        message, ending = choice["message"], choice.get("finish_reason")
        declined = bool(message.get("refusal")) or ending == "content_filter"
        tokens = _tokens(reply, "prompt_tokens", "completion_tokens")
        return Reply(message.get("content") or "", ending == "length", declined, *tokens)


class Anthropic:
    """The Messages API."""

    path = "/messages"

    def headers(self, key: str | None) -> dict[str, str]:
        return {"anthropic-version": "2026-10-21"} | ({"x-api-key": key} if key else {})

    def body(self, model: str, question: Question) -> Json:
        return {
            "model": model,
            "system": question.instructions,
            "messages": [{"role": "user", "content": question.data}],
            "max_tokens": OUTPUT_TOKENS,
            "output_config": {"format": {"type": "json_schema", "schema": question.schema}},
        }

    def read(self, reply: Json) -> Reply:
        text = "".join(block["text"] for block in reply["content"] if block["type"] == "text")
        ending = reply.get("stop_reason")
        cut_off = ending in ("max_tokens", "model_context_window_exceeded")
        return Reply(text, cut_off, ending == "refusal", *_tokens(reply, "input_tokens", "output_tokens"))


DIALECTS: dict[str, OpenAI | Anthropic] = {"openai": OpenAI(), "anthropic": Anthropic()}


def _tokens(reply: Json, read: str, written: str) -> tuple[int, int]:
    """Zero where a server does not count, or gives no believable count."""
    usage = reply.get("usage") or {}
    first, second = (n if type(n) is int and 0 <= n < 10**9 else 0 for n in (usage.get(read), usage.get(written)))
    return first, second
