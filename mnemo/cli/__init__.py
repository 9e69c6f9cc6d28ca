"""The `mnemo` command."""

import gc
import io
import os
import re
import sys

_ROOT_OPTIONS = ("--home", "--agent", "--user")


def main() -> None:
    gc.set_threshold(50_000)  # at the usual 700, start-up spends its time collecting code that is all in use
    arguments = sys.argv[1:]
    place = _place_of_command(arguments)
    if _is_hook(arguments, place):
        from mnemo.hooks.main import main as hook

        arguments.pop(arguments.index("hook", place))
        hook(arguments)
    if "".join(arguments[place : place + 1]).startswith("@"):
        arguments.insert(place, "do")
    _run(arguments)


def _run(arguments: list[str]) -> None:
    from mnemo.cli.commands import mnemo
    from mnemo.cli.output import say
    from mnemo.core.errors import MnemoError

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        try:
            mnemo(list(map(_as_text, arguments)), prog_name="mnemo")
        finally:
            sys.stdout.flush()
            gc.freeze()  # and so does the way out
    except MnemoError as error:
        say(f"mnemo: {error}")
        sys.exit(1)
    except OSError as error:
        # Python flushes stdout once more on its way out, and would report the same failure with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            say(f"mnemo: {error.filename or 'cannot write'}: {error.strerror}")
        sys.exit(1)


def _place_of_command(arguments: list[str]) -> int:
    place = 0
    while place < len(arguments) and arguments[place].startswith("-"):
        place += 2 if arguments[place] in _ROOT_OPTIONS else 1
    return place


def _is_hook(arguments: list[str], place: int) -> bool:
    """Also after an unknown option and its value, for which Click would exit with 2 and so block the prompt."""
    if "hook" not in arguments[place:] or {"-h", "--help"} & set(arguments):
        return False
    if arguments[place] == "hook":
        return True
    from mnemo.cli.tree import MODULES

    return place > 0 and arguments[place][:1] != "@" and arguments[place] not in " ".join(MODULES.values()).split()


def _as_text(argument: str) -> str:
    """No option has a space in its name, so "- buy milk" is text. A space in front tells Click so."""
    return f" {argument}" if re.match(r"-[^=\s]*\s", argument) else argument
