"""Where a language model is, and how to be let in."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from mnemo.core.errors import MnemoError
from mnemo.core.text import shorten, suggestion

_LONGEST_TIMEOUT = 3600
_URL = r"(?i)https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::(?P<port>[0-9]{1,5}))?(?:/[^\s?#]*)?"


@dataclass(frozen=True, slots=True)
class Endpoint:
    """Its fields come from config.toml. No refusal quotes one, since a key may have been pasted there."""

    model: str
    url: str  # the base, as in http://localhost:11434/v1
    api: Literal["openai", "anthropic"] = "openai"
    key_variable: str | None = None
    timeout: float = 120  # seconds for one request

    def __post_init__(self) -> None:
        if not isinstance(self.model, str) or not self.model.strip():
            raise MnemoError("model must be a name in quotes")
        address = isinstance(self.url, str) and re.fullmatch(_URL, self.url)
        if not address or int(address["port"] or 0) > 65535:
            raise MnemoError('url must look like "http://localhost:11434/v1", with no password or query')
        if self.api not in ("openai", "anthropic"):
            raise MnemoError('api must be "openai" or "anthropic"')
        if self.key_variable is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", str(self.key_variable)):
            raise MnemoError("key_variable must be the name of an environment variable, in capitals, not the key")
        if type(self.timeout) not in (int, float) or not 0 < self.timeout <= _LONGEST_TIMEOUT:
            raise MnemoError(f"timeout must be a number of seconds, above 0 and up to {_LONGEST_TIMEOUT}")

    @classmethod
    def from_settings(cls, table: str, values: Mapping[str, Any]) -> "Endpoint":
        try:
            for name in values.keys() - cls.__slots__:
                raise MnemoError(f'there is no setting "{shorten(name, 40)}"{suggestion(name, cls.__slots__)}')
            given: dict[str, Any] = {"model": None, "url": None, **values}
            return cls(**given)
        except MnemoError as error:
            raise MnemoError(f"config.toml, [{table}]: {error}") from None

    def key(self) -> str | None:
        if self.key_variable is None:
            return None
        key = os.environ.get(self.key_variable, "").strip()
        if not key:
            raise MnemoError(f"the environment variable {self.key_variable} is not set; it should hold the model's key")
        if not re.fullmatch(r"[!-~]+", key):
            raise MnemoError(f"the environment variable {self.key_variable} holds characters that no key has")
        return key

    def failure(self, cause: str) -> MnemoError:
        return MnemoError(f"the language model at {self.url} {cause}")
