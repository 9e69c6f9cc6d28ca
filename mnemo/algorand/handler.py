"""The owner's command that writes answers."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import IO, cast

from mnemo.core.errors import MnemoError

OUTPUT_BYTES = 65_536
MAX_SECONDS = 3600


@dataclass(frozen=True, slots=True)
class Handler:
    command: Sequence[str]  # the program and its arguments; no shell reads them
    timeout: float = 60  # seconds
    max_answers: int = 20  # to one contact, until the owner next writes to them

    def __post_init__(self) -> None:
        words = self.command
        if isinstance(words, str) or not words or not all(isinstance(w, str) and "\0" not in w for w in words):
            raise MnemoError('the handler must be a list of a program and its arguments, like ["my-agent", "--brief"]')
        if not 0 < self.timeout <= MAX_SECONDS:
            raise MnemoError(f"the handler's timeout must be above 0 and at most {MAX_SECONDS:,} seconds")

    def run(self, text: str) -> str:
        """Gives it the text on stdin, and returns its stdout. Its stderr is ours."""
        deadline = time.monotonic() + self.timeout
        try:
            process = subprocess.Popen(
                self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
            )
        except OSError as error:
            raise MnemoError(f"cannot run the handler {self.command[0]}: {error.strerror}") from None
        # Not communicate(), which would hold any amount of output.
        outputs: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=lambda: outputs.put(_exchange(process, text)), daemon=True).start()
        try:
            output = outputs.get(timeout=self.timeout)
            if len(output) > OUTPUT_BYTES:
                raise MnemoError(f"the handler wrote more than {OUTPUT_BYTES:,} bytes")
            if status := process.wait(deadline - time.monotonic()):
                raise MnemoError(f"the handler failed with status {status}")
        except (Empty, subprocess.TimeoutExpired):
            raise MnemoError(f"the handler did not finish in {self.timeout:g} s") from None
        finally:
            if process.returncode is None:
                _kill(process)
        return output.decode("utf-8-sig", errors="replace").strip()


def _kill(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):  # it has ended meanwhile
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)  # with the programs that it started
    process.wait()


def _exchange(process: subprocess.Popen[bytes], text: str) -> bytes:
    # A message is smaller than a pipe's buffer, so writing all of it first cannot block.
    with suppress(OSError), cast(IO[bytes], process.stdin) as stdin:  # it need not read; Windows then says EINVAL
        stdin.write(text.encode())
    with cast(IO[bytes], process.stdout) as stdout:
        return stdout.read(OUTPUT_BYTES + 1)
