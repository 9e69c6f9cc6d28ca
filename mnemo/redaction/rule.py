"""One way to recognise a secret."""

import re
from collections.abc import Callable
from functools import cached_property

REDACTED = "[redacted]"

# A rejected value is searched again for a secret inside it, unless it is longer than this.
# Without the limit, "token=token=token=..." would take quadratic time.
_LONGEST_RESCAN = 120


class Rule:
    """A pattern whose group `secret` is replaced.

    `cue` is a looser pattern, in RE2's syntax and for any letter case, that every text with a match has. The pattern
    is compiled and run only where its cue is seen. `check` can veto a match. `example` is a text in which the secret
    is marked «like this»; the tests run it.
    """

    def __init__(
        self,
        name: str,
        cue: str,
        pattern: str,
        example: str,
        check: Callable[[re.Match[str]], bool] | None = None,
    ) -> None:
        self.name = name
        self.cue = cue
        self.pattern = pattern
        self.example = example
        self.check = check

    @cached_property
    def regex(self) -> re.Pattern[str]:
        # ASCII, so that a secret next to Chinese or Japanese text still starts at a word boundary.
        return re.compile(self.pattern, re.ASCII)

    def apply(self, text: str, view: str | None = None) -> str:
        """Return `text` with this rule's secrets replaced. They are looked for in `view`, a text of the same length."""
        pieces: list[str] = []
        copied = position = 0
        while match := self.regex.search(view or text, position):
            start, end = match.span("secret")
            if self._accepts(match):
                pieces += [text[copied:start], REDACTED]
                copied = position = end
            elif end - start > _LONGEST_RESCAN:
                position = end
            else:
                position = max(start, match.start() + 1)
        return "".join(pieces) + text[copied:]

    def _accepts(self, match: re.Match[str]) -> bool:
        secret = match["secret"]
        if not secret or secret.startswith(REDACTED[:-1]):  # a pattern may stop short of the closing bracket
            return False
        return self.check is None or self.check(match)
