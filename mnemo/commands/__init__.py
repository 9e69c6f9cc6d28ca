"""The @memory and @channel commands, for the prompt hook, the app and the command line alike."""

from mnemo.commands.model import CONFIRM, Command, Reply, Verb
from mnemo.commands.parsing import parse
from mnemo.commands.running import run

__all__ = ["CONFIRM", "Command", "Reply", "Verb", "parse", "run"]
