"""Runs the installed command in a pseudo-terminal, and times what a person would see. Linux only."""

import os
import pty
import re
import select
import signal
import subprocess
import termios
import time
from pathlib import Path

from measure import MNEMO

QUIET_SECONDS = 0.15
_ROWS, _STATUS_ROW = 36, b"35"


class Terminal:
    def __init__(self, home: Path, *arguments: str) -> None:
        self._screen, program_side = pty.openpty()
        termios.tcsetwinsize(program_side, (_ROWS, 120))
        environment = {**os.environ, "MNEMO_HOME": str(home), "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self._started = time.perf_counter()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), program_side)
        self._process = subprocess.Popen([MNEMO, *arguments], env=environment, start_new_session=True, **streams)
        os.close(program_side)

    def wait_for(self, text: str, times: int = 1) -> float:
        """Seconds from launch until the text has been painted so many times."""
        seen = b""
        while seen.count(text.encode()) < times:
            if not select.select([self._screen], [], [], 30)[0]:
                raise TimeoutError(f"never saw {text!r}")
            seen += os.read(self._screen, 1 << 16)
        return time.perf_counter() - self._started

    def press(self, keys: str) -> float:
        """Seconds from the key to the last byte of all the painting that it causes."""
        self.settle()
        start = time.perf_counter()
        os.write(self._screen, keys.encode())
        if not self._paints(30):
            raise TimeoutError(f"{keys!r} painted nothing")
        return self.settle(QUIET_SECONDS) - start

    def settle(self, quiet: float = 0.0) -> float:
        """When the last painting was."""
        last = time.perf_counter()
        while self._paints(quiet):
            last, quiet = time.perf_counter(), QUIET_SECONDS
        return last

    def _paints(self, seconds: float) -> bool:
        """The status line alone does not count: it tells of background work every second, whatever is pressed."""
        end = time.perf_counter() + seconds
        while select.select([self._screen], [], [], max(0, end - time.perf_counter()))[0]:
            if set(re.findall(rb"\x1b\[(\d+);\d+H(?=\x1b\[[\d;]*m)", os.read(self._screen, 1 << 16))) != {_STATUS_ROW}:
                return True
        return False

    def peak_mebibytes(self) -> float:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def close(self) -> None:
        os.killpg(self._process.pid, signal.SIGTERM)  # with its child that does background work
        self._process.wait()
        os.close(self._screen)
